package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a handler does into the moves of a step, adding the network's faults, and moves back
 * into outcomes. A search comes here once per step, not per state. Each {@link Semantics} has its
 * own.
 */
public final class StepBuilder {
  private final StepTable table;
  private final Handlers handlers;
  private final PropertyChecker properties;
  private final Map<Move, Map<String, Route>> sitesByMove = new WeakHashMap<>();

  StepBuilder(StepTable table, Handlers handlers, PropertyChecker properties) {
    this.table = table;
    this.handlers = handlers;
    this.properties = properties;
  }

  /** Returns the move that stands for {@code old} since {@link StepTable#forgetLocals}. */
  public Move recall(Move old) {
    Outcome wanted =
        new Outcome(
            table.recall(old.next),
            table.events(old.sends),
            old.reports,
            old.interruptions,
            old.thrown);
    Local from = table.recall(old.from);
    Move known = from.known(old.event);
    Move first = known != null ? known : learn(from, old.event);
    for (Move move = first; move != null; move = move.sibling) {
      if (move.fault == old.fault && move.has(wanted)) {
        return move;
      }
    }
    throw ModelError.nondeterminism(
        new StepDescriber(table).nondeterminism(old.event, List.of(wanted), outcomes(first)));
  }

  /** Runs a step that is not in the table, puts it there, and returns its first move. */
  Move learn(Local from, Event event) {
    StepPaths paths = handlers.checkedPaths(from, event);
    List<Outcome> outcomes = paths.outcomes();
    List<Route> routes = paths.routes();
    boolean isMessage =
        event.kind == Event.Kind.MESSAGE && from.node != table.definition.world().historyNode;
    // The chain is built backwards, so that moves with no fault come first and counterexamples
    // prefer them.
    Move first =
        isMessage && table.layout.canDrop() ? loss(from, event, Move.Fault.DROP, null) : null;
    first = table.cuts.canCut(event) ? loss(from, event, Move.Fault.CUT, first) : first;
    for (int i = outcomes.size() - 1; i >= 0 && isMessage && table.layout.canKeep(); i--) {
      first = move(from, event, outcomes.get(i), Move.Fault.KEEP, first);
      first.route = routes.get(i);
    }
    for (int i = outcomes.size() - 1; i >= 0; i--) {
      first = move(from, event, outcomes.get(i), Move.Fault.NONE, first);
      first.route = routes.get(i);
    }
    return from.remember(requireNonNull(first));
  }

  private Move loss(Local from, Event message, Move.Fault fault, @Nullable Move sibling) {
    return move(from, message, Execution.quiet(from).outcome(), fault, sibling);
  }

  /** Returns a move for one outcome. It is not put into the table. */
  public Move move(
      Local from, Event event, Outcome outcome, Move.Fault fault, @Nullable Move sibling) {
    boolean visible = event.kind == Event.Kind.START || properties.differ(from, outcome.next());
    return new Move(table, from, event, outcome, fault, visible, sibling);
  }

  /** Returns the distinct outcomes of the step whose first move is {@code first}. */
  public List<Outcome> outcomes(Move first) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Move move = first; move != null && move.fault == Move.Fault.NONE; move = move.sibling) {
      outcomes.add(outcome(move));
    }
    return outcomes;
  }

  public Outcome outcome(Move move) {
    return new Outcome(
        move.next, table.events(move.sends), move.reports, move.interruptions, move.thrown);
  }

  /** Runs a step of the table once more, and fails if it goes another way. */
  public void recheck(Move first) {
    handlers.requireAgain(first.from, first.event, outcomes(first));
  }

  /**
   * Returns a route to each {@linkplain Throwables#site site} at which a move throws. There can be
   * several, since an outcome has only the class of its exception.
   */
  public Map<String, Route> throwSites(Move move) {
    Map<String, Route> sites = sitesByMove.get(move);
    if (sites == null) {
      sites = new LinkedHashMap<>();
      for (HandlerPath path : handlers.paths(move.from, move.event).all) {
        if (path.run.thrown() != null && !path.isLeftOut && move.has(path.outcome)) {
          sites.putIfAbsent(Throwables.site(path.run.thrown()), path.route());
        }
      }
      sitesByMove.put(move, sites);
    }
    return sites;
  }
}
