package dev.testlab.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.live.LiveCheck;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Engine;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.semantics.Cancelled;
import dev.testlab.internal.semantics.LateRecheck;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceBuilder;
import dev.testlab.internal.trace.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Explores one model: defines it, searches, confirms what was found, and says what that amounts to.
 */
public final class Explorer {
  private final Strategy strategy;
  private final Settings settings;
  private final Control control;
  private final long startNanos;
  private volatile Map<String, String> parameters = Map.of();
  private volatile @Nullable StartUps startUps;
  private volatile boolean hasBegun;

  public Explorer(Strategy strategy, Settings settings, Control control, long startNanos) {
    this.startNanos = startNanos;
    this.strategy = strategy;
    this.settings = settings;
    this.control = control;
  }

  /**
   * Runs on the calling thread.
   *
   * @throws ModelError to be turned into a result with {@link #failed}
   */
  public Exploration explore(Program program, Map<String, String> given, Trace.Origin origin) {
    StepTable table =
        StepTable.prepare(
            () -> Definition.of(program, given, Map.of(), strategy.usesVirtualTime()),
            control.watch);
    parameters = table.definition.parameters();

    Coverage coverage;
    try {
      control.storage.open(table, control);
      hasBegun = true;
      coverage = strategy.search(table, settings, control);
    } catch (Cancelled e) {
      coverage = soFar(requireNonNull(control.reason()));
    }
    Semantics semantics = new Semantics(table, () -> false);
    List<Violation> violations = new ArrayList<>();
    TraceBuilder builder = new TraceBuilder(semantics);
    for (Counterexample counterexample : coverage.counterexamples()) {
      violations.add(builder.build(counterexample, origin));
    }
    boolean isFinished = coverage.stop().isFinished();
    if (isFinished || !violations.isEmpty()) {
      LateRecheck.run(semantics);
    }
    ModelError.requireNoMistake(table.definition.jvm());
    List<String> notes = new ArrayList<>(coverage.means().notes());
    List<PropertySpec> unreached =
        isFinished && (violations.isEmpty() || settings.keepGoing())
            ? unreached(table.definition, coverage, violations)
            : List.of();
    for (PropertySpec property : unreached) {
      boolean isSometimes = property.kind() == PropertySpec.Kind.SOMETIMES;
      if (coverage.stop() == Stop.SAMPLED) {
        notes.add(
            property.name()
                + (isSometimes ? " held in no run" : " was never checked, because no run ended")
                + ", so the model may be vacuous");
      } else {
        violations.add(vacuous(property));
      }
    }
    boolean isClean = violations.isEmpty();
    if (isClean && isFinished && !table.tally.undecided().isEmpty()) {
      coverage = coverage.endedBy(Stop.UNDECIDED);
    }
    LiveCheck.Share share = null;
    if (coverage.stop() == Stop.COMPLETE
        && violations.stream().allMatch(violation -> violation.trace() == null)) {
      try {
        semantics.handlers.cancelWhen(
            () -> control.reason() == Stop.TIME || control.reason() == Stop.INTERRUPT);
        share = LiveCheck.cover(semantics, coverage.states());
        startUps = new StartUps(table, List.of(table.definition.jvm(), semantics.liveRun().jvm()));
      } catch (Cancelled e) {
        coverage = coverage.endedBy(requireNonNull(control.reason()));
      }
    }
    notes.addAll(Caveats.of(table, isClean, isClean && isFinished));
    // Only a local search leaves its states' parts in this table.
    notes.addAll(control.engine == Engine.LOCAL ? hints(table, coverage, isClean) : List.of());
    notes.addAll(control.notes);
    notes.addAll(control.storage.notes(coverage.stop()));
    return new Exploration(
        parameters,
        settings,
        coverage,
        violations,
        unreached.stream().map(PropertySpec::name).toList(),
        Usage.of(table, coverage, control.frequencies(), share),
        null,
        notes,
        elapsed());
  }

  /**
   * After a complete search, returns the searches that the model's other start-ups need. Runs
   * users' code.
   */
  public List<Refinement> otherStartUps() {
    StartUps found = startUps;
    return found == null ? List.of() : found.later();
  }

  /** Tells whether any checkpoint has been read, so that those in the folder are this search's. */
  public boolean hasBegun() {
    return hasBegun;
  }

  private static List<String> hints(StepTable table, Coverage coverage, boolean isClean) {
    List<String> notes = new ArrayList<>();
    try {
      notes.addAll(LinkedOrderHint.find(table));
      if (isClean
          && List.of(Stop.TIME, Stop.STATES, Stop.MEMORY, Stop.DISK, Stop.INTERRUPT)
              .contains(coverage.stop())) {
        notes.addAll(SizeHint.find(table));
      }
    } catch (OutOfMemoryError e) {
      // The result matters more than the advice.
    }
    return notes;
  }

  /** Returns the result of an exploration that {@code error} ended. */
  public Exploration failed(ModelError error) {
    return new Exploration(
        parameters,
        settings,
        soFar(Stop.ABANDONED),
        List.of(),
        List.of(),
        Usage.UNKNOWN,
        error,
        List.of(),
        elapsed());
  }

  /** Returns the result of an exploration that ran out of memory outside the search itself. */
  public Exploration outOfMemory() {
    return new Exploration(
        parameters,
        settings,
        soFar(Stop.MEMORY),
        List.of(),
        List.of(),
        Usage.UNKNOWN,
        null,
        control.storage.notes(Stop.MEMORY),
        elapsed());
  }

  private Coverage soFar(Stop stop) {
    return new Coverage(
        stop,
        control.states(),
        control.transitions(),
        control.depth(),
        List.of(),
        new BitSet(),
        new Coverage.Means(List.of(), 1, false, control.executions(), List.of()));
  }

  private static List<PropertySpec> unreached(
      Definition definition, Coverage coverage, List<Violation> violations) {
    List<PropertySpec> unreached = new ArrayList<>();
    for (int index = 0; index < definition.properties().size(); index++) {
      PropertySpec property = definition.properties().get(index);
      if ((property.kind() == PropertySpec.Kind.SOMETIMES
              || property.kind() == PropertySpec.Kind.AT_END)
          && !coverage.reached().get(index)
          && violations.stream().noneMatch(other -> other.invariant().equals(property.name()))) {
        unreached.add(property);
      }
    }
    return unreached;
  }

  private static Violation vacuous(PropertySpec property) {
    return new Violation(
        property.name(),
        property.name()
            + (property.kind() == PropertySpec.Kind.SOMETIMES
                ? " holds in no reachable state, so the model is vacuous: the other properties may"
                    + " hold only because nothing happens"
                : " was never checked, because no run ends: a message or timer is always pending."
                    + " Bound the timers with setup.limitTimers(n), or use eventually"),
        null,
        OptionalLong.empty());
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
