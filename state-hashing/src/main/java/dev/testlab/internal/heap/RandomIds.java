package dev.testlab.internal.heap;

import dev.testlab.internal.hashing.Hashes;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the ids that stand for {@code UUID.randomUUID()}, in such a way that they can be told from
 * others.
 */
public final class RandomIds {
  private static final int TEXT_LENGTH = 36;
  private static final Pattern TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private RandomIds() {}

  /** Returns an id of version 4, in the variant of RFC 4122. */
  public static UUID of(long bits) {
    long high = (bits & ~0xF000L) | 0x4000L;
    return new UUID(high, (Hashes.of(high, 1) >>> 2) | Long.MIN_VALUE);
  }

  /**
   * Tells whether {@code value} is such an id, or its text. On a JVM its hash code could be any.
   */
  public static boolean isOne(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length() == TEXT_LENGTH
          && TEXT.matcher(text).matches()
          && isOne(UUID.fromString(text));
    }
    return value instanceof UUID id && id.equals(of(id.getMostSignificantBits()));
  }
}
