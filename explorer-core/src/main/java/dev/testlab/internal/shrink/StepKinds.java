package dev.testlab.internal.shrink;

import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.trace.Action;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Tells steps by what stays the same from seed to seed: the class of the node, what happens to it,
 * and the type of the message. Names of nodes and values in messages are left out.
 *
 * <p>Signatures are made of these words, and users store signatures: do not change them.
 */
public final class StepKinds {
  private final StepTable table;
  private final Narrator narrator;
  private final Map<Event, String> labels = new HashMap<>();

  public StepKinds(StepTable table) {
    this.table = table;
    this.narrator = new Narrator(table);
  }

  /** Returns the kinds of step that a run has. */
  public SortedSet<String> of(Counterexample run) {
    SortedSet<String> kinds = new TreeSet<>();
    run.starts().stream()
        .filter(start -> start.thrown != null)
        .forEach(start -> kinds.add(of(start)));
    run.steps().forEach(move -> kinds.add(of(move)));
    return kinds;
  }

  String of(Move move) {
    return (table.classNameOf(move.event.receiver)
                + " "
                + Action.of(move).word
                + " "
                + label(move.event))
            .strip()
        + (move.interrupted ? ", interrupted" : "")
        + (move.thrown == null ? "" : ", throws " + move.thrown.replaceAll(".*[.$]", ""));
  }

  boolean areAlike(Event one, Event other) {
    return one.kind == other.kind && label(one).equals(label(other));
  }

  private String label(Event event) {
    return labels.computeIfAbsent(event, narrator::labelOf);
  }
}
