package dev.testlab.internal.semantics;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.model.World;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Every way in which a model's network can be partitioned. A partition's event has its number. */
final class Cuts {
  /** Each way to form one. */
  final List<Event> forming = new ArrayList<>();

  private final List<Event> healing = new ArrayList<>();

  /** By partition: the nodes on the sending side, as a bit for each place in the model's list. */
  private final List<Integer> sides = new ArrayList<>();

  private final BitSet oneWay = new BitSet();

  /** By node: its bit, or 0 if no partition touches it. */
  private final int[] bits;

  Cuts(StepTable table, Codec codec) {
    World world = table.definition.world();
    bits = new int[table.layout.nodes];
    for (int i = 0; i < world.partitioned.size(); i++) {
      bits[world.partitioned.get(i)] = 1 << i;
    }
    int all = (1 << world.partitioned.size()) - 1;
    for (int side = 1; side < all && world.networkNode != World.ABSENT; side++) {
      if ((side & 1) == 1) {
        add(table, codec, side, names(table, side) + " | " + names(table, all & ~side));
      }
      if (world.oneWayToo) {
        oneWay.set(sides.size());
        add(table, codec, side, names(table, side) + " ↛ " + names(table, all & ~side));
      }
    }
  }

  private String names(StepTable table, int side) {
    return IntStream.range(0, bits.length)
        .filter(node -> (bits[node] & side) != 0)
        .mapToObj(table::nameOf)
        .sorted()
        .collect(joining(", "));
  }

  private void add(StepTable table, Codec codec, int side, String name) {
    int network = table.definition.world().networkNode;
    forming.add(
        table.event(Event.Kind.PARTITION, network, network, codec.encode(name), sides.size()));
    healing.add(table.event(Event.Kind.HEAL, network, network, codec.encode(name), sides.size()));
    sides.add(side);
  }

  Event healing(Event partition) {
    return healing.get((int) partition.number);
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
