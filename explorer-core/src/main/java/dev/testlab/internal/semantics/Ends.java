package dev.testlab.internal.semantics;

import dev.testlab.internal.model.PropertySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells where a run ends, and what a property says there. Each {@link Semantics} has its own. */
public final class Ends {
  private final Semantics semantics;
  private final StepTable table;
  private final boolean keepsAll;
  private final PastLimit pastLimit;

  Ends(Semantics semantics, StepTable table) {
    this.semantics = semantics;
    this.table = table;
    this.keepsAll = table.definition.network().keepsAll();
    this.pastLimit = new PastLimit(semantics, table);
  }

  /** Tells whether nothing is pending. Hot. */
  boolean isEnd(int[] states, int at) {
    int count = semantics.listEnabled(states, at);
    for (int i = 0; i < count; i++) {
      Event.Kind kind = table.event(semantics.enabledIds()[i]).kind;
      if (!kind.isFault() && kind != Event.Kind.MESSAGE) {
        return false;
      }
    }
    return !hasPendingMessage(states, at);
  }

  /**
   * Under {@code duplicating()} a message is pending only if it is owed, and delivering it with no
   * fault can change a node, or send a message of which that is so.
   */
  boolean hasPendingMessage(int[] states, int at) {
    int from = at + table.layout.messages;
    int to = at + states[at];
    if (!keepsAll) {
      return from < to;
    }
    List<Event> owed = new ArrayList<>();
    for (int place = from; place < to; place++) {
      if (table.wire.isOwed(states, from, to, states[place])) {
        addOnce(table.event(states[place]), owed);
      }
    }
    for (int i = 0; i < owed.size(); i++) {
      for (Move move = semantics.step(states, at, owed.get(i)); move != null; move = move.sibling) {
        if (move.hasFault()) {
          continue;
        } else if (move.next != move.from || move.unusual) {
          return true;
        }
        for (int sent : move.sends) {
          addOnce(table.event(sent), owed);
        }
      }
    }
    return false;
  }

  private static void addOnce(Event message, List<Event> messages) {
    if (!messages.contains(message)) {
      messages.add(message);
    }
  }

  /**
   * Tells whether an enabled event is bound to happen, as a fault is not, nor one more copy of a
   * message that has been delivered.
   */
  public boolean isOwed(int[] state, Event event) {
    return event.kind == Event.Kind.MESSAGE
        ? table.wire.isOwed(state, table.layout.messages, state[0], event.id())
        : !event.kind.isFault();
  }

  /** Tells whether two states differ at most in which messages are owed, and so step alike. */
  public boolean stepAlike(int[] state, int[] other) {
    int messages = table.layout.messages;
    if (!table.definition.tracksOwedMessages()) {
      return Arrays.equals(state, other);
    }
    return Arrays.equals(state, Layout.LOCALS, messages, other, Layout.LOCALS, messages)
        && Arrays.equals(distinctMessages(state), distinctMessages(other));
  }

  private int[] distinctMessages(int[] state) {
    return Arrays.stream(state, table.layout.messages, state[0]).distinct().toArray();
  }

  /** Tells whether some timer would fire in a state, if it were not for {@code limitTimers}. */
  public boolean isCut(int[] states, int at) {
    for (int node = 0; node < table.layout.nodes; node++) {
      if (!table.local(states[at + Layout.LOCALS + node]).extras.schedule.held().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns what a property, by index, says of a state. For an {@code atEnd} that must be an end,
   * and the answer is true if only {@code limitTimers} kept it from coming to hold.
   */
  public Truth truth(int property, int[] states, int at) {
    Truth truth = semantics.properties.truth(property, states, at);
    boolean isExcused =
        truth == Truth.FALSE
            && table.definition.properties().get(property).kind() == PropertySpec.Kind.AT_END
            && !isFinal(property, states, at);
    return isExcused ? Truth.TRUE : truth;
  }

  /**
   * Tells whether a property that is unmet at an end is known to stay so. If that cannot be
   * decided, the {@link Tally} says so, and the search must not pass.
   */
  public boolean isFinal(int property, int[] states, int at) {
    return !isCut(states, at)
        || pastLimit.staysUnmet(property, Arrays.copyOfRange(states, at, at + states[at]));
  }
}
