package dev.testlab.internal.codec;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Map;

/**
 * A weak or soft reference to something that the state also holds strongly. Any other could be
 * cleared at any moment, which no search would try, so it is refused.
 */
final class ReferenceShape extends Shape {
  private static final Object NO_QUEUE =
      Internals.get(new WeakReference<>(null), "queue", Object.class);

  private final Class<?> type;

  ReferenceShape(Class<?> type) {
    super(type.getName(), Sharing.MUTABLE, true);
    this.type = type;
  }

  @Override
  void write(Object value, Encoder out) {
    if (Internals.get(value, "queue") != NO_QUEUE) {
      throw Refusals.unusual(type, "has a ReferenceQueue");
    }
    Object referent = ((Reference<?>) value).get();
    int start = out.bytes.size();
    out.part(referent, ".get()");
    boolean isHeld =
        referent == null
            || referent instanceof Enum
            || referent instanceof Class
            || out.bytes.copyFrom(start)[0] == Tags.REFERENCE;
    if (!isHeld && out.mode() != Encoder.Mode.WITH_VIEWS) {
      throw new UnsupportedValueException(
          "a "
              + type.getSimpleName()
              + " that the garbage collector may clear at any time. Hold its object, which must be"
              + " a mutable one, in a field that is declared earlier too; or use a plain field, and"
              + " clear it where context.choose(...) says");
    }
  }

  @Override
  Object read(Decoder in, int slot) {
    Object referent = in.value();
    return in.bind(
        slot,
        type == WeakReference.class
            ? new WeakReference<>(referent)
            : new SoftReference<>(referent));
  }

  @Override
  Value describe(Object value, Describer describer) {
    return new Value.Struct(
        type.getSimpleName(), Map.of("referent", describer.value(((Reference<?>) value).get())));
  }
}
