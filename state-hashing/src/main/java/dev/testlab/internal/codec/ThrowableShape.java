package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.heap.Heap;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An exception: its class, message, cause, suppressed exceptions and the fields of its subclasses.
 * Where it was thrown is not state, so a copy's stack trace is one frame that says so.
 */
final class ThrowableShape extends Shape {
  private static final StackTraceElement FRAME =
      new StackTraceElement("dev.testlab.Copy", "withoutStackTrace", null, -1);

  private final Class<?> type;
  private final Fields fields;

  ThrowableShape(Class<?> type) {
    super(type.getName(), Sharing.MUTABLE, !ObjectShape.overrides(type, "hashCode"));
    this.type = type;
    this.fields =
        Fields.forced(type)
            .where(
                field ->
                    field.getDeclaringClass() != Throwable.class
                        && field.getDeclaringClass() != NullPointerException.class);
  }

  /** The JVM words its own {@code NullPointerException} on demand, from the stack trace. */
  private static @Nullable Object messageOf(Object exception) {
    return exception.getClass() == NullPointerException.class
        ? ((Throwable) exception).getMessage()
        : Internals.get(exception, "detailMessage");
  }

  @Override
  void write(Object value, Encoder out) {
    out.value(messageOf(value));
    // An exception is its own cause for as long as initCause may be called.
    Object cause = Internals.get(value, "cause");
    out.value(cause == value);
    out.part(cause == value ? null : cause, ".getCause()");
    out.part(Internals.get(value, "suppressedExceptions"), ".getSuppressed()");
    Object[] frames = (Object[]) Internals.get(value, "stackTrace");
    out.value(frames != null);
    out.value(frames != null && (frames.length > 0 || Internals.get(value, "backtrace") != null));
    fields.write(value, out);
  }

  @Override
  Object read(Decoder in, int slot) {
    Object exception = in.bind(slot, Blanks.of(type));
    Internals.set(exception, "detailMessage", in.value());
    boolean causeIsOpen = in.flag();
    Object cause = in.value();
    Internals.set(exception, "cause", causeIsOpen ? exception : cause);
    Internals.set(exception, "suppressedExceptions", in.value());
    boolean isWritable = in.flag();
    StackTraceElement[] frames =
        in.flag() ? new StackTraceElement[] {FRAME} : new StackTraceElement[0];
    Internals.set(exception, "stackTrace", isWritable ? frames : null);
    fields.read(exception, in);
    return exception;
  }

  @Override
  Value describe(Object value, Describer describer) {
    Map<String, Value> parts = new LinkedHashMap<>();
    Object message = messageOf(value);
    if (message != null) {
      parts.put("getMessage()", describer.value(message));
    }
    parts.putAll(fields.where(ThrowableShape::isOnEveryJdk).describe(value, describer));
    Object cause = Internals.get(value, "cause");
    if (cause != null && cause != value) {
      parts.put("getCause()", describer.value(cause));
    }
    if (Internals.get(value, "suppressedExceptions") instanceof List<?> list && !list.isEmpty()) {
      parts.put("getSuppressed()", describer.value(list));
    }
    return new Value.Struct(FullNames.labelOf(type), parts);
  }

  /** The JDK keeps the fields of its serialized forms from release to release. */
  private static boolean isOnEveryJdk(Field field) {
    return !Heap.isJdk(field.getDeclaringClass()) || !Modifier.isTransient(field.getModifiers());
  }
}
