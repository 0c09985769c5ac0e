package dev.testlab.internal.learned;

import dev.testlab.internal.learned.NodeAutomaton.Vertex;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The automaton as it was when a round began, and all that follows from it. Threads share it. */
final class Facts {
  final Inbox inbox;
  final NodeFacts[] ofNode;
  private final @Nullable Vertex[] vertexByLocal;

  Facts(Semantics semantics, List<Move> starts, List<NodeAutomaton> automata, Plan plan) {
    inbox = new Inbox(semantics, starts, automata);
    ofNode = new NodeFacts[automata.size()];
    vertexByLocal = new Vertex[semantics.parts.localCount()];
    for (int node = 0; node < ofNode.length; node++) {
      ofNode[node] = new NodeFacts(node, automata.get(node), inbox, plan, semantics);
      for (Vertex vertex : automata.get(node).vertices) {
        vertexByLocal[vertex.local.id()] = vertex;
      }
    }
  }

  /** Returns the vertex of a node's local in a state, or null if the automaton does not have it. */
  @Nullable Vertex vertex(int[] states, int at, int node) {
    int local = states[at + Layout.LOCALS + node];
    return local < vertexByLocal.length ? vertexByLocal[local] : null;
  }

  boolean isStale(int[] states, int at, Event message, Prober prober) {
    Vertex vertex = vertex(states, at, message.receiver);
    return vertex != null
        && inbox.bit(message.id()) >= 0
        && ofNode[message.receiver].isStale(vertex, message, prober);
  }
}
