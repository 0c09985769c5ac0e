package dev.testlab.internal.shrink;

import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Tells steps by what stays the same from seed to seed: the class of the node, what happens to it,
 * and the type of the message. Names of nodes and values in messages are left out.
 *
 * <p>Signatures are made of these words, and users store signatures: do not change them.
 */
public final class StepKinds {
  /** In the kind of a step that throws. */
  public static final String THROWS = ", throws ";

  private final Semantics semantics;
  private final StepDescriber describer;
  private final Map<Event, String> labels = new HashMap<>();

  public StepKinds(Semantics semantics) {
    this.semantics = semantics;
    this.describer = semantics.describer();
  }

  /** Returns the kinds of step that a run has. */
  public SortedSet<String> of(Counterexample run) {
    SortedSet<String> kinds = new TreeSet<>();
    run.starts().stream()
        .filter(start -> start.thrown != null)
        .forEach(start -> kinds.addAll(of(start)));
    run.steps().forEach(move -> kinds.addAll(of(move)));
    // The same bug has no such step when it is found without virtual time.
    kinds.remove(Action.WAIT.word);
    return kinds;
  }

  /**
   * A step that a restart or crash interrupts is of two kinds, as it would be if that came right
   * after it.
   */
  public List<String> of(Move move) {
    String node = semantics.nodes.classNameOf(move.event.receiver);
    String kind =
        kindOf(move.event, Action.of(move))
            + (move.thrown == null ? "" : THROWS + move.thrown.replaceAll(".*[.$]", ""));
    String fault =
        semantics.faults.restart(move.event.receiver).kind.name().toLowerCase(Locale.ROOT);
    return move.interrupted ? List.of(kind, (node + " " + fault).strip()) : List.of(kind);
  }

  /**
   * Returns the kinds that shrinking a run may leave it with: its own, and a delivery for one with
   * a fault.
   */
  Set<String> withinReachOf(Counterexample run) {
    Set<String> kinds = new HashSet<>(of(run));
    kinds.add(Action.WAIT.word);
    for (Move move : run.steps()) {
      kinds.add(kindOf(move.event, Action.of(move.event.kind, Move.Fault.NONE)));
    }
    return kinds;
  }

  private String kindOf(Event event, Action action) {
    return (semantics.nodes.classNameOf(event.receiver) + " " + action.word + " " + label(event))
        .strip();
  }

  boolean areAlike(Event one, Event other) {
    return one.kind == other.kind && label(one).equals(label(other));
  }

  private String label(Event event) {
    return labels.computeIfAbsent(event, describer::labelOf);
  }
}
