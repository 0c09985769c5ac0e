package dev.testlab.internal.codec;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns object graphs into canonical bytes and back. One thread uses a codec at a time.
 *
 * <p>Two graphs get the same bytes when they have the same content, the same kinds of collection
 * and the same sharing of mutable objects. Every value is tagged and every sequence has a length,
 * so different content never gets the same bytes. Bytes name a class by a hash of its name: they
 * are the same in every run, and can be decoded wherever the same {@link Shapes} has met that
 * class.
 *
 * <p>What cannot be copied faithfully is refused with an {@link UnsupportedValueException}. Nothing
 * is ever left out.
 */
public final class Codec {
  private final Shapes shapes;
  private final Encoder encoder;
  private final Decoder decoder;

  public Codec(Shapes shapes) {
    this.shapes = shapes;
    this.encoder = new Encoder(shapes);
    this.decoder = new Decoder(shapes);
  }

  /**
   * Tells {@code onFirstUse} when it encodes a kind of object that no such codec of these shapes
   * has encoded before.
   */
  public Codec(Shapes shapes, Runnable onFirstUse) {
    this(shapes);
    encoder.onFirstUse = onFirstUse;
  }

  public byte[] encode(@Nullable Object value) {
    return encoder.encode(value, null, Encoder.Mode.EXACT);
  }

  /** Tells whether what was encoded last has nothing like a lock, a format or an adder in it. */
  public boolean wasPlainData() {
    return !encoder.hasMetMachinery;
  }

  /** Encodes some fields of an object. References back to the object stay references. */
  public byte[] encodeFields(Owned part) {
    return encoder.encode(null, part, Encoder.Mode.STATE);
  }

  /** Encodes for comparison only, as if linked sets and maps had no order. */
  public byte[] encodeIgnoringLinkedOrder(Owned part) {
    return encoder.encode(null, part, Encoder.Mode.IGNORING_LINKED_ORDER);
  }

  /** Encodes for comparison only: views of collections are accepted, and cannot be decoded. */
  public byte[] encodeWithViews(@Nullable Object value) {
    return encoder.encode(value, null, Encoder.Mode.WITH_VIEWS);
  }

  /** Builds a new copy. If {@code atoms} is given, each atom is replaced by what it returns. */
  public @Nullable Object decode(byte[] bytes, @Nullable UnaryOperator<Object> atoms) {
    Object value = decoder.decode(bytes, null, atoms);
    if (decoder.isInDoubt() && atoms == null) {
      requireSame(bytes, encode(value));
    }
    return value;
  }

  /** Builds a new copy of a value that never left its JVM, so that a literal in it is one again. */
  public @Nullable Object decodeWithLiterals(byte[] bytes) {
    decoder.interns = true;
    try {
      return decode(bytes, null);
    } finally {
      decoder.interns = false;
    }
  }

  /** The reverse of {@link #encodeFields}: overwrites those fields. */
  public void decodeFields(byte[] bytes, Owned part, @Nullable UnaryOperator<Object> atoms) {
    decoder.decode(bytes, part, atoms);
    if (decoder.isInDoubt() && atoms == null) {
      requireSame(bytes, encodeFields(part));
    }
  }

  /** Returns all of {@code value} as data. */
  Value describe(@Nullable Object value) {
    return describe(value, new Secrets(field -> false));
  }

  /** Returns {@code value} as data, for people and for files. */
  public Value describe(@Nullable Object value, Secrets secrets) {
    return new Describer(shapes, secrets).value(value);
  }

  /** Describes some fields of an object, by name, in their order. */
  public Map<String, Value> describeFields(Owned part, Secrets secrets) {
    return new Describer(shapes, secrets).fieldsOfRoot(part);
  }

  /** Returns the objects in some fields whose sharing matters, without those that are pinned. */
  public List<Object> mutablePartsOf(Owned part) {
    encodeFields(part);
    return encoder.objectsMet();
  }

  /**
   * Returns the objects in {@code value} whose sharing matters, in canonical order, if it can be
   * encoded.
   */
  public Optional<List<Object>> mutablePartsOf(@Nullable Object value) {
    try {
      encoder.encode(value, null, Encoder.Mode.PARTS);
      return Optional.of(encoder.objectsMet());
    } catch (UnsupportedValueException e) {
      return Optional.empty();
    }
  }

  private void requireSame(byte[] original, byte[] again) {
    if (!Arrays.equals(original, again)) {
      throw new UnsupportedValueException(
          "a value that changes when it is rebuilt: " + decoder.doubt());
    }
  }
}
