package dev.testlab.internal.seeded;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.Semantics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes one run per seed. Wherever they are made, the runs are counted in the order of their seeds,
 * so the result is that of one thread.
 */
final class SeededSearch implements Search {
  private static final int PILOT_RUNS = 8;

  private final Sampling sampling;
  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private final int maxSteps;

  private final FailingSeeds failingSeeds;
  private final BitSet reached = new BitSet();
  private final Statistics statistics = new Statistics(false);
  private final int horizon;
  private final RunSource source;
  private long runs;
  private long transitions;
  private long cutRuns;

  private int deepest;

  SeededSearch(Sampling sampling, Semantics semantics, Settings settings, Control control) {
    this.sampling = sampling;
    this.failingSeeds = new FailingSeeds(sampling.samples());
    this.semantics = semantics.fork(control::isStopped);
    this.settings = settings;
    this.control = control;
    this.maxSteps =
        settings.maxDepth() == Integer.MAX_VALUE ? Sampling.DEFAULT_STEPS : settings.maxDepth();
    this.horizon = horizon();
    RunSource.Order order = new RunSource.Order(sampling, horizon, maxSteps);
    this.source =
        control.engine instanceof RunSource.Remote remote
            ? remote.runs(order, semantics, settings, control)
            : new LocalRuns(order, semantics, settings, control);
  }

  @Override
  public void close() {
    source.close();
  }

  @Override
  public Coverage advance(long budget) {
    control.show(statistics);
    Stop stop;
    try {
      stop = sample(Search.pauseAt(transitions, budget));
    } catch (OutOfMemoryError e) {
      stop = Stop.MEMORY;
    }
    return new Coverage(
        stop,
        0,
        transitions,
        deepest,
        stop == Stop.PAUSED ? List.of() : counterexamples(),
        reached,
        new Coverage.Means(List.of(), 1, false, runs, notes()));
  }

  /**
   * Measures how long a run is, on seeds of its own, so that the answer depends on the model alone.
   */
  private int horizon() {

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

  private Stop sample(long pauseAt) {
    boolean neverStarts = neverStarts();
    while (transitions < pauseAt) {
      long most = Math.min(settings.maxRuns() - runs, 1 + (pauseAt - transitions - 1) / horizon);
      for (RunSource.Summary summary : source.next(sampling.firstSeed() + runs, most)) {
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
    return Stop.PAUSED;
  }

  /** Tells whether some node throws however it starts, so that one run says all. */
  private boolean neverStarts() {

    return IntStream.range(0, semantics.layout.nodes)
        .anyMatch(node -> semantics.starts(node).stream().allMatch(start -> start.thrown != null));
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
    summary.reached().stream().forEach(property -> statistics.add(property, 1));
  }

  /** Makes the failing runs again, over the table that the caller knows. */
  private List<Counterexample> counterexamples() {
    semantics.handlers.ignoreCancellation();
    List<Counterexample> found = new ArrayList<>();
    failingSeeds.forEach(
        (invariant, seed) -> {
          Counterexample run = again(invariant, seed);
          found.addAll(sampling.samples() > 1 ? run.forEachThrowSite(semantics) : List.of(run));
        });
    return settings.keepGoing() ? found : found.stream().limit(1).toList();
  }

  private Counterexample again(String invariant, long seed) {
    return new Walk(semantics, sampling, horizon, seed)
        .run(maxSteps, settings.keepGoing()).violations.stream()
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

  private List<Statement> notes() {
    List<Statement> notes = new ArrayList<>();
    if (cutRuns > 0) {
      Note cut = semantics.definition.hasLiveness() ? Note.RUNS_CUT_WHILE_OWING : Note.RUNS_CUT;
      notes.add(cut.of(cutRuns, runs, maxSteps));
    }
    if (settings.keepGoing()) {
      notes.addAll(failingSeeds.notes());
    }
    return notes;
  }
}
