package dev.testlab.internal.codec;

import dev.testlab.internal.packing.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote, and numbers objects exactly as it did. */
final class Decoder {
  private static final int CACHED_SHAPES = 64;

  /** Whether each string is to be the very literal that it equals. */
  boolean interns;

  private final Shapes shapes;
  private final @Nullable Shape[] recentShapes = new Shape[CACHED_SHAPES];
  private final List<@Nullable Object> objects = new ArrayList<>();
  private final List<Runnable> postponed = new ArrayList<>();
  private final Unpacker in = new Unpacker();
  private int identitiesMet;
  private int referencesMet;
  private String doubt = "";
  private @Nullable UnaryOperator<Object> substitution;

  Decoder(Shapes shapes) {
    this.shapes = shapes;
  }

  @Nullable Object decode(
      byte[] source, @Nullable Owned fields, @Nullable UnaryOperator<Object> atoms) {
    in.reset(source);
    doubt = "";
    substitution = atoms;
    objects.clear();
    postponed.clear();
    Object root = null;
    if (fields == null) {
      root = value();
    } else {
      objects.add(fields.owner());
      for (int i = 0; i < fields.pinned().size(); i++) {
        objects.add(fields.pinned().get(i));
      }
      fields.fields().read(fields.owner(), this);
    }
    for (int i = 0; i < postponed.size(); i++) {
      postponed.get(i).run();
    }
    return root;
  }

  @Nullable Object value() {
    return switch (in.raw()) {
      case Tags.NULL -> null;
      case Tags.FALSE -> false;
      case Tags.TRUE -> true;
      case Tags.INT -> Integer.valueOf((int) in.signed());
      case Tags.LONG -> Long.valueOf(in.signed());
      case Tags.STRING -> interns ? text().intern() : text();
      case Tags.LITERAL -> text().intern();
      case Tags.SHARED -> shapes.shared.named(fixed());
      case Tags.NUMBERED -> numbered();
      case Tags.SAME_VALUE -> numberedBefore();
      case Tags.REFERENCE -> reference();
      default -> object();
    };
  }

  private @Nullable Object numbered() {
    Object value = value();
    objects.add(value);
    identitiesMet++;
    return value;
  }

  /** Unlike a value, such an object may still be being read. */
  private Object reference() {
    referencesMet++;
    return numberedBefore();
  }

  private Object numberedBefore() {
    identitiesMet++;
    int index = count();
    if (index >= objects.size()) {
      throw new UnsupportedValueException("a reference into a @Constant that another node lacks");
    }
    Object object = objects.get(index);
    if (object == null) {
      throw new UnsupportedValueException(
          "a cycle through an adapter or a comparator, which cannot be rebuilt; break the cycle");
    }
    return object;
  }

  private Object object() {
    Shape shape = shape(fixed());
    if (shape.sharing == Shape.Sharing.MUTABLE) {
      identitiesMet++;
      objects.add(null);
      return shape.read(this, objects.size() - 1);
    }
    int before = identitiesMet;
    Object value = shape.read(this, -1);
    if (identitiesMet != before) {
      objects.add(value);
    }
    return value;
  }

  private Shape shape(long code) {
    int index = (int) code & (CACHED_SHAPES - 1);
    Shape shape = recentShapes[index];
    if (shape == null || shape.code != code) {
      shape = shapes.ofCode(code);
      recentShapes[index] = shape;
    }
    return shape;
  }

  /** Makes {@code object} the target of references to {@code slot}. */
  <T> T bind(int slot, T object) {
    if (slot >= 0) {
      objects.set(slot, object);
    }
    return object;
  }

  /** Returns what stands for {@code atom} in this decoding. */
  Object substitute(Object atom) {
    return substitution == null ? atom : substitution.apply(atom);
  }

  /**
   * Reads {@code size} entries, and hands each to {@code put} when its key can be hashed and
   * compared.
   */
  void entries(
      int size,
      boolean withValues,
      boolean mustWait,
      BiConsumer<@Nullable Object, @Nullable Object> put) {
    boolean waiting = mustWait;
    for (int i = 0; i < size; i++) {
      int before = referencesMet;
      Object key = value();
      // A key that refers back may lead to an object whose fields are not read yet.
      waiting |= referencesMet != before;
      Object value = withValues ? value() : null;
      if (waiting) {
        postponed.add(() -> put.accept(key, value));
        doubt("a key of a set or map leads back to an object that holds it; break that cycle");
      } else {
        put.accept(key, value);
      }
    }
  }

  /**
   * Asks for the result to be encoded again and compared, and says what a difference would mean.
   */
  void doubt(String cause) {
    doubt = cause;
  }

  String doubt() {
    return doubt;
  }

  boolean isInDoubt() {
    return !doubt.isEmpty();
  }

  /** Runs {@code action} once the entries that had to wait so far have been put. */
  void postpone(Runnable action) {
    postponed.add(action);
  }

  int postponedCount() {
    return postponed.size();
  }

  int referencesMet() {
    return referencesMet;
  }

  byte[] raw(int length) {
    return in.raw(length);
  }

  boolean flag() {
    return in.raw() == Tags.TRUE;
  }

  long fixed() {
    return in.fixed();
  }

  int count() {
    return in.count();
  }

  String text() {
    return in.text();
  }
}
