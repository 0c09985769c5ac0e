package dev.testlab.internal.search;

import java.util.concurrent.atomic.AtomicLong;

/**
 * How a walk divides its memory. What does not fit goes to disk; a quarter is left for the step
 * table and buffers.
 */
final class Quota {
  /** The bytes of the chunks that wait in memory. */
  final AtomicLong queued = new AtomicLong();

  private volatile long bytes;

  Quota(long bytes) {
    this.bytes = bytes;
  }

  long keyBytes() {
    return bytes / 8 * 5;
  }

  long parentLogBytes() {
    return bytes / 32;
  }

  boolean hasRoomForAChunk() {
    return queued.get() < bytes / 8 - parentLogBytes();
  }

  /** For when others need more of the heap than was left to them. */
  void lowerTo(long fewer) {
    bytes = Math.min(bytes, fewer);
  }
}
