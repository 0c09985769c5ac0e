package dev.testlab.internal.liveness;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Move;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Adds the search for fair cycles to the walks of one exhaustive search. For a model with no
 * liveness property it adds nothing.
 *
 * <p>A state says which responses are owed, so a liveness property is violated exactly if a state
 * that owes it is an end or leads to a fair cycle. Both are questions about one state, which any
 * worker can answer. So liveness needs no graph of its own, and shares the threads, the disk and
 * the checkpoints of the walk.
 *
 * <p>The second question needs the {@link CyclicSteps}, which are known only once the moves have
 * been taken. So a walk uses those that were known when it began, and is repeated if it has found
 * more. Only a walk that has found none may say that it is complete.
 */
public final class Cycles {
  private static final int FIRST_STATES = 4_096;
  private static final int GROWTH = 4;
  private static final Set<Stop> REPEATABLE =
      Set.of(Stop.COMPLETE, Stop.ABANDONED, Stop.DEPTH, Stop.STATES);

  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private final boolean isNeeded;
  private final TakenMoves taken = new TakenMoves();

  // Of the walk at hand.
  private CyclicSteps cyclic = CyclicSteps.NONE;
  private ClearedStates cleared;
  private boolean hasFoundMore;

  /** Past this many states it asks whether the walk must be repeated. */
  private long limit = FIRST_STATES;

  /** Takes its part of the checkpoint that the search resumes from, which comes first. */
  public Cycles(Semantics semantics, Settings settings, Control control) {
    this.semantics = semantics;
    this.settings = settings;
    this.control = control;
    this.isNeeded = semantics.definition.hasLiveness();
    this.cleared = new ClearedStates(Math.min(GROWTH * FIRST_STATES, settings.maxStates()));
    PartReader resumed = control.storage.resumed();
    if (resumed != null) {
      restore(resumed);
    }
  }

  /** Begins to walk a graph. Each counterexample must go through {@link #close}. */
  public Search walk(Graph graph, Settings budget) {
    return isNeeded ? new Walks(graph, budget) : control.engine.walk(graph, budget, control);
  }

  /** Notes a step that the search stands in for without taking it, such as a mirror image. */
  public void note(Move first) {
    if (isNeeded) {
      first.andSiblings().forEach(taken::note);
    }
  }

  /**
   * Returns a run that shows the violation to which {@code run}, of the unreduced system, leads; or
   * nothing if it leads to none.
   */
  public Optional<Counterexample> close(Counterexample run) {
    int property = semantics.definition.indexOfProperty(run.invariant());
    if (property < 0) {
      return Optional.of(run);
    }
    Semantics own = semantics.fork(() -> false);
    int[] last = own.initial(run.starts());
    for (Move step : run.steps()) {
      last = own.successor(last, step);
    }
    if (own.violates(property, last)) {
      return Optional.of(run);
    } else if (!own.definition.kindOf(property).isLiveness()
        || !own.obligations.isOwed(property, last, 0)) {
      return Optional.empty();
    }
    // The walk may have passed over states that it had cleared, so this gets more room.
    return new CycleFinder(own, taken.cyclic(), new ClearedStates(0), new Control(Long.MAX_VALUE))
        .close(run, last, property, GROWTH * Math.max(FIRST_STATES, cleared.maxRoom));
  }

  /** Writes what {@link #restore} reads. */
  public void save(PartWriter parts) {
    if (isNeeded) {
      taken.save(parts);
      parts.out.number(limit).number(cleared.maxRoom).flag(hasFoundMore);
      saveNews(parts);
    }
  }

  public void restore(PartReader parts) {
    if (isNeeded) {
      taken.restore(parts);
      cyclic = taken.cyclic();
      limit = parts.in.number();
      cleared = new ClearedStates(parts.in.number());
      hasFoundMore = parts.in.flag();
      absorbNews(parts);
    }
  }

  private void saveNews(PartWriter parts) {
    taken.saveNews(parts);
    parts.out.flag(cleared.isPartial);
  }

