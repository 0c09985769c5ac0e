package dev.testlab.internal.search;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.semantics.Arrival;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.MoveList;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StateSpace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Breadth-first search, one level at a time.
 *
 * <p>A level is finished before a violation in it ends the search. So counterexamples are shortest,
 * and counts do not depend on the number of threads. Workers get an allowance of new states and
 * pause when it is used up; only then does the visited set grow, so it needs no lock, and a budget
 * of states is met exactly.
 */
public final class LevelSearch {
  /** The plain search: every move of every state. */
  public static final Strategy UNREDUCED =
      (table, settings, control) ->
          new LevelSearch(
                  () -> new Semantics(table, control::isStopped), settings, control, () -> false)
              .run();

  /**
   * Past this many states, only one in {@link #SAMPLE} is counted for the frequencies, which makes
   * that free.
   */
  private static final int COUNTED_STATES = 100_000;

  private static final int SAMPLE = 256;

  private final Supplier<StateSpace> spaces;
  private final StateSpace space;
  private final Settings settings;
  private final Control control;
  private final BooleanSupplier abandons;
  private final Trail trail = new Trail();
  private final Findings findings = new Findings();
  private int checkedDepth = -1;

  /**
   * {@code spaces} gives each thread its own view of one graph. {@code abandons} is asked before
   * each level.
   */
  public LevelSearch(
      Supplier<StateSpace> spaces, Settings settings, Control control, BooleanSupplier abandons) {
    this.abandons = abandons;
    this.spaces = spaces;
    this.space = spaces.get();
    this.settings = settings;
    this.control = control;
  }

  public Coverage run() {
    control.beginSearch();
    InitialStates initial = new InitialStates(space.semantics());
    List<Counterexample> found = new ArrayList<>();
    initial.failure().ifPresent(found::add);
    Stop stop;
    try (Crew crew = new Crew(control)) {
      stop = found.isEmpty() || settings.keepGoing() ? new Walk(crew).run(initial) : Stop.VIOLATION;
    } catch (OutOfMemoryError e) {
      // The walk is garbage now, which leaves room for the report.
      stop = Stop.MEMORY;
    }
    boolean startThrew = !found.isEmpty();

    for (Findings.Finding finding : findings.all()) {
      if ((settings.keepGoing() || found.isEmpty()) && !(startThrew && isThrow(finding))) {
        found.add(retrace(finding, initial));
      }
    }
    return new Coverage(
        stop,
        control.states(),
        control.transitions(),
        checkedDepth,
        found,
        findings.reached(),
        Coverage.Means.PLAIN);
  }

  private boolean isThrow(Findings.Finding finding) {
    return finding.rank() == space.semantics().table.definition.properties().size();
  }

  private Counterexample retrace(Findings.Finding finding, InitialStates initial) {
    space.semantics().handlers.ignoreCancellation();
    List<Integer> path = trail.pathTo(finding.state());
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
      int[] next = new int[state[0] + move.sends.length];
      space.apply(state, 0, move, next, 0);
      steps.add(move);
      state = next;
    }
    String invariant =
        isThrow(finding)
            ? PropertySpec.NO_EXCEPTION
            : space.semantics().table.definition.properties().get(finding.rank()).name();
    return new Counterexample(invariant, starts, steps);
  }

  /** The part of the search that holds the memory. */
  private final class Walk {
    private final Crew crew;
    private final Visited visited = Visited.of(settings.exact());
    private final Chunk.Pool pool = new Chunk.Pool();
    private final List<Worker> workers = new ArrayList<>();

    Walk(Crew crew) {
      this.crew = crew;
      workers.add(new Worker(space, visited, trail, findings, pool, control));
    }

    Stop run(InitialStates initial) {
      Level level = new Level(-1, new ArrayDeque<>());
      Stop stop = seed(initial, level);
      long shallower = 0;
      while (stop == null) {
        for (Worker worker : workers) {
          worker.flush(level);
        }
        if (level.nextChunks.isEmpty()) {
          return Stop.COMPLETE;
        }
        level = new Level(level.depth + 1, level.nextChunks);
        checkedDepth =
            level.depth
                - (space.semantics().table.definition.has(PropertySpec.Kind.AT_END) ? 1 : 0);
        control.depth = level.depth;
        control.frequencies().statesByDepth.add(control.states() - shallower);
        shallower = control.states();
        if (!settings.keepGoing() && !findings.isEmpty()) {
          return Stop.VIOLATION;
        }
        stop = abandons.getAsBoolean() ? Stop.ABANDONED : expand(level);
      }
      return stop;
    }

    private @Nullable Stop seed(InitialStates initial, Level before) {
      for (int number = 0; number < initial.count(); number++) {
        int[] state = space.initial(initial.starts(number));
        if (control.isStopped() || !makeRoom()) {
          return control.reason();
        }
        if (control.states() < settings.maxStates()) {
          workers.get(0).addInitial(state, number, before);
        } else if (!visited.contains(space.semantics().fingerprint(state, 0), state)) {
          return Stop.STATES;
        }
      }
      return null;
    }

    /** Returns the reason to stop, if there is one. */
    private @Nullable Stop expand(Level level) {
      int chunks = level.chunks.size();
      if (control.states() > COUNTED_STATES) {
        level.unsampledBits = SAMPLE - 1;
        control.frequencies().markEstimate();
      }
      while (workers.size() < Math.min(chunks, settings.threads())) {
        workers.add(new Worker(spaces.get(), visited, trail, findings, pool, control));
      }
      do {
        level.sealedBy =
            level.depth >= settings.maxDepth()
                ? Stop.DEPTH
                : control.states() >= settings.maxStates() ? Stop.STATES : null;
        if (level.sealedBy == null && !makeRoom()) {
          return control.reason();
        }
        level.allowance.set(Math.min(visited.capacity(), settings.maxStates()) - control.states());
        crew.run(Math.min(chunks, workers.size()), number -> workers.get(number).run(level));
        if (control.isStopped()) {
          return control.reason();
        }
      } while (!level.chunks.isEmpty() || isAnyWorkerBusy());
      checkedDepth = level.depth;
      return level.leftOut ? level.sealedBy : null;
    }

    private boolean isAnyWorkerBusy() {
      for (Worker worker : workers) {
        if (worker.hasWork()) {
          return true;
        }
      }
      return false;
    }

    /** Grows the visited set if it is nearly full; false if the memory budget forbids that. */
    private boolean makeRoom() {
      if (control.states() < visited.capacity() - visited.capacity() / 64
          || visited.grow(
              control.memory, task -> crew.run(settings.threads(), number -> task.run()))) {
        return true;
      }
      control.stop(Stop.MEMORY);
      return false;
    }
  }
}
