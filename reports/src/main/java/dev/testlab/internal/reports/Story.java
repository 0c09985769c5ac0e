package dev.testlab.internal.reports;

import dev.testlab.internal.model.World;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A trace with what follows from it: which step sent each message, and what can have caused the
 * violation.
 */
final class Story {
  /** For a message that never leaves the network, or whose sending the trace does not show. */
  static final int NEVER = -1;

  /** One message on its way. Steps are indexes into {@link #rows}. */
  static final class Flight {
    final int sentAt;
    final String from;
    final TraceStep.Send send;
    int goneAt = NEVER;

    /** Whether some step took it, though the network may have kept it. */
    boolean hasArrived;

    Flight(int sentAt, String from, TraceStep.Send send) {
      this.sentAt = sentAt;
      this.from = from;
      this.send = send;
    }
  }

  final Trace trace;
  final Explanation explanation;

  /** The starts, and then the steps. */
  final List<TraceStep> rows;

  final int starts;

  /** The hidden ones that have a step; then the model's own, in the order of their first. */
  final List<String> nodes;

  final List<Flight> flights = new ArrayList<>();

  /** By row: the row that sent its message. */
  final int[] causes;

  Story(Trace trace, Explanation explanation) {
    this.trace = trace;
    this.explanation = explanation;
    this.rows = Stream.concat(trace.start().stream(), trace.steps().stream()).toList();
    this.starts = trace.start().size();
    this.nodes =
        Stream.concat(
                trace.steps().stream()
                    .flatMap(step -> Stream.of(step.cause().sender(), step.cause().actor()))
                    .filter(Objects::nonNull),
                trace.start().stream()
                    .map(start -> start.cause().node())
                    .filter(node -> !World.HIDDEN.contains(node)))
            .distinct()
            .sorted(Comparator.comparing(node -> !World.HIDDEN.contains(node)))
            .toList();
    this.causes = new int[rows.size()];
    Map<List<Object>, Deque<Flight>> pending = new HashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      causes[row] = receive(row, pending);
      String node = rows.get(row).cause().node();
      for (TraceStep.Send send : rows.get(row).effect().sends()) {
        Deque<Flight> equal =
            pending.computeIfAbsent(List.of(node, send), unused -> new ArrayDeque<>());
        if (!send.to().equals(World.HISTORY)
            && !(explanation.keepsMessages() && !equal.isEmpty())) {
          // The last one to be delivered stays, in case the network turns out to keep it.
          equal.removeIf(flight -> flight.goneAt != NEVER);
          equal.add(new Flight(row, node, send));
          flights.add(equal.getLast());
        }
      }
    }
  }

  /** Of equal messages the oldest goes first. */
  private int receive(int row, Map<List<Object>, Deque<Flight>> pending) {
    TraceStep.Cause cause = rows.get(row).cause();
    if (cause.sender() == null || cause.message() == null) {
      return NEVER;
    }
    Deque<Flight> equal =
        pending.getOrDefault(
            List.of(cause.sender(), new TraceStep.Send(cause.node(), cause.message())),
            new ArrayDeque<>());
    Flight flight = equal.peek();
    if (flight == null) {
      return NEVER;
    }
    flight.hasArrived = true;
    if (cause.action() != Action.DELIVER_AND_KEEP && !explanation.keepsMessages()) {
      flight.goneAt = row;
      if (equal.size() > 1) {
        equal.remove();
      }
    }
    return flight.sentAt;
  }

  /**
   * Returns the rows that happen before the last, or before the last step of a node that the
   * property reads.
   */
  BitSet causalPast() {
    BitSet past = new BitSet();
    Set<String> heard = new HashSet<>(explanation.watched());
    past.set(Math.max(0, rows.size() - 1));
    for (int row = rows.size() - 1; row >= 0; row--) {
      TraceStep step = rows.get(row);
      boolean reports =
          heard.contains(World.HISTORY)
              && step.effect().sends().stream().anyMatch(send -> send.to().equals(World.HISTORY));
      boolean repeats = trace.loop() != Trace.NO_LOOP && row >= starts + trace.loop();
      if (past.get(row)
          || reports
          || repeats
          || heard.contains(step.cause().node())
          || World.HIDDEN.contains(step.cause().node())) {
        past.set(row);
        heard.add(step.cause().node());
        past.set(causes[row] == NEVER ? row : causes[row]);
      }
    }
    return past;
  }

  /** Returns the number that people see: 0 for every start. */
  int numberOf(int row) {
    return Math.max(0, row - starts + 1);
  }
}
