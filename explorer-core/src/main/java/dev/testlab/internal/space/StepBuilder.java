package dev.testlab.internal.space;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.node.Execution;
import dev.testlab.internal.node.HandlerPath;
import dev.testlab.internal.node.Handlers;
import dev.testlab.internal.node.StepPaths;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.table.Route;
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
  private static final Move.Fault[] LAST_FATE_FIRST = {
    Move.Fault.DROP, Move.Fault.CUT, Move.Fault.KEEP, Move.Fault.NONE
  };

  private final Semantics semantics;
  private final Handlers handlers;

  private final Map<Move, Map<String, Route>> sitesByMove = new WeakHashMap<>();

  StepBuilder(Semantics semantics) {
    this.semantics = semantics;
    this.handlers = semantics.handlers;
  }

  /**
   * Forgets every local, and so every step. Only for a search on one thread that does not call
   * {@link Semantics#expand}.
   */
  public void forgetLocals() {
    semantics.table.locals.clear();
    semantics.enabled.forgetLocals();
  }

  private Local recall(Local old) {
    return semantics.table.with(old, old.timers, old.extras);
  }

  /** Returns the move that stands for {@code old} since {@link #forgetLocals}. */
  public Move recall(Move old) {
    Outcome wanted =
        new Outcome(
            recall(old.next),
            semantics.table.events(old.sends),
            old.reports,
            old.interruptions,
            old.thrown);
    Local from = recall(old.from);
    Move first = semantics.step(from, old.event);
    for (Move move = first; move != null; move = move.sibling) {
      if (move.fault == old.fault && move.has(wanted)) {
        return move;
      }
    }
    throw ModelError.nondeterminism(
        semantics.describer().nondeterminism(old.event, List.of(wanted), outcomes(first)));
  }

  /**
   * Like {@link Semantics#step}, without the second run, for a caller who knows what must come out.
   */
  public Move expected(Local from, Event event) {
    Move first = from.known(event);
    return first != null ? first : learn(from, event, false);
  }

  /** Runs a step that is not in the table, puts it there, and returns its first move. */
  Move learn(Local from, Event event, boolean runsTwice) {
    StepPaths paths = handlers.checkedPaths(from, event, runsTwice);
    List<Outcome> outcomes = paths.outcomes();
    List<Route> routes = paths.routes();
    // The chain is built backwards, so that moves with no fault come first and counterexamples
    // prefer them.
    Move first = null;
    for (Move.Fault fate : LAST_FATE_FIRST) {
      if (fate != Move.Fault.NONE && !semantics.faults.canStrike(fate, event)) {
        continue;
      }
      for (int i = fate.loses() ? 0 : outcomes.size() - 1; i >= 0; i--) {
        Outcome outcome = fate.loses() ? Execution.quiet(from).outcome() : outcomes.get(i);
        first = move(from, event, outcome, fate, first);
        first.route = fate.loses() ? Route.ONLY : routes.get(i);
      }
    }
    return from.remember(requireNonNull(first));
  }

  /** Returns a move for one outcome. It is not put into the table. */
  public Move move(
      Local from, Event event, Outcome outcome, Move.Fault fault, @Nullable Move sibling) {
    boolean visible =
        event.kind == Event.Kind.START || semantics.properties.differ(from, outcome.next());
    Move.Cost cost = semantics.faults.costOf(event, fault, outcome.interruptions());
    return new Move(
        semantics.layout, semantics.table.wire, from, event, outcome, cost, visible, sibling);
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
        move.next,
        semantics.table.events(move.sends),
        move.reports,
        move.interruptions,
        move.thrown);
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
