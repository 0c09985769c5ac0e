package dev.testlab.internal.sampling;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Crew;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.shrink.Shrinker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one run per seed. Threads take the seeds of a batch in turn, and the runs are then counted
 * in the order of their seeds, so the result is that of one thread.
 */
final class SeededSearch {
  private static final int BATCH_RUNS = 2_048;
  private static final int PILOT_RUNS = 8;

  /**
   * A step table of this many locals and events is exchanged for an empty one, which keeps memory
   * flat.
   */
  private static final int MAX_TABLE_SIZE = 200_000;

  /**
   * What a run came to. It holds no move, and so keeps no step table alive; {@code violated} has a
   * sketch for each property.
   */
  private record Summary(
      int steps,
      boolean isCut,
      BitSet reached,
      Map<String, Set<String>> violated,
      @Nullable ModelError error) {}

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
    Stop stop;
    try (Crew crew = new Crew(control)) {
      stop = sample(crew);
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

  private Stop sample(Crew crew) {
    StepTable table = firstTable;
    List<Semantics> perThread = new ArrayList<>();
    while (true) {
      if (isFull(table)) {
        table = table.successor();
        perThread.clear();
      }
      while (perThread.size() < settings.threads()) {
        perThread.add(new Semantics(table, control::isStopped));
      }
      for (Summary summary : runBatch(crew, perThread)) {
        count(summary);
        if (!failingSeeds.isEmpty() && !settings.keepGoing()) {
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

  private static boolean isFull(StepTable table) {
    return table.localCount() + table.eventCount() > MAX_TABLE_SIZE;
  }

  /** Returns the runs of the next seeds, up to the first that was not finished. */
  private List<Summary> runBatch(Crew crew, List<Semantics> perThread) {
    @Nullable Summary[] batch = new Summary[(int) Math.min(BATCH_RUNS, settings.maxRuns() - runs)];
    AtomicInteger next = new AtomicInteger();
    crew.run(
        Math.min(batch.length, perThread.size()),
        thread -> {
          Semantics semantics = perThread.get(thread);
          for (int index;
              !control.isStopped() && (index = next.getAndIncrement()) < batch.length; ) {
            Summary summary = summarize(semantics, sampling.firstSeed() + runs + index);
            batch[index] = summary;
            control.countExecutions(runs + index + 1, summary.steps());
            if (summary.error() != null
                || (!summary.violated().isEmpty() && !settings.keepGoing())
                || isFull(semantics.table)) {
              next.set(batch.length);
            }
          }
        });
    return Stream.of(batch).takeWhile(Objects::nonNull).toList();
  }

  private Summary summarize(Semantics semantics, long seed) {
    try {
      Walk walk = walk(semantics, seed);
      walk.tally();
      Map<String, Set<String>> violated = new LinkedHashMap<>();
      for (Counterexample run : walk.violations) {
        violated.put(
            run.invariant(), sampling.samples() > 1 ? Shrinker.sketch(run, semantics) : Set.of());
      }
      return new Summary(walk.steps, walk.isCut, walk.reached, violated, null);
    } catch (ModelError e) {
      return new Summary(0, false, new BitSet(), Map.of(), e);
    }
  }

  private Walk walk(Semantics semantics, long seed) {
    return new Walk(semantics, sampling, horizon, seed).run(maxSteps, settings.keepGoing());
  }

  private void count(Summary summary) {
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
    failingSeeds.forEach((invariant, seed) -> found.add(again(semantics, invariant, seed)));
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
