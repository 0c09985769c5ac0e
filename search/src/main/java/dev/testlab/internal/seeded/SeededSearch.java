package dev.testlab.internal.seeded;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes one run per seed. Wherever they are made, the runs are counted in the order of their seeds,
 * so the result is that of one thread.
 */
final class SeededSearch {
  private static final int PILOT_RUNS = 8;

  private final Sampling sampling;
  private final StepTable firstTable;
  private final Settings settings;
  private final Control control;
  private final int maxSteps;

  private final FailingSeeds failingSeeds;
  private final BitSet reached = new BitSet();
  private int horizon;
  private long runs;
  private long transitions;
  private long cutRuns;

  private int deepest;

  SeededSearch(Sampling sampling, StepTable table, Settings settings, Control control) {
    this.sampling = sampling;
    this.failingSeeds = new FailingSeeds(sampling.samples());
    this.firstTable = table;
    this.settings = settings;
    this.control = control;
    this.maxSteps =
        settings.maxDepth() == Integer.MAX_VALUE ? Sampling.DEFAULT_STEPS : settings.maxDepth();
  }

  Coverage run() {
    control.beginSearch();
    horizon = horizon();
    RunSource.Order order = new RunSource.Order(sampling, horizon, maxSteps);
    Stop stop;
    try (RunSource source =
        control.engine instanceof RunSource.Remote remote
            ? remote.runs(order, firstTable, settings, control)
            : new LocalRuns(order, firstTable, settings, control)) {
      stop = sample(source);
    } catch (OutOfMemoryError e) {
      stop = Stop.MEMORY;
    }
    return new Coverage(
        stop,
        0,
        transitions,
        deepest,
        counterexamples(),
        reached,
        new Coverage.Means(List.of(), 1, false, runs, notes()));
  }

  /**
   * Measures how long a run is, on seeds of its own, so that the answer depends on the model alone.
   */
  private int horizon() {
    Semantics semantics = new Semantics(firstTable, control::isStopped);
    Sampling plain = new Sampling(false, false, 0, 1);
    int longest = 1;
    for (int seed = 0; seed < PILOT_RUNS && longest < maxSteps; seed++) {
      longest =
          Math.max(
              longest,
              new Walk(semantics, plain, Math.max(1, maxSteps), ~seed).run(maxSteps, true).steps);
    }
    return longest;
  }

  private Stop sample(RunSource source) {
    boolean neverStarts = neverStarts();
    while (true) {
      for (RunSource.Summary summary :
          source.next(sampling.firstSeed() + runs, settings.maxRuns() - runs)) {
        count(summary);
        if (!failingSeeds.isEmpty() && (!settings.keepGoing() || neverStarts)) {
          return Stop.VIOLATION;
        } else if (runs == settings.maxRuns() || transitions >= settings.maxStates()) {
          return Stop.SAMPLED;
        }
      }
      Stop reason = control.reason();
      if (reason != null) {
        return reason == Stop.TIME && runs > 0 ? Stop.SAMPLED : reason;
      }
    }
  }

  /** Tells whether some node throws however it starts, so that one run says all. */
  private boolean neverStarts() {
    Semantics semantics = new Semantics(firstTable, control::isStopped);
    return IntStream.range(0, firstTable.layout.nodes)
        .anyMatch(node -> semantics.starts(node).stream().allMatch(start -> start.thrown != null));
  }

  private Walk walk(Semantics semantics, long seed) {
    return new Walk(semantics, sampling, horizon, seed).run(maxSteps, settings.keepGoing());
  }

  private void count(RunSource.Summary summary) {
    if (summary.error() != null) {
      throw summary.error();
    }
    summary
        .violated()
        .forEach(
            (invariant, sketch) ->
                failingSeeds.add(invariant, sampling.firstSeed() + runs, sketch));
    runs++;
    transitions += summary.steps();
    cutRuns += summary.isCut() ? 1 : 0;
    deepest = Math.max(deepest, summary.steps());
    reached.or(summary.reached());
    summary.reached().stream().forEach(property -> control.frequencies().add(property, 1));
  }

  /** Makes the failing runs again, over the table that the caller knows. */
  private List<Counterexample> counterexamples() {
    Semantics semantics = new Semantics(firstTable, () -> false);
    List<Counterexample> found = new ArrayList<>();
    failingSeeds.forEach(
        (invariant, seed) -> {
          Counterexample run = again(semantics, invariant, seed);
          found.addAll(sampling.samples() > 1 ? run.forEachThrowSite(semantics) : List.of(run));
        });
    return settings.keepGoing() ? found : found.stream().limit(1).toList();
  }

  private Counterexample again(Semantics semantics, String invariant, long seed) {
    return walk(semantics, seed).violations.stream()
        .filter(run -> run.invariant().equals(invariant))
        .findFirst()
        .orElseThrow(
            () ->
                ModelError.nondeterminism(
                    "the run of seed "
                        + seed
                        + " violated "
                        + invariant
                        + ", and did not when it was made again. A handler or property"
                        + " must not depend on a clock, random numbers or a mutable static"));
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (cutRuns > 0) {
      notes.add(
          cutRuns
              + " of "
              + runs
              + " runs were cut off at "
              + maxSteps
              + " steps; nothing after that step was checked"
              + (firstTable.definition.hasLiveness()
                  ? ", and a response that is owed there may never come"
                  : ""));
    }
    if (settings.keepGoing()) {
      notes.addAll(failingSeeds.notes());
    }
    return notes;
  }
}
