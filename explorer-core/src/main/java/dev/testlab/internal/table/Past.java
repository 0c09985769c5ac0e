package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * All that an opaque node has been through since it last started: one handler, and the past before
 * it.
 */
public final class Past {
  public final @Nullable Past before;
  public final Event event;
  public final Extras extras;
  public final int[] picks;
  public final int length;

  /** Of what the handler sent and did, to tell whether a rebuilt node does the same. */
  public final long outputs;

  /** 128 bits of hash stand for the node's fields. */
  public final ByteBuffer identity;

  /** What this past leads to, for a kind of node whose states are immutable. */
  public volatile @Nullable Object state;

  public Past(@Nullable Past before, Event event, Extras extras, int[] picks, long outputs) {
    this.before = before;
    this.event = event;
    this.extras = extras;
    this.picks = picks;
    this.outputs = outputs;
    this.length = before == null ? 0 : before.length + 1;
    long step = Hashes.of(before == null ? 0 : event.hash, extras.hash());
    for (int pick : picks) {
      step = Hashes.of(step, pick);
    }
    long first = Hashes.of(before == null ? 1 : before.identity.getLong(0), step);
    long second = Hashes.of(step, before == null ? 2 : before.identity.getLong(Long.BYTES));
    this.identity =
        ByteBuffer.allocate(2 * Long.BYTES).putLong(0, first).putLong(Long.BYTES, second);
  }
}
