package dev.testlab.internal.search;

import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.space.LateRecheck;
import dev.testlab.internal.space.OldSteps;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.SemanticsVersion;
import dev.testlab.internal.store.Checkpoints;
import dev.testlab.internal.store.Folder;
import dev.testlab.internal.table.Cancelled;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Saves and restores a search. Its state file has every event and local in the order of their ids,
 * which the frontier and the log of parents are written in, then what the graph and the walk save,
 * and last the steps of the {@link LateRecheck}.
 */
final class Checkpointer {
  private static final int RECORD_BYTES = 1 << 20;
  private static final String UNSET = "unset";

  /** What is left to read of the checkpoint that the search resumes from. */
  @Nullable PartReader resumed;

  private final Folder folder;
  private final Checkpoints checkpoints;
  private final Map<String, String> identity;
  private final Duration period;
  private volatile long savedAtNanos = System.nanoTime();

  private volatile long savedStates = -1;

  Checkpointer(Folder folder, Map<String, String> identity, Duration period) {
    this.folder = folder;
    this.checkpoints = new Checkpoints(folder);
    this.identity = new LinkedHashMap<>(identity);
    this.period = period;
  }

  void open(Semantics semantics, Control control) {
    Map<String, String> parameters = new TreeMap<>(semantics.definition.parameters());
    Map<String, String> variant = Variant.takeFrom(parameters).parameters();
    identity.put("the parameters", parameters.toString());
    Variant.NAMES.forEach(name -> identity.put(name, variant.getOrDefault(name, UNSET)));
    if (semantics.definition.hasServices()) {
      List.of(Variant.DATABASE, Variant.LEARNED)
          .forEach(name -> identity.put(name, variant.getOrDefault(name, UNSET)));
    }
    try {
      Checkpoints.Saved saved =
          checkpoints.open(
              (version, other) -> identityFor(version, other, semantics),
              damage -> control.notes.add(Note.CHECKPOINT_DAMAGED.of(damage)));
      if (saved != null) {
        Semantics own = semantics.fork(control::isStopped);
        resumed =
            saved.version() == 1
                ? readVersion1(saved.state(), own, control)
                : read(saved.state(), own);
        own.handlers.ignoreCancellation();
        control.notes.add(Note.RESUMED.of(savedStates));
      }
    } catch (IOException e) {
      throw new Folder.Unusable(folder.path, e);
    }
  }

  private Map<String, String> identityFor(
      int version, Map<String, String> saved, Semantics semantics) {
    Map<String, String> wanted = new LinkedHashMap<>(identity);
    if (version == 1) {
      wanted.keySet().removeAll(Variant.NAMES);
      // The bundled models share a jar, which changes with any of them. Their steps are checked.
      if (semantics.definition.model().getClass().getPackageName().equals("dev.testlab.models")) {
        wanted.remove(Storage.CODE);
      }
      return wanted;
    }
    // A variant that a checkpoint does not name was unset.
    wanted
        .entrySet()
        .removeIf(part -> UNSET.equals(part.getValue()) && !saved.containsKey(part.getKey()));
    // The search that saved had found by itself that it needs a closer variant.
    Map<String, String> closer = new TreeMap<>();
    for (String name : identity.keySet()) {
      if (name.startsWith(Variant.PREFIX)
          && UNSET.equals(wanted.get(name))
          && !saved.getOrDefault(name, UNSET).equals(UNSET)) {
        closer.put(name, saved.get(name));
      }
    }
    wanted.putAll(closer);
    if (!closer.isEmpty() && wanted.equals(saved)) {
      throw new Refinement(closer, "the checkpoint is of a search with " + closer);
    }
    return wanted;
  }

  private PartReader readVersion1(Path state, Semantics semantics, Control control)
      throws IOException {
    if (SemanticsVersion.checksHistoryByKey(semantics)) {
      throw Refinement.keepWholeHistory();
    }
    Optional<String> change;
    PartReader parts;
    try {
      parts = read(state, semantics);
      change =
          semantics.definition.jvm().variant.parameters().keySet().stream()
                  .allMatch(Variant.HISTORY_BY_KEY::equals)
              ? OldSteps.findChange(semantics, control.nodesThatHang)
              : Optional.of(
                  "its states lack what the parameters that begin with "
                      + Variant.PREFIX
                      + " ask for");
    } catch (Cancelled e) {
      throw e;
    } catch (Checkpoints.Refused e) {
      throw new Checkpoints.Outdated(
          SemanticsVersion.changedSinceVersion1(semantics).orElse(e.reason));
    } catch (ModelError | Refinement e) {
      throw new Checkpoints.Outdated(String.valueOf(e.getMessage()));
    } catch (RuntimeException ofBytesThatAreNowWrittenOtherwise) {
      throw new Checkpoints.Outdated("its states hold values that are now copied in another way");
    }
    if (change.isPresent()) {
      throw new Checkpoints.Outdated(change.get());
    }
    return parts;
  }

