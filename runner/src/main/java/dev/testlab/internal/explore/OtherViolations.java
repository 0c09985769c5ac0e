package dev.testlab.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.replay.TraceBuilder;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Searches on past the violations that a search has found, so that none of them hides another bug.
 *
 * <p>A signature is made of the kinds of step in a failure. A bug with another signature lacks one
 * of those kinds, or else shrinks to the first. So for each kind there is a search that never takes
 * such a step. If that finds a violation, its kinds are left out in turn, each together with the
 * kind that was left out already. Once every such search is clean, each violating run has all the
 * kinds of step of some violation that was reported.
 *
 * <p>Exceptions differ by the kind of the step that throws and by where it throws, so each search
 * for those leaves out the ones that are known.
 */
public final class OtherViolations {
  /** Each search first gets this many states, so that a large one does not hold up the rest. */
  private static final long FIRST_STATES = 100_000;

  private static final int GROWTH = 8;
  private static final int MAX_TASKS = 100_000;
  private static final int SHRINK_ATTEMPTS = 5_000;

  /**
   * What came of searching on.
   *
   * @param violations those that are new
   * @param gap why there may be more, or null if there is none
   */
  public record Result(List<Violation> violations, @Nullable Gap gap) {}

  /** Why some violations were left. */
  public enum Gap {
    TOO_MANY,
    UNFINISHED
  }

  /**
   * A search for a violation of {@code invariant} that has no step of the {@code avoided} kinds.
   */
  private record Task(String invariant, Set<String> avoided, long maxStates) {}

  private final Semantics semantics;
  private final Strategy strategy;
  private final Settings settings;
  private final Control control;
  private final int most;
  private final StepKinds kinds;

  /** The searches' threads ask it where a move throws. */
  private final Semantics forThrows;

  private final Map<String, List<Set<String>>> kindsByInvariant = new HashMap<>();
  private final Map<String, List<Set<String>>> cleanByInvariant = new HashMap<>();
  private final Set<List<Object>> knownThrows = new HashSet<>();
  private final Deque<Task> tasks = new ArrayDeque<>();
  private final Set<Task> queued = new HashSet<>();
  private final List<Counterexample> found = new ArrayList<>();
  private @Nullable Gap gap;

  /** It reports up to {@code most} new violations. */
  public OtherViolations(
      Semantics semantics, Strategy strategy, Settings settings, Control control, int most) {
    this.semantics = semantics;
    this.strategy = strategy;
    this.settings = settings;
    this.control = control;
    this.most = most;
    this.kinds = new StepKinds(semantics);
    this.forThrows = semantics.fork(control::isStopped);
  }

  public Result search(List<Trace> known) {
    try {
      for (Trace trace : known) {
        Replayer replayer = new Replayer(semantics, trace);
        if (replayer.replay().status() == Replay.Status.REPRODUCED) {
          learn(replayer.counterexample(), semantics);
        }
      }
      while (!tasks.isEmpty() && gap != Gap.TOO_MANY) {
        semantics.handlers.requireTime();
        run(tasks.remove());
      }
    } catch (Cancelled e) {
      gap = Gap.UNFINISHED;
    }
    TraceBuilder builder = new TraceBuilder(semantics);
    List<Violation> violations =
        found.stream().map(run -> builder.violation(run, known.get(0).origin())).toList();
    return new Result(violations, gap);
  }

  private void run(Task task) {
    if (task.invariant().equals(PropertySpec.NO_EXCEPTION)) {
      runForExceptions(task);
      return;
    }
    if (listOf(cleanByInvariant, task.invariant()).stream().anyMatch(task.avoided()::containsAll)) {
      return;
    }
    if (knownWithout(task).isEmpty() && search(task, strategy) && knownWithout(task).isEmpty()) {
      // A reduction delivers by itself what it takes to be ignored, also if that is to be avoided.
      if (search(task, UnreducedSearch.STRATEGY) && knownWithout(task).isEmpty()) {
        leaveUnfinished();
      }
    }
    knownWithout(task).ifPresent(needed -> avoidEach(task, needed));
  }

