package dev.testlab.fuzz;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Liveness by plain reachability, from every state in turn. */
final class NaiveLiveness<S> {
  /** {@code event} is null for a fault, and {@code target} for a step that throws. */
  record Edge<S>(Object event, S target) {}

  private final Map<S, List<Edge<S>>> edges;
  private final Predicate<S> isMet;
  private final Map<S, Set<S>> reachable = new HashMap<>();

  NaiveLiveness(Map<S, List<Edge<S>>> edges, Predicate<S> isMet) {
    this.edges = edges;
    this.isMet = isMet;
  }

  /** Tells whether some fair run from one of {@code triggers} never meets the property. */
  boolean isViolated(Collection<S> triggers, Set<S> ends, Predicate<S> staysUnmet) {
    Set<S> owing = new HashSet<>();
    triggers.stream()
        .filter(isMet.negate())
        .forEach(
            trigger ->
                owing.addAll(NaiveNode.concat(List.of(trigger), List.copyOf(from(trigger)))));
    return owing.stream()
        .anyMatch(state -> ends.contains(state) ? staysUnmet.test(state) : isOnAFairCycle(state));
  }

  private boolean isOnAFairCycle(S state) {
    List<S> cycle = from(state).stream().filter(other -> from(other).contains(state)).toList();
    return !cycle.isEmpty()
        && edges.get(state).stream()
            .map(Edge::event)
            .filter(Objects::nonNull)
            .allMatch(event -> cycle.stream().anyMatch(member -> isFairTo(event, member, cycle)));
  }

  /** In {@code member} the event is not possible, or can be taken without leaving the cycle. */
  private boolean isFairTo(Object event, S member, List<S> cycle) {
    List<Edge<S>> taking =
        edges.get(member).stream().filter(edge -> event.equals(edge.event())).toList();
    return taking.isEmpty()
        || taking.stream().anyMatch(edge -> edge.target() != null && cycle.contains(edge.target()));
  }

  /** Returns the states that one step or more lead to without the property being met. */
  private Set<S> from(S start) {
    return reachable.computeIfAbsent(
        start,
        unused -> {
          Set<S> met = new HashSet<>();
          Deque<S> frontier = new ArrayDeque<>(List.of(start));
          for (S state; (state = frontier.poll()) != null; ) {
            edges.get(state).stream()
                .map(Edge::target)
                .filter(target -> target != null && !isMet.test(target) && met.add(target))
                .forEach(frontier::add);
          }
          return met;
        });
  }
}
