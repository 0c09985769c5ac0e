package dev.testlab.internal.codec;

import java.util.Arrays;
import java.util.Map;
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

  public byte[] encode(@Nullable Object value) {
    return encoder.encode(value, null, Encoder.Mode.EXACT);
  }

  /** Encodes some fields of {@code owner}. References back to the owner stay references. */
  public byte[] encodeFields(Object owner, Fields fields) {
    return encoder.encode(owner, fields, Encoder.Mode.EXACT);
  }

  /** Encodes for comparison only, as if linked sets and maps had no order. */
  public byte[] encodeIgnoringLinkedOrder(Object owner, Fields fields) {
    return encoder.encode(owner, fields, Encoder.Mode.IGNORING_LINKED_ORDER);
  }

  /** Encodes for comparison only: views of collections are accepted, and cannot be decoded. */
  public byte[] encodeWithViews(@Nullable Object value) {
    return encoder.encode(value, null, Encoder.Mode.WITH_VIEWS);
  }

  /** Builds a new copy. If {@code atoms} is given, each atom is replaced by what it returns. */
  public @Nullable Object decode(byte[] bytes, @Nullable UnaryOperator<Object> atoms) {
    Object value = decoder.decode(bytes, null, null, atoms);
    if (decoder.isInDoubt() && atoms == null) {
      requireSame(bytes, encode(value));
    }
    return value;
  }

  /** The reverse of {@link #encodeFields}: overwrites those fields of {@code owner}. */
  public void decodeFields(
      byte[] bytes, Object owner, Fields fields, @Nullable UnaryOperator<Object> atoms) {
    decoder.decode(bytes, owner, fields, atoms);
    if (decoder.isInDoubt() && atoms == null) {
      requireSame(bytes, encodeFields(owner, fields));
    }
  }

  /** Returns {@code value} as data, for people and for files. */
  public Value describe(@Nullable Object value) {
    return new Describer(shapes).value(value);
  }

  /** Describes some fields of {@code owner}, by name, in their order. */
  public Map<String, Value> describeFields(Object owner, Fields fields) {
    return new Describer(shapes).fieldsOfRoot(owner, fields);
  }

  /**
   * Tells whether {@code root} reaches a mutable object in the fields, as far as reflection can
   * see.
   */
  public boolean reachesInto(@Nullable Object root, Object owner, Fields fields) {
    return Reachability.reaches(root, encoder.mutablePartsOf(owner, fields), owner);
  }

  private void requireSame(byte[] original, byte[] again) {
    if (!Arrays.equals(original, again)) {
      throw new UnsupportedValueException(
          "a value that changes when it is rebuilt: " + decoder.doubt());
    }
  }
}
