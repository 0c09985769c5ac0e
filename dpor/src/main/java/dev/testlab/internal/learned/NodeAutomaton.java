package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * The steps of one node that are known not to be idle, closed under swaps. It changes only between
 * rounds.
 */
final class NodeAutomaton {
  /** A local of the automaton, with the first move of each step that leaves or enters it. */
  static final class Vertex {
    final int number;
    final Local local;
    final List<Move> out = new ArrayList<>(2);
    final List<Move> in = new ArrayList<>(2);

    Vertex(int number, Local local) {
      this.number = number;
      this.local = local;
    }
  }

  final List<Vertex> vertices = new ArrayList<>();
  private final Map<Local, Vertex> byLocal = new HashMap<>();
  private final Set<Move> steps = new LinkedHashSet<>();
  private final Queue<Move> unswapped = new ArrayDeque<>();
  private long seen;
  private boolean capped;

  /**
   * Tells whether the closure outgrew its cap, as a cyclic counter makes it. Nothing commutes here
   * then.
   */
  boolean isCapped() {
    return capped;
  }

  Vertex vertex(Local local) {
    Vertex vertex = byLocal.get(local);
    if (vertex == null) {
      vertex = new Vertex(vertices.size(), local);
      byLocal.put(local, vertex);
      vertices.add(vertex);
    }
    return vertex;
  }

  /** Returns the vertex of a local that the automaton has. */
  Vertex known(Local local) {
    return requireNonNull(byLocal.get(local));
  }

  boolean has(Move first) {
    return steps.contains(first);
  }

  /** Adds a step that a search found enabled. */
  void learn(Move first) {
    seen++;
    add(first);
  }

  private void add(Move first) {
    if (!steps.add(first)) {
      return;
    }
    vertex(first.from).out.add(first);
    for (Move move = first; move != null && move.fault == Move.Fault.NONE; move = move.sibling) {
      List<Move> in = vertex(move.next).in;
      if (in.isEmpty() || in.get(in.size() - 1) != first) {
        in.add(first);
      }
    }
    unswapped.add(first);
  }

  void save(PartWriter parts) {
    parts.out.number(seen).flag(capped).each(steps, first -> parts.step(first.from, first.event));
  }

  void restore(PartReader parts) {
    seen = parts.in.number();
    capped = parts.in.flag();
    parts.in.times(() -> add(parts.step()));
    unswapped.clear();
  }

  /** If a then b is known, and the two commute, adds b then a. */
  void closeUnderSwaps(Prober prober, Tuning tuning) {
    for (Move step; !capped && (step = unswapped.poll()) != null; ) {
      List<Move> before = vertex(step.from).in;
      for (int i = 0; i < before.size(); i++) {
        swap(before.get(i), step.event, prober);
      }
      for (Move move = step; move != null && move.fault == Move.Fault.NONE; move = move.sibling) {
        List<Move> after = vertex(move.next).out;
        for (int i = 0, known = after.size(); i < known; i++) {
          swap(step, after.get(i).event, prober);
        }
      }
      capped = steps.size() - seen > tuning.swapSlack() + tuning.swapFactor() * seen;
    }
    unswapped.clear();
  }

  private void swap(Move a, Event b, Prober prober) {
    if (a.event == b || !prober.commute(a.from, a.event, b)) {
      return;
    }
    Move[] outcomes = requireNonNull(prober.outcomes(a.from, b));
    for (Move move : outcomes) {
      add(outcomes[0]);
      Move[] then = requireNonNull(prober.outcomes(move.next, a.event));
      if (then.length > 0) {
        add(then[0]);
      }
    }
  }
}
