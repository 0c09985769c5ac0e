package dev.testlab.internal.node;

import dev.testlab.Address;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;

/**
 * Gives locals and events to other nodes, and renames the addresses inside them. Not for threads to
 * share.
 */
public final class Renamer {
  private final Nodes nodes;
  private final Codec codec;

  public Renamer(Nodes nodes) {
    this.nodes = nodes;
    this.codec = new Codec(nodes.shapes);
  }

  public boolean haveOneClass(int node, int other) {
    return nodes.classes[node].type == nodes.classes[other].type;
  }

  /**
   * Node n becomes {@code permutation[n]}, which must be of the same class. Constants are the new
   * node's own.
   */
  public Local rename(Local local, int[] permutation) {
    int node = permutation[local.node];
    if (local.isUnborn()) {
      return nodes.table.unborn(node);
    }
    NodeClass nodeClass = nodes.classes[node];
    byte[] fields =
        nodeClass.encode(nodeClass.decode(local.fields, codec, renaming(permutation)), codec);
    Event[] timers = new Event[local.timers.length];
    for (int i = 0; i < timers.length; i++) {
      timers[i] = rename(local.timers[i], permutation);
    }
    Arrays.sort(timers, Event.BY_CONTENT);
    return nodes.table.local(
        node, fields, timers, local.extras.renamed(value -> rename(value, permutation)), null);
  }

  public Event rename(Event event, int[] permutation) {
    byte[] value =
        event.value.length == 0
            ? event.value
            : codec.encode(codec.decode(event.value, renaming(permutation)));
    return nodes.table.event(
        event.kind, permutation[event.sender], permutation[event.receiver], value, event.number);
  }

  /** Returns the local's own node, and every node whose address it holds. */
  public BitSet nodesIn(Local local) {
    BitSet named = new BitSet();
    named.set(local.node);
    if (!local.isUnborn()) {
      nodes.classes[local.node].decode(local.fields, codec, collecting(named));
    }
    for (Event timer : local.timers) {
      named.or(nodesIn(timer));
    }
    var unused =
        local.extras.renamed(
            value -> {
              named.or(nodesIn(value));
              return value;
            });
    return named;
  }

  public BitSet nodesIn(Event event) {
    BitSet named = new BitSet();
    named.set(event.sender);
    named.set(event.receiver);
    if (event.value.length > 0) {
      codec.decode(event.value, collecting(named));
    }
    return named;
  }

  private UnaryOperator<Object> renaming(int[] permutation) {
    return atom ->
        nodeAt(atom) < 0 ? atom : nodes.definition.nodes().get(permutation[nodeAt(atom)]).address();
  }

  private UnaryOperator<Object> collecting(BitSet named) {
    return atom -> {
      if (nodeAt(atom) >= 0) {
        named.set(nodeAt(atom));
      }
      return atom;
    };
  }

  private int nodeAt(Object atom) {
    return atom instanceof Address<?> address ? nodes.definition.indexOf(address.name()) : -1;
  }
}
