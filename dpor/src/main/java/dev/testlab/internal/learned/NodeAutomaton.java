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

  int size() {
    return steps.size();
  }

  /** Returns how many of the latest steps have yet to be swapped. */
  int backlog() {
    return unswapped.size();
  }

  void restoreBacklog(int count) {
    steps.stream().skip(steps.size() - count).forEach(unswapped::add);
  }

  /**
   * Takes the next step of the backlog, or returns false. If a then b is known, and the two
   * commute, it adds b then a. Nothing is added unless the whole piece is done, so it can be cut
   * and repeated.
   */
  boolean swapNext(Prober prober, Tuning tuning) {
    Move step = capped ? null : unswapped.peek();
    if (step == null) {
      unswapped.clear();
      return false;
    }
    List<Move> found = new ArrayList<>();
    for (Move before : vertex(step.from).in) {
      swap(before, step.event, prober, found);
    }
    for (Move move = step; move != null && move.fault == Move.Fault.NONE; move = move.sibling) {
      for (Move after : vertex(move.next).out) {
        swap(step, after.event, prober, found);
      }
    }
    unswapped.remove();
    found.forEach(this::add);
    capped = steps.size() - seen > tuning.swapSlack() + tuning.swapFactor() * seen;
    return true;
  }

  private static void swap(Move a, Event b, Prober prober, List<Move> found) {
    if (a.event == b || !prober.commute(a.from, a.event, b)) {
      return;
    }
    Move[] outcomes = requireNonNull(prober.outcomes(a.from, b));
    for (Move move : outcomes) {
      found.add(outcomes[0]);
      Move[] then = requireNonNull(prober.outcomes(move.next, a.event));
      if (then.length > 0) {
        found.add(then[0]);
      }
    }
  }
}
