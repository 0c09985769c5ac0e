package dev.testlab.internal.runner;

import dev.testlab.internal.explore.Explorer;
import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.result.Exploration;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Engine;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Storage;
import dev.testlab.internal.search.Supervisor;
import dev.testlab.internal.store.Checkpoints;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Searches a model as often as it takes. A search begins again when it finds that it must keep more
 * in its states or must not speculate, and is repeated for each way in which the model can start
 * up.
 */
final class Attempts {
  private final LoadedModel model;
  private final Request request;
  private final long startNanos = System.nanoTime();
  private final Set<Integer> nodesThatHang = new HashSet<>();
  private final Set<Statement> notes = new LinkedHashSet<>();

  /** Those of all start-ups so far. */
  private final List<Violation> violations = new ArrayList<>();

  private Map<String, String> parameters;
  private boolean hasOutdatedCheckpoint;
  private boolean hasReplacedCheckpoint;

  /** Null until the first search is complete. */
  private @Nullable Deque<Refinement> startUps;

  Attempts(LoadedModel model, Request request) {
    this.model = model;
    this.request = request;
    this.parameters = request.parameters();
  }

  Exploration run() {
    while (true) {
      try (Engine engine =
              !request.has(Setting.SPARK)
                  ? Engine.LOCAL
                  : EngineProvider.find().open(model, request);
          Storage storage = Storages.open(model, request, hasOutdatedCheckpoint)) {
        Exploration result = attempt(engine, storage);
        if (result != null) {
          return result;
        }
      }
    }
  }

  /** Returns null if there must be another. */
  private @Nullable Exploration attempt(Engine engine, Storage storage) {
    Control control =
        new Control(
            request.get(Setting.MAX_MEMORY), nodesThatHang, request.newWatch(), storage, engine);
    control.notes.addAll(notes);
    Explorer explorer =
        new Explorer(
            request.get(Setting.STRATEGY).build(request),
            request.settings(),
            control,
            request.get(Setting.FROM).orElse(null),
            startNanos);
    try {
      Exploration result = search(explorer, control);
      if (result.coverage().stop().isFinal()) {
        storage.discard();
      }
      remember(result.violations());
      Refinement next = goesOn(result) && startUps != null ? startUps.poll() : null;
      if (next == null || violations.size() >= Request.MAX_VIOLATIONS) {
        return result.with(violations, next == null ? result.coverage().stop() : Stop.VIOLATION);
      }
      refine(next);
    } catch (Supervisor.SpeculationHung e) {
      nodesThatHang.add(e.node);
    } catch (Refinement e) {
      refine(e);
    } catch (Checkpoints.Outdated e) {
      Path folder = request.get(Setting.CHECKPOINT).orElseThrow();
      hasOutdatedCheckpoint = true;
      // A variant that was taken up for the checkpoint's sake is no longer needed.
      parameters = request.parameters();
      notes.clear();
      notes.add(
          Note.CHECKPOINT_OUTDATED.of(
              folder, Storages.beside(folder), String.valueOf(e.getMessage())));
    } catch (Checkpoints.Refused e) {
      if (!request.get(Setting.REPLACES_CHECKPOINT) || hasReplacedCheckpoint) {
        throw e;
      }
      hasReplacedCheckpoint = true;
      notes.add(Note.CHECKPOINT_REPLACED.of(e.reason));
      storage.discard();
    }
    if (explorer.hasBegun()) {
      storage.discard();
    }
    return null;
  }

  /** Tells whether the model's other start-ups are still to be searched. */
  private boolean goesOn(Exploration result) {
    return result.error() == null
        && result.coverage().stop() == Stop.COMPLETE
        && result.unreached().isEmpty()
        && (request.get(Setting.KEEP_GOING) || result.violations().isEmpty());
  }

  /** Only a profile wants more than one violation of a property. */
  private void remember(List<Violation> found) {
    Set<String> violated =
        violations.stream().map(Violation::invariant).collect(Collectors.toSet());
    found.stream()
        .filter(
            violation ->
                request.get(Setting.SAMPLES) > 1 || !violated.contains(violation.invariant()))
        .forEach(violations::add);
  }

  private void refine(Refinement refinement) {
    parameters = refinement.applyTo(parameters);
    notes.add(Note.REFINED.of(String.valueOf(refinement.getMessage())));
  }

  private Exploration search(Explorer explorer, Control control) {
    Trace.Origin origin = TraceFiles.origin(model, request.get(Setting.OUT));
    try {
      return new Supervisor(
              control,
              request.get(Setting.MAX_TIME).minusNanos(System.nanoTime() - startNanos),
              request.get(Setting.MAX_HANDLER_TIME),
              request.get(Setting.LISTENER))
          .run(
              () -> {
                Exploration result = explorer.explore(model.program(), parameters, origin);
                if (startUps == null && goesOn(result)) {
                  startUps = new ArrayDeque<>(explorer.otherStartUps());
                }
                return result;
              });
    } catch (ModelError e) {
      return explorer.failed(e);
    } catch (OutOfMemoryError e) {
      return explorer.outOfMemory();
    }
  }
}
