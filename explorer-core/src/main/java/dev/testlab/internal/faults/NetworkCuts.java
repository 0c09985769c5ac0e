package dev.testlab.internal.faults;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.World;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.StepTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Every way in which a model's network can be partitioned. A partition's event has its number. */
public final class NetworkCuts implements SharedFault {
  private final Definition definition;
  private final StepTable table;

  /** Each way to form one. */
  final List<Event> forming = new ArrayList<>();

  private final List<Event> healing = new ArrayList<>();

  /** By partition: the nodes on the sending side, as a bit for each place in the model's list. */
  private final List<Integer> sides = new ArrayList<>();

  private final BitSet oneWay = new BitSet();

  /** By node: its bit, or 0 if no partition touches it. */
  private final int[] bits;

  NetworkCuts(Definition definition, StepTable table, Codec codec) {
    this.definition = definition;
    this.table = table;
    World world = definition.world();
    bits = new int[definition.nodes().size()];
    for (int i = 0; i < world.partitioned.size(); i++) {
      bits[world.partitioned.get(i)] = 1 << i;
    }
    int all = (1 << world.partitioned.size()) - 1;
    for (int side = 1; side < all && world.networkNode != World.ABSENT; side++) {
      if ((side & 1) == 1) {
        add(codec, side, names(side) + " | " + names(all & ~side));
      }
      if (world.oneWayToo) {
        oneWay.set(sides.size());
        add(codec, side, names(side) + " ↛ " + names(all & ~side));
      }
    }
  }

  private String names(int side) {
    return IntStream.range(0, bits.length)
        .filter(node -> (bits[node] & side) != 0)
        .mapToObj(definition::nameOf)
        .sorted()
        .collect(joining(", "));
  }

  private void add(Codec codec, int side, String name) {
    int network = definition.world().networkNode;
    forming.add(
        table.event(Event.Kind.PARTITION, network, network, codec.encode(name), sides.size()));
    healing.add(table.event(Event.Kind.HEAL, network, network, codec.encode(name), sides.size()));
    sides.add(side);
  }

  @Override
  public Layout.Counter counter() {
    return new Layout.Counter("partitions", "partitions", definition.world().partitions);
  }

  @Override
  public int unitsSpent(Action action, int node, int interruptions) {
    return action == Action.PARTITION ? 1 : 0;
  }

  @Override
  public Move.Fault fateOf(Event message) {
    return canCut(message) ? Move.Fault.CUT : Move.Fault.NONE;
  }

  /** Returns the network's own local after a partition has formed or healed. */
  public Local after(Local network, Event event) {
    Event[] timers =
        event.kind == Event.Kind.HEAL ? Event.NONE : new Event[] {healing.get((int) event.number)};
    return table.with(network, timers, Extras.NONE);
  }

  boolean canCut(Event message) {
    return message.kind == Event.Kind.MESSAGE
        && bits[message.sender] != 0
        && bits[message.receiver] != 0
        && message.sender != message.receiver;
  }

  /** The network's own local has the healing of the partition in force as its one timer. */
  boolean isCut(Local network, Event message) {
    if (network.timers.length == 0) {
      return false;
    }
    int partition = (int) network.timers[0].number;
    boolean fromSide = (sides.get(partition) & bits[message.sender]) != 0;
    boolean toSide = (sides.get(partition) & bits[message.receiver]) != 0;
    return fromSide != toSide && (fromSide || !oneWay.get(partition));
  }
}
