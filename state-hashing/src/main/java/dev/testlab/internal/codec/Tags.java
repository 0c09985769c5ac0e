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

  /** The eight-byte name of one of the {@link SharedObjects}. */
  static final byte SHARED = 8;

  // The rest occur only where the identity of values is state.

  /** A string that is interned, as a literal is. */
  static final byte LITERAL = 9;

  /** A value, which gets a number once it has been written. */
  static final byte NUMBERED = 10;

  /** Such a value, met before. */
  static final byte SAME_VALUE = 11;

  private Tags() {}
}
