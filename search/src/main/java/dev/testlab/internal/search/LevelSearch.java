package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.semantics.Arrival;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.MoveList;
import dev.testlab.internal.semantics.StateSpace;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Breadth-first search, one level at a time.
 *
 * <p>A level is finished before a violation in it ends the search. So counterexamples are shortest,
 * and counts depend neither on the number of threads nor on what went to disk.
 */
public final class LevelSearch {
  /** The plain search: every move of every state. */
  public static final Strategy UNREDUCED =
      (table, settings, control) ->
          control.engine.walk(Graph.plain(table, control::isStopped), settings, control);

  private final Graph graph;
  private final StateSpace space;
  private final Settings settings;
  private final Control control;
  private final ParentLog parentLog;
  private final Findings findings = new Findings();

  public LevelSearch(Graph graph, Settings settings, Control control) {
    this.graph = graph;
    this.space = graph.newSpace();
    this.settings = settings;
    this.control = control;
    this.parentLog =
        new ParentLog(control.storage.folder, control.storage.newQuota(control.memory));
  }

  public Coverage run() {
    control.beginSearch();
    InitialStates initial = new InitialStates(space.semantics());
    try {
      Stop stop =
          initial.failure().isEmpty() || settings.keepGoing() ? walk(initial) : Stop.VIOLATION;
      space.semantics().handlers.ignoreCancellation();
      return findings.coverage(
          stop, initial, settings, control, finding -> retrace(finding, initial));
    } finally {
      control.storage.folder.releaseAll();
    }
  }

  private Stop walk(InitialStates initial) {
    try {
      // Not with resources: both calls may throw the JVM's one spare OutOfMemoryError, which cannot
      // suppress itself.
      LevelWalk walk = new LevelWalk(graph, space, settings, control, parentLog, findings);
      try {
        return walk.run(initial);
      } finally {
        walk.close();
      }
    } catch (OutOfMemoryError e) {
      // The walk is garbage now, which leaves room for the report.
      return Stop.MEMORY;
    } catch (UncheckedIOException e) {
      control.stop(Stop.DISK);
      control.notes.add(
          "cannot use "
              + control.storage.folder.path
              + ": "
              + FileErrors.reason(requireNonNull(e.getCause())));
      return Stop.DISK;
    }
  }

  private Counterexample retrace(Findings.Finding finding, InitialStates initial) {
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
    return new Counterexample(finding.invariant(space.semantics().table.definition), starts, steps);
  }
}
