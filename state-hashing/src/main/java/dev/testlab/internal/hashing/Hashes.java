package dev.testlab.internal.hashing;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** 64-bit hashes of content. They are the same in every thread, run and machine. */
public final class Hashes {
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  private Hashes() {}

  public static long of(byte[] bytes) {
    return HASHER.hashBytesToLong(bytes);
  }

  public static long of(String text) {
    return HASHER.hashCharsToLong(text);
  }

  /** Hashes an ordered pair. */
  public static long of(long first, long second) {
    return HASHER.hashLongLongToLong(first, second);
  }
}
