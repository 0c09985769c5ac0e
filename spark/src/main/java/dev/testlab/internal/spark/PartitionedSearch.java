package dev.testlab.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Findings;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Arrival;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * The driver's side of a breadth-first search whose levels are spread over partitions. It is a
 * {@link LevelSearch} but for one thing: the budget of states is checked only between levels.
 */
class PartitionedSearch implements Search {
  private final Graph graph;
  private final StateSpace space;
  private final Semantics semantics;
  private final Levels levels;
  private final Settings settings;
  private final Control control;
  private final Findings findings = new Findings();
  private final Map<Findings.Finding, Counterexample> retraced = new HashMap<>();
  private final Statistics statistics = new Statistics(false);
  private final InitialStates initial;
  private boolean leftOut;

  // Of the level that is next; the size is -1 before the first.
  private int depth;
  private long size = -1;

  PartitionedSearch(
      Graph graph, StateSpace space, Levels levels, Settings settings, Control control) {
    this.graph = graph;
    this.space = space;
    this.semantics = space.semantics();
    this.levels = levels;
    this.settings = settings;
    this.control = control;
    this.initial = new InitialStates(semantics);
  }

  @Override
  public void close() {
    levels.close();
  }

  @Override
  public Coverage advance(long budget) {
    control.show(statistics);

    Stop stop;
    try {
      stop =
          initial.failure().isEmpty() || settings.keepGoing()
              ? walk(Search.pauseAt(statistics.states.get(), budget))
              : Stop.VIOLATION;
    } catch (Cancelled e) {
      stop = requireNonNull(control.reason());
    }
    if (stop == Stop.PAUSED) {
      return statistics.soFar(stop);
    }
    semantics.handlers.ignoreCancellation();
    try {
      return findings.coverage(stop, initial, settings, statistics, this::runOf);
    } catch (Cancelled e) {
      control.notes.add(Note.SPARK_ENDED_EARLY.of());
      throw e;
    }
  }

  private Counterexample runOf(Findings.Finding finding) {
    return retraced.computeIfAbsent(finding, this::retrace);
  }

  private Stop walk(long pauseAt) {
    for (size = size < 0 ? absorb(levels.begin(seed()), 0) : size; size > 0; depth++) {
      if (statistics.states.get() >= pauseAt) {
        return Stop.PAUSED;
      }

      statistics.states.addAndGet(size);
      statistics.beginLevel(depth, size);
      findings.reach(depth, semantics.definition);
      if (!settings.keepGoing() && !findings.isEmpty()) {
        return Stop.VIOLATION;
      } else if (graph.isAbandoned(statistics.states.get())) {
        return Stop.ABANDONED;
      } else if (statistics.states.get() > settings.maxStates()) {
        return Stop.STATES;
      }
      // Retraces what is new while Spark is there: a signal stops it, and a cluster can be lost.
      findings.toReport(initial, settings).forEach(this::runOf);
      Assignment assignment =
          new Assignment(
              levels.partitions(),
              depth,
              statistics.unsampledBits(statistics.states.get()),
              depth >= settings.maxDepth());
      size = absorb(levels.advance(assignment), levels.partitions());
      findings.checkedDepth = depth;
      if (assignment.isLast() && (size > 0 || leftOut)) {
        return Stop.DEPTH;
      }
    }
    return Stop.COMPLETE;
  }

  private List<StateBatch> seed() {
    Expander expander =
        new Expander(
            space,
            new Assignment(levels.partitions(), -1, 0, false),
            settings.wide(),
            findings,
            statistics);
    for (int number = 0; number < initial.count(); number++) {
      if (control.isStopped()) {
        throw new Cancelled();
      }
      expander.addInitial(space.initial(initial.starts(number)));
    }
    return expander.finish();
  }

  /** Takes in a level's reports, and returns how many states were new. */
  private long absorb(List<Report> reports, int expansions) {
    Map<Integer, Report.Expanded> expanded = new HashMap<>();
    Map<Integer, Long> sifted = new HashMap<>();
    for (Report report : reports) {
      if (report instanceof Report.Failed failed) {
        throw failed.cause();
      } else if (report instanceof Report.Expanded one) {
        expanded.put(one.partition(), one);
      } else if (report instanceof Report.Sifted one) {
        Long earlier = sifted.put(one.partition(), one.newStates());
        if (earlier != null && earlier != one.newStates()) {
          throw ModelError.nondeterminism(
              "two tries of one task found different states. A handler must not depend on the"
                  + " process or machine that runs it");
        }
      }
    }
    if (expanded.size() != expansions || sifted.size() != levels.partitions()) {
      throw new IllegalStateException("some tasks of a level did not report");
    }
    expanded.values().forEach(this::absorb);
    return sifted.values().stream().mapToLong(Long::longValue).sum();
  }

  private void absorb(Report.Expanded report) {
    statistics.transitions.addAndGet(report.transitions());
    leftOut |= report.leftOut();
    PartReader news = PortableBytes.open(semantics, report.news());
    findings.absorb(news.in);
    statistics.absorb(news.in);
    semantics.tally.absorb(news.in);
    graph.absorbNews(news);
  }

  /**
   * Follows the parents back to the start, and then takes the moves that give those fingerprints
   * here.
   */
  private Counterexample retrace(Findings.Finding finding) {
    boolean isThrow = finding.isThrow(semantics.definition);
    Deque<Long> path = new ArrayDeque<>();
    if (!isThrow && finding.move() != Findings.NO_MOVE) {
      path.push(finding.fingerprint());
    }
    path.push(finding.state());
    while (path.size() <= finding.steps() - (isThrow ? 1 : 0)) {
      path.push(levels.parentOf(path.element()));
    }
    long first = path.pop();
    List<Move> starts =
        IntStream.range(0, initial.count())
            .mapToObj(initial::starts)
            .filter(candidate -> semantics.fingerprint(space.initial(candidate), 0) == first)
            .findFirst()
            .orElseThrow(PartitionedSearch::differsHere);
    int[] state = space.initial(starts);
    List<Move> steps = new ArrayList<>();
    for (long wanted : path) {
      Move move =
          find(
              state, (candidate, fingerprint) -> candidate.thrown == null && fingerprint == wanted);
      steps.add(move);
      state = space.successor(state, move);
    }
    if (isThrow) {
      steps.add(
          find(
              state,
              (move, unused) ->
                  move.thrown != null
                      && finding.state() + move.event.hash == finding.fingerprint()));
    }
    return new Counterexample(finding.invariant(semantics.definition), starts, steps);
  }

  /** Returns the move with the fewest faults of those that fit, given each one's successor. */
  private Move find(int[] state, BiPredicate<Move, Long> fits) {
    MoveList moves = new MoveList();
    space.expand(state, 0, semantics.fingerprint(state, 0), Arrival.UNKNOWN, moves);
    return IntStream.range(0, moves.size)
        .filter(i -> fits.test(moves.moves[i], moves.fingerprints[i]))
        .mapToObj(i -> moves.moves[i])
        .min(Comparator.comparingInt(Move::faults))
        .orElseThrow(PartitionedSearch::differsHere);
  }

  private static ModelError differsHere() {
    return ModelError.nondeterminism(
        "an executor found a violation by a run that the driver cannot make. A handler must not"
            + " depend on the process or machine that runs it");
  }
}
