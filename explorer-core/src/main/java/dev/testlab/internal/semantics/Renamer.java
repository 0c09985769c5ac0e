package dev.testlab.internal.semantics;

import dev.testlab.Address;
import dev.testlab.internal.codec.Codec;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;

/**
 * Gives locals and events to other nodes, and renames the addresses inside them. Not for threads to
 * share.
 */
public final class Renamer {
  private final StepTable table;
  private final Codec codec;

  public Renamer(StepTable table) {
    this.table = table;
    this.codec = new Codec(table.shapes);
  }

  public boolean haveOneClass(int node, int other) {
    return table.nodeClasses[node].type == table.nodeClasses[other].type;
  }

  /**
   * Node n becomes {@code permutation[n]}, which must be of the same class. Constants are the new
   * node's own.
   */
  public Local rename(Local local, int[] permutation) {
    int node = permutation[local.node];
    if (local == table.unborn(local.node)) {
      return table.unborn(node);
    }
    NodeClass nodeClass = table.nodeClasses[node];
    byte[] fields =
        nodeClass.encode(nodeClass.decode(local.fields, codec, renaming(permutation)), codec);
    Event[] timers = new Event[local.timers.length];
    for (int i = 0; i < timers.length; i++) {
      timers[i] = rename(local.timers[i], permutation);
    }
    Arrays.sort(timers, Event.BY_CONTENT);
    return table.local(
        node, fields, timers, local.extras.renamed(value -> rename(value, permutation)), null);
  }

  public Event rename(Event event, int[] permutation) {
    byte[] value =
        event.value.length == 0
            ? event.value
            : codec.encode(codec.decode(event.value, renaming(permutation)));
    return table.event(
        event.kind, permutation[event.sender], permutation[event.receiver], value, event.number);
  }

  /** Returns the local's own node, and every node whose address it holds. */
  public BitSet nodesIn(Local local) {
    BitSet nodes = new BitSet();
    nodes.set(local.node);
    if (local != table.unborn(local.node)) {
      table.nodeClasses[local.node].decode(local.fields, codec, collecting(nodes));
    }
    for (Event timer : local.timers) {
      nodes.or(nodesIn(timer));
    }
    var unused =
        local.extras.renamed(
            value -> {
              nodes.or(nodesIn(value));
              return value;
            });
    return nodes;
  }

  public BitSet nodesIn(Event event) {
    BitSet nodes = new BitSet();
    nodes.set(event.sender);
    nodes.set(event.receiver);
    if (event.value.length > 0) {
      codec.decode(event.value, collecting(nodes));
    }
    return nodes;
  }

  private UnaryOperator<Object> renaming(int[] permutation) {
    return atom ->
        nodeAt(atom) < 0 ? atom : table.definition.nodes().get(permutation[nodeAt(atom)]).address();
  }

  private UnaryOperator<Object> collecting(BitSet nodes) {
    return atom -> {
      if (nodeAt(atom) >= 0) {
        nodes.set(nodeAt(atom));
      }
      return atom;
    };
  }

  private int nodeAt(Object atom) {
    return atom instanceof Address<?> address ? table.indexOf(address) : -1;
  }
}
