package dev.testlab.internal.liveness;

import dev.testlab.internal.hashing.VectorMap;
import dev.testlab.internal.space.Semantics;
import java.util.HashMap;
import java.util.Map;

/**
 * The states that one walk has found to lead to no fair cycle, so that it need not look again. It
 * forgets them when they are many more than one look has needed. Threads share it.
 */
final class ClearedStates {
  private static final int MIN_KEPT = 1 << 18;

  /** Once one graph has outgrown its room the walk will be repeated, and only looks nearby. */
  private static final int NEARBY = 32;

  /** The most states of one graph. */
  final long maxRoom;

  /** Whether some graph was cut short, so that the walk may have missed a cycle. */
  volatile boolean isPartial;

  /** By property. */
  private final Map<Integer, VectorMap> states = new HashMap<>();

  private long maxKept = MIN_KEPT;

  ClearedStates(long maxRoom) {
    this.maxRoom = maxRoom;
  }

  long room() {
    return isPartial ? Math.min(NEARBY, maxRoom) : maxRoom;
  }

  boolean has(int property, int[] state, Semantics semantics) {
    long fingerprint = semantics.fingerprint(state, 0);
    synchronized (this) {
      VectorMap known = states.get(property);
      return known != null && known.get(fingerprint, state, state.length) != VectorMap.ABSENT;
    }
  }

  synchronized void add(int property, StateGraph graph) {
    if (graph.isPartial()) {
      isPartial = true;
    }
    maxKept = Math.max(maxKept, 4L * graph.size());
    VectorMap known = states.get(property);
    if (known == null || known.size() > maxKept) {
      known = new VectorMap();
      states.put(property, known);
    }
    for (int number = 0; number < graph.size(); number++) {
      int[] state = graph.state(number);
      long fingerprint = graph.semantics.fingerprint(state, 0);
      if (known.get(fingerprint, state, state.length) == VectorMap.ABSENT) {
        known.put(fingerprint, state, state.length, 0);
      }
    }
  }
}
