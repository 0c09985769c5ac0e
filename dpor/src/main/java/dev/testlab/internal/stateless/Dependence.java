package dev.testlab.internal.stateless;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.World;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lists the turns of a state, each with the resources that order it: its node, each fault budget
 * that it spends, and each property of several nodes that sees it. Past 64, resources share bits,
 * which only orders more.
 */
final class Dependence {
  private static final long EVERYTHING = -1;

  /** Messages take the highest bits, away from those of nodes. */
  private static final int MESSAGE_BITS = 47;

  private final Semantics semantics;
  private final Layout layout;
  private final boolean ordersAll;
  private final boolean hasAtEnd;
  private final boolean tracksOwed;
  private final int[] sharedProperties;
  private final int[] assumptions;

  /** A bound on depth needs {@code ordersAll}: within it, every step competes with every other. */
  Dependence(Semantics semantics, boolean ordersAll) {
    this.semantics = semantics;
    this.layout = semantics.layout;
    this.ordersAll = ordersAll;
    this.assumptions = semantics.definition.propertiesOf(kind -> kind == PropertySpec.Kind.ASSUME);
    List<PropertySpec> properties = semantics.definition.properties();
    this.hasAtEnd = semantics.definition.has(PropertySpec.Kind.AT_END);
    this.tracksOwed = semantics.definition.tracksOwedMessages();
    this.sharedProperties =
        IntStream.range(0, properties.size())
            .filter(
                property ->
                    properties.get(property).kind() != PropertySpec.Kind.AT_END
                        && !semantics.properties.readsOneNode(property))
            .toArray();
  }

  /** A node of {@code halted} has thrown, and takes no more turns. */
  List<Turn> turns(int[] state, BitSet halted) {
    int count = semantics.enabled.list(state, 0);
    List<Turn> turns = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Event event = semantics.parts.event(semantics.enabled.ids()[i]);
      int ordinal = 0;
      for (Move move = halted.get(event.receiver) ? null : semantics.step(state, 0, event);
          move != null;
          move = move.sibling, ordinal++) {
        if (semantics.canAfford(state, 0, move) && !isStutter(state, move)) {
          turns.add(new Turn(event, ordinal, resources(state, move)));
        }
      }
    }
    return turns;
  }

  private boolean isStutter(int[] state, Move move) {
    boolean onlyRearms =
        move.event.kind == Event.Kind.TIMER
            && move.next == move.from
            && move.sends.length == 0
            && move.faults() == 0
            && move.thrown == null
            && move.reports.isEmpty();
    return onlyRearms || semantics.changesNothing(state, 0, move);
  }

  private long resources(int[] state, Move move) {

    World world = semantics.definition.world();
    // A run may end before a move that it could still have, and atEnd must see it there.
    if (ordersAll
        || (hasAtEnd && canFollowAnEnd(state, move))
        || move.from.node == world.networkNode
        || isSeenByAnAssumption(move)) {
      return EVERYTHING;
    }
    long resources = 1L << (Layout.LOCALS + move.from.node);
    if (!move.reports.isEmpty()) {
      resources |= 1L << (Layout.LOCALS + world.historyNode);
    }
    for (int counter : move.spends) {
      resources |= 1L << counter;
    }
    for (int property : sharedProperties) {
      resources |=
          move.visible && semantics.properties.sees(property, move.from, move.next)
              ? 1L << (layout.messages + property)
              : 0;
    }
    return resources | (tracksOwed ? messagesOf(move) : 0);
  }

  /** Such a move may cut the run, and so keep any other from happening. */
  private boolean isSeenByAnAssumption(Move move) {
    for (int property : assumptions) {
      if (move.visible && semantics.properties.sees(property, move.from, move.next)) {
        return true;
      }
    }
    return false;
  }

  private boolean canFollowAnEnd(int[] state, Move move) {
    return move.interrupted
        || !semantics.ends.isOwed(state, move.event)
        || (tracksOwed && move.hasFault());
  }

  /** Whether a message is owed depends on the order of its sends and deliveries. */
  private long messagesOf(Move move) {
    long resources = move.event.kind == Event.Kind.MESSAGE ? resourceOf(move.event) : 0;
    for (int sent : move.sends) {
      resources |= resourceOf(semantics.parts.event(sent));
    }
    return resources;
  }

  /** By content, so that the count of executions does not depend on ids. */
  private static long resourceOf(Event message) {
    return Long.MIN_VALUE >>> Math.floorMod(message.hash, MESSAGE_BITS);
  }
}