  private PartReader read(Path state, Semantics semantics) throws IOException {
    Unpacker in = new Unpacker();
    PartReader parts = new PartReader(semantics, in);
    try (DataInputStream file = new DataInputStream(new FileInputStream(state.toFile()))) {
      require(
          readParts(file, parts) && in.fixed() == InitialStates.hash(semantics),
          "the model no longer starts as it did");
      parts.firstUses();
      // The last record is optional.
      if (file.available() > 0) {
        Unpacker steps = new Unpacker();
        steps.fillFrom(file);
        require(LateRecheck.restore(semantics, steps), "a step no longer goes as it did");
      }
    }
    semantics.tally.absorb(in);
    if (semantics.nodes.simulation != null) {
      semantics.nodes.simulation.absorb(in);
    }
    return parts;
  }

  /** Tells whether every event and local got the id that it had. */
  private boolean readParts(DataInputStream file, PartReader parts) throws IOException {
    Unpacker in = parts.in;
    in.fillFrom(file);
    savedStates = in.number();
    int events = in.count();
    int locals = in.count();
    try {
      for (int number = 0; number < events + locals; number++) {
        if (number < events
            ? parts.event().id() != number
            : parts.local().id() != number - events) {
          return false;
        } else if (!in.hasMore()) {
          in.fillFrom(file);
        }
      }
      return true;
    } catch (IndexOutOfBoundsException ofANodeThatIsGone) {
      return false;
    }
  }

  private void require(boolean isAlike, String difference) {
    if (!isAlike) {
      throw new Checkpoints.Refused(
          folder.path, difference + "; it may read a file, a clock, a static or the environment");
    }
  }

  boolean isDue() {
    return Duration.ofNanos(System.nanoTime() - savedAtNanos).compareTo(period) >= 0;
  }

  /** {@code rest} writes the graph and the walk, and leaves every file of the walk whole. */
  void save(Semantics semantics, long states, Consumer<PartWriter> rest) {
    Packer rechecked = new Packer();
    // The search's own semantics runs no handler once the search is stopped.
    LateRecheck.save(semantics.fork(() -> false), rechecked);
    Packer out = new Packer();
    PartWriter parts = new PartWriter(semantics, out);
    Path state = folder.newFile("state");
    try {
      try (DataOutputStream file = new DataOutputStream(new FileOutputStream(state.toFile()))) {
        int events = semantics.parts.eventCount();
        int locals = semantics.parts.localCount();
        out.number(states).number(events).number(locals);
        for (int number = 0; number < events + locals; number++) {
          if (number < events) {
            parts.event(semantics.parts.event(number));
          } else {
            parts.local(semantics.parts.local(number - events));
          }
          if (out.size() >= RECORD_BYTES) {
            out.drainTo(file);
          }
        }
        out.fixed(InitialStates.hash(semantics));
        parts.firstUses();
        semantics.tally.save(out);
        if (semantics.nodes.simulation != null) {
          semantics.nodes.simulation.save(out);
        }
        rest.accept(parts);
        out.drainTo(file);
        rechecked.drainTo(file);
      }
      folder.measure();
      checkpoints.commit(identity, state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    savedStates = states;
    savedAtNanos = System.nanoTime();
  }

  void discard() {
    try {
      checkpoints.discard();
    } catch (IOException e) {
      // A checkpoint that stays is still a true one.
    }
  }

  /** Says what the same command would do next. */
  Statement outlook(Stop stop) {
    if (savedStates < 0) {
      return Note.NO_CHECKPOINT.of();
    }
    Note next = stop == Stop.STATES ? Note.LARGER_BUDGET_RESUMES : Note.COMMAND_RESUMES;
    return next.of(savedStates, folder.path);
  }
}
