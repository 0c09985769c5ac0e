package dev.testlab.internal.search;

import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Arrival;
import dev.testlab.internal.table.Move;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Breadth-first search, one level at a time. By itself it finds no cycle.
 *
 * <p>A level is finished before a violation in it ends the search. So counterexamples are shortest,
 * and counts depend neither on the number of threads nor on what went to disk.
 */
public final class LevelSearch implements Search {
  private final Graph graph;
  private final StateSpace space;
  private final Settings settings;
  private final Control control;
  private final ParentLog parentLog;
  private final Findings findings = new Findings();
  private final Statistics statistics;
  private final InitialStates initial;
  private @Nullable LevelWalk walk;

  public LevelSearch(Graph graph, Settings settings, Control control) {
    this.graph = graph;
    this.space = graph.newSpace();
    this.settings = settings;
    this.control = control;
    this.statistics = new Statistics(control.logsViews);
    this.initial = new InitialStates(space.semantics());
    this.parentLog =
        new ParentLog(control.storage.folder, control.storage.newQuota(control.memory));
  }

  @Override
  public Coverage advance(long budget) {
    control.show(statistics);
    Stop stop = initial.failure().isEmpty() || settings.keepGoing() ? walk(budget) : Stop.VIOLATION;
    if (stop == Stop.PAUSED) {
      return statistics.soFar(stop);
    }
    space.semantics().handlers.ignoreCancellation();
    return findings.coverage(stop, initial, settings, statistics, this::retrace);
  }

  @Override
  public void close() {
    endWalk();
    control.storage.folder.releaseAll();
  }

  private void endWalk() {
    LevelWalk ended = walk;
    walk = null;
    if (ended != null) {
      ended.close();
    }
  }

  private Stop walk(long budget) {
    try {
      Stop stop = null;
      try {
        walk =
            walk != null
                ? walk
                : new LevelWalk(graph, space, settings, control, parentLog, findings);
        stop = walk.advance(initial, budget);
        return stop;
      } finally {
        if (stop != Stop.PAUSED) {
          endWalk();
        }
      }
    } catch (OutOfMemoryError e) {
      // The walk is garbage now, which leaves room for the report.
      return Stop.MEMORY;
    } catch (UncheckedIOException e) {
      control.stopForTheDisk(e);
      return Stop.DISK;
    }
  }

  private Counterexample retrace(Findings.Finding finding) {
    List<Integer> path = parentLog.pathTo(finding.state());
    if (finding.move() != Findings.NO_MOVE) {
      path.add(finding.move());
    }
    List<Move> starts = initial.starts(path.get(0));
    List<Move> steps = new ArrayList<>();
    MoveList moves = new MoveList();
    int[] state = space.initial(starts);
    int arrival = Arrival.UNKNOWN;
    for (int ordinal : path.subList(1, path.size())) {
      moves.clear();
      space.expand(state, 0, space.semantics().fingerprint(state, 0), arrival, moves);
      Move move = moves.moves[ordinal];
      arrival = move.arrival;
      steps.add(move);
      state = space.successor(state, move);
    }
    return new Counterexample(finding.invariant(space.semantics().definition), starts, steps);
  }
}
