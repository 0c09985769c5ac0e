package dev.testlab.internal.codec;

import dev.testlab.internal.hashing.Hashes;

/** How one kind of object is written, read and described. */
abstract class Shape {
  /** Whether it matters that two references lead to the same object. */
  enum Sharing {
    /** Immutable all the way down: it never does. */
    LEAF,
    /** Immutable itself: it does only if something inside is mutable. */
    VALUE,
    /** It always does. */
    MUTABLE
  }

  /** Unique, and the same in every JVM. */
  final String name;

  final long code;
  final Sharing sharing;

  /** Whether {@code hashCode} may differ between JVMs, and with it the order of a hash table. */
  final boolean hashesByIdentity;

  /**
   * Whether an encoder that reports first uses has met it. Threads may race, but write the same.
   */
  boolean isUsed;

  /** Whether merely using such an object may change it, as with a lock, a format or an adder. */
  boolean isMachinery;

  Shape(String name, Sharing sharing, boolean hashesByIdentity) {
    this.name = name;
    this.code = Hashes.of(name);
    this.sharing = sharing;
    this.hashesByIdentity = hashesByIdentity;
  }

  /** Returns the shape of this very object, where the class alone does not decide it. */
  Shape refine(Object value, Shapes shapes) {
    return this;
  }

  abstract void write(Object value, Encoder out);

  /** A mutable shape passes {@code slot} to {@link Decoder#bind} before it reads its contents. */
  abstract Object read(Decoder in, int slot);

  abstract Value describe(Object value, Describer describer);
}
