package dev.testlab.internal.codec;

/** The first byte of every encoded value. */
final class Tags {
  static final byte NULL = 0;
  static final byte FALSE = 1;
  static final byte TRUE = 2;
  static final byte INT = 3;
  static final byte LONG = 4;
  static final byte STRING = 5;

  /** An object met before, by the order of meeting. */
  static final byte REFERENCE = 6;

  /** The eight-byte code of a {@link Shape}, then whatever that shape writes. */
  static final byte SHAPED = 7;

  private Tags() {}
}
