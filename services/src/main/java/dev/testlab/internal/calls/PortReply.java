package dev.testlab.internal.calls;

import org.jspecify.annotations.Nullable;

/**
 * What a dependency returned or threw, encoded.
 *
 * @param bytes null if the call has timed out
 */
@SuppressWarnings("ArrayRecordComponent")
public record PortReply(byte @Nullable [] bytes, boolean isThrown) {
  public static final PortReply TIMED_OUT = new PortReply(null, true);
}