  private void absorbNews(PartReader parts) {
    taken.absorbNews(parts);
    if (parts.in.flag()) {
      cleared.isPartial = true;
    }
  }

  /** Returns {@code graph} as one walk of this search sees it. */
  public Graph watch(Graph graph) {
    return isNeeded ? new Watched(graph) : graph;
  }

  private boolean mustRepeat() {
    hasFoundMore |= taken.update();
    return hasFoundMore || (cleared.isPartial && cleared.maxRoom < settings.maxStates());
  }

  private final class Watched implements Graph {
    private final Graph inner;
    private boolean isInnerAbandoned;

    Watched(Graph inner) {
      this.inner = inner;
    }

    @Override
    public StateSpace newSpace() {
      StateSpace space = inner.newSpace();
      return new CycleSpace(
          space, taken, new CycleFinder(space.semantics(), cyclic, cleared, control));
    }

    @Override
    public boolean isAbandoned(long states) {
      isInnerAbandoned = inner.isAbandoned(states);
      if (isInnerAbandoned || states <= limit) {
        return isInnerAbandoned;
      }
      limit = GROWTH * states;
      return mustRepeat();
    }

    @Override
    public void save(PartWriter parts) {
      Cycles.this.save(parts);
      inner.save(parts);
    }

    @Override
    public void saveNews(StateSpace space, PartWriter parts) {
      Cycles.this.saveNews(parts);
      inner.saveNews(((CycleSpace) space).inner, parts);
    }

    @Override
    public void absorbNews(PartReader parts) {
      Cycles.this.absorbNews(parts);
      inner.absorbNews(parts);
    }
  }

  /** Walks one graph as often as it takes. */
  private final class Walks implements Search {
    private final Watched graph;
    private final Settings walkSettings;
    private final Map<String, Counterexample> found = new LinkedHashMap<>();
    private Search walk;

    Walks(Graph inner, Settings budget) {
      this.walkSettings = budget;
      this.graph = new Watched(inner);
      this.walk = control.engine.walk(graph, walkSettings, control);
    }

    @Override
    public Coverage advance(long budget) {
      while (true) {
        Coverage last = walk.advance(budget);
        if (last.stop() == Stop.PAUSED) {
          return last;
        }
        last.counterexamples().forEach(run -> found.put(run.invariant(), run));
        boolean mayRepeat =
            REPEATABLE.contains(last.stop()) && (found.isEmpty() || settings.keepGoing());
        boolean hasMissed = mayRepeat && (mustRepeat() || cleared.isPartial);
        // A bound that has ended this walk ends the next too, so only new cyclic steps are worth
        // one.
        boolean isBounded = last.stop() == Stop.DEPTH || last.stop() == Stop.STATES;
        boolean repeats =
            mayRepeat && (isBounded ? hasFoundMore : mustRepeat()) && !control.isStopped();
        prepareNextWalk();
        if (!repeats || graph.isInnerAbandoned) {
          return result(last, hasMissed);
        }
        walk.close();
        walk = control.engine.walk(graph, walkSettings, control);
      }
    }

    private Coverage result(Coverage last, boolean hasMissed) {
      Stop stop = last.stop();
      if (hasMissed
          && !graph.isInnerAbandoned
          && (stop == Stop.COMPLETE || stop == Stop.ABANDONED)) {
        stop = Objects.requireNonNullElse(control.reason(), Stop.STATES);
      }
      Coverage.Means means = last.means();
      return last.endedBy(stop)
          .with(
              found.values().stream()
                  .sorted(Comparator.comparingInt(run -> run.steps().size()))
                  .toList(),
              new Coverage.Means(means.reductions(), means.rounds(), false, 0, means.notes()));
    }

    @Override
    public void close() {
      walk.close();
    }
  }

  private void prepareNextWalk() {
    cyclic = taken.cyclic();
    hasFoundMore = false;
    long room = cleared.isPartial ? GROWTH * cleared.maxRoom : cleared.maxRoom;
    cleared = new ClearedStates(Math.min(room, settings.maxStates()));
  }
}
