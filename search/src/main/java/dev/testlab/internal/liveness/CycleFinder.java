package dev.testlab.internal.liveness;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Tells whether a state leads to a fair cycle on which a response stays owed. It follows only the
 * {@link CyclicSteps}, in the unreduced system, so the states that it has to hold are mostly few.
 * One thread uses an instance at a time.
 */
final class CycleFinder {
  /** The graph is examined each time it has grown fourfold, so that an endless one is too. */
  private static final int FIRST_LOOK = 1_024;

  private final Semantics semantics;
  private final CyclicSteps cyclic;
  private final ClearedStates cleared;
  private final Control control;
  private final boolean keepsAll;

  CycleFinder(Semantics semantics, CyclicSteps cyclic, ClearedStates cleared, Control control) {
    this.semantics = semantics;
    this.cyclic = cyclic;
    this.cleared = cleared;
    this.control = control;
    this.keepsAll = semantics.definition.network().keepsAll();
  }

  /** Hot, for a model with no cycle. */
  boolean leadsToFairCycle(int property, int[] states, int at) {
    if ((cyclic.size() == 0 && !keepsAll) || !canBeginACycle(states, at)) {
      return false;
    }
    int[] state = Arrays.copyOfRange(states, at, at + states[at]);
    if (cleared.has(property, state, semantics)) {
      return false;
    }
    StateGraph graph = new StateGraph(semantics);
    graph.add(state);
    if (growUntilFair(graph, property, cleared.room())) {
      return true;
    }
    cleared.add(property, graph);
    return false;
  }

  /** Returns {@code run} with a fair cycle at its end, if it leads to one. */
  Optional<Counterexample> close(Counterexample run, int[] last, int property, long maxStates) {
    StateGraph graph = new StateGraph(semantics);
    graph.addRoot(last, run.starts(), run.steps());
    return semantics.isEnd(last, 0) || growUntilFair(graph, property, maxStates)
        ? LassoFinder.find(graph, property)
        : Optional.empty();
  }

  private boolean canBeginACycle(int[] states, int at) {
    int count = semantics.enabled.list(states, at);
    for (int i = 0; i < count; i++) {
      Event event = semantics.parts.event(semantics.enabled.ids()[i]);
      for (Move move = semantics.step(states, at, event); move != null; move = move.sibling) {
        if (semantics.changesNothing(states, at, move) ? helpsFairness(move) : cyclic.has(move)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Takes a delivery that changes nothing. It may still be owed again, or put a timer off. */
  private boolean helpsFairness(Move move) {
    return IntStream.of(move.sends).anyMatch(sent -> sent == move.event.id())
        || !semantics.renewals.of(move).isEmpty();
  }

  private boolean growUntilFair(StateGraph graph, int property, long maxStates) {
    Predicate<int[]> isWanted =
        state ->
            semantics.obligations.isOwed(property, state, 0)
                && !cleared.has(property, state, semantics);
    long look = FIRST_LOOK;
    for (int next = 0; next < graph.size(); next++) {
      if (next == look) {
        look *= 4;
        if (hasFairCycle(graph)) {
          return true;
        }
      }
      semantics.handlers.requireTime();
      control.offerTurn();
      int[] state = graph.state(next);
      graph.expand(
          next,
          maxStates,
          move -> cyclic.has(move) || semantics.changesNothing(state, 0, move),
          isWanted);
    }
    return hasFairCycle(graph);
  }

  private static boolean hasFairCycle(StateGraph graph) {
    BitSet all = new BitSet();
    all.set(0, graph.size());
    return new Components(graph, all)
        .fair.stream().anyMatch(state -> !graph.semantics.isEnd(graph.state(state), 0));
  }
}
