package dev.testlab.internal.table;

/**
 * An int that tells how a search first came to a state, and with it which moves out of that state
 * are sure to give duplicates.
 *
 * <p>Say move a led from p to s. Take a move b of s whose event has a lower id than a's and than
 * all that a sent, and which is at another node, or which like a only discards a message. Then b
 * was possible in p too, and the two commute: s·b is also q·a, where q = p·b is no deeper than s.
 * If q skips a in turn, it relies on a state no deeper and an event of a still higher id, which
 * cannot go on for ever. So s·b is reached at its true depth without taking b here. Every state is
 * still visited; and if b throws, it was reported at p.
 *
 * <p>Assumptions and liveness can tell q from s·b, unless no property sees a. So in a model that
 * has any, a move that a property sees gives no arrival.
 */
public final class Arrival {
  /** For an initial state, and for a caller that wants every move. */
  public static final int UNKNOWN = 0;

  private static final int NODE_BITS = 8;
  private static final int MAX_NODE = (1 << NODE_BITS) - 1;
  private static final int MAX_ID = Integer.MAX_VALUE >> (NODE_BITS + 1);

  private Arrival() {}

  static int by(Event event, int[] sends, boolean onlyDiscards) {
    int bound = Math.min(event.id(), MAX_ID);
    for (int sent : sends) {
      bound = Math.min(bound, sent);
    }
    return event.receiver > MAX_NODE
        ? UNKNOWN
        : (bound << NODE_BITS | event.receiver) << 1 | (onlyDiscards ? 1 : 0);
  }

  /**
   * Returns 0 if every move of {@code event}, at {@code node}, is sure to give a duplicate, or else
   * 1.
   */
  public static int mayGiveNews(int arrival, int event, int node) {
    int isAtOtherNode = -(node ^ ((arrival >> 1) & MAX_NODE));
    return ~((event - bound(arrival)) & isAtOtherNode) >>> 31;
  }

  /**
   * Returns 1 if a move that only discards {@code message} is sure to give a duplicate, or else 0.
   */
  public static int commutesAsDiscard(int arrival, int message) {
    return ((message - bound(arrival)) >>> 31) & arrival;
  }

  private static int bound(int arrival) {
    return arrival >> (NODE_BITS + 1);
  }
}