  private void runForExceptions(Task task) {
    int before = knownThrows.size();
    if (!search(task, strategy)) {
      return;
    }
    if (knownThrows.size() > before) {
      tasks.add(task);
    } else {
      leaveUnfinished();
    }
  }

  /** Returns the kinds of a violation that is known, and that the task would find. */
  private Optional<Set<String>> knownWithout(Task task) {
    return listOf(kindsByInvariant, task.invariant()).stream()
        .filter(needed -> Collections.disjoint(needed, task.avoided()))
        .findFirst();
  }

  /** Depth-first, since each deeper search that is not clean finds one more violation. */
  private void avoidEach(Task task, Set<String> needed) {
    if (needed.isEmpty() || queued.size() > MAX_TASKS) {
      leaveUnfinished();
      return;
    }
    for (String kind : needed) {
      Set<String> avoided = new HashSet<>(task.avoided());
      avoided.add(kind);
      Task narrower = new Task(task.invariant(), avoided, FIRST_STATES);
      if (queued.add(narrower)) {
        tasks.push(narrower);
      }
    }
  }

  /** Tells whether the task's invariant is violated. */
  private boolean search(Task task, Strategy how) {
    Map<Move, Boolean> answers = new ConcurrentHashMap<>();
    Semantics avoiding =
        semantics.avoiding(move -> answers.computeIfAbsent(move, unused -> isAvoided(move, task)));
    Coverage coverage =
        how.search(
            avoiding,
            settings.withMaxStates(Math.min(task.maxStates(), settings.maxStates())),
            control);
    List<String> violated =
        coverage.counterexamples().stream().map(Counterexample::invariant).toList();
    coverage.counterexamples().forEach(run -> report(run, avoiding));
    if (coverage.stop() == Stop.COMPLETE || coverage.stop() == Stop.DEPTH) {
      kindsByInvariant.keySet().stream()
          .filter(invariant -> !violated.contains(invariant))
          .forEach(invariant -> listOf(cleanByInvariant, invariant).add(task.avoided()));
    } else if (control.isStopped()) {
      throw new Cancelled();
    } else if (!violated.contains(task.invariant())) {
      if (coverage.stop() == Stop.STATES && task.maxStates() < settings.maxStates()) {
        tasks.add(new Task(task.invariant(), task.avoided(), GROWTH * task.maxStates()));
      } else {
        leaveUnfinished();
      }
    }
    return violated.contains(task.invariant());
  }

  private synchronized boolean isAvoided(Move move, Task task) {
    List<String> ofMove = kinds.of(move);
    return move.thrown == null
        ? !Collections.disjoint(ofMove, task.avoided())
        : forThrows.steps.throwSites(move).keySet().stream()
            .allMatch(site -> knownThrows.contains(List.<Object>of(ofMove, site)));
  }

  private void report(Counterexample run, Semantics avoiding) {
    for (Counterexample one : run.forEachThrowSite(semantics)) {
      Counterexample shrunk = learn(one, avoiding);
      if (shrunk != null && found.size() < most) {
        found.add(shrunk);
      } else if (shrunk != null) {
        gap = Gap.TOO_MANY;
      }
    }
  }

  /** Returns the run to report, or null if it shows nothing new. */
  private @Nullable Counterexample learn(Counterexample run, Semantics avoiding) {
    Task root = new Task(run.invariant(), Set.of(), FIRST_STATES);
    if (queued.add(root)) {
      tasks.add(root);
    }
    if (run.last().thrown != null) {
      return knownThrows.add(List.of(kinds.of(run.last()), requireNonNull(run.throwSite())))
          ? run
          : null;
    }
    Counterexample shrunk = Shrinker.shrink(run, avoiding, SHRINK_ATTEMPTS).run();
    Set<String> needed = kinds.of(shrunk);
    List<Set<String>> known = listOf(kindsByInvariant, run.invariant());
    return known.stream().noneMatch(needed::containsAll) && known.add(needed) ? shrunk : null;
  }

  private void leaveUnfinished() {
    gap = gap != null ? gap : Gap.UNFINISHED;
  }

  private static List<Set<String>> listOf(Map<String, List<Set<String>>> lists, String invariant) {
    return lists.computeIfAbsent(invariant, unused -> new ArrayList<>());
  }
}
