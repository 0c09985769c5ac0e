package dev.testlab.internal.space;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.table.Layout;
import java.util.Arrays;

/**
 * Gives a state 64 more bits of fingerprint, which owe nothing to the first 64. One thread uses an
 * instance at a time.
 */
public final class SecondHash {
  private final Semantics semantics;
  private final boolean isFifo;
  private final Packer content = new Packer();
  private final PartWriter writer;

  // By id; 0 until known.
  private long[] ofLocals = {};
  private long[] ofEvents = {};

  public SecondHash(Semantics semantics) {
    this.semantics = semantics;
    this.isFifo = semantics.definition.network().fifo();
    this.writer = new PartWriter(semantics, content);
  }

  /** Hot. */
  public long of(int[] states, int at) {
    Layout layout = semantics.layout;
    long sum = 0;
    for (int place = Layout.LOCALS; place < layout.counters; place++) {
      sum += ofLocal(states[at + place]);
    }
    for (int place = layout.counters; place < layout.messages; place++) {
      sum += Hashes.of(place, states[at + place]);
    }
    for (int place = layout.messages; place < states[at]; place++) {
      long message = ofEvent(states[at + place]);
      // FIFO queues are in an order of content, and other networks in the order of ids.
      sum += isFifo ? Hashes.of(message, place) : message;
    }
    return sum;
  }

  private long ofLocal(int id) {
    ofLocals = id < ofLocals.length ? ofLocals : Arrays.copyOf(ofLocals, 2 * id + 1);
    if (ofLocals[id] == 0) {
      writer.content(semantics.table.local(id));
      ofLocals[id] = digest(true);
    }
    return ofLocals[id];
  }

  private long ofEvent(int id) {
    ofEvents = id < ofEvents.length ? ofEvents : Arrays.copyOf(ofEvents, 2 * id + 1);
    if (ofEvents[id] == 0) {
      writer.event(semantics.table.event(id));
      ofEvents[id] = digest(false);
    }
    return ofEvents[id];
  }

  private long digest(boolean isLocal) {
    writer.forget();
    return Hashes.of(content.flag(isLocal).take());
  }
}
