package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record, rebuilt through its canonical constructor. */
final class RecordShape extends Shape {
  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new PerClass<>(
          type -> {
            Class<?>[] parameters =
                Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            try {
              Constructor<?> constructor = type.getDeclaredConstructor(parameters);
              if (!constructor.trySetAccessible()) {
                throw Refusals.closed(type, type);
              }
              return constructor;
            } catch (NoSuchMethodException e) {
              throw new LinkageError("a record has no canonical constructor: " + type, e);
            }
          });

  /** After so many reads, {@link RecordHandles} pay. */
  static final int SLOW_READS = 200_000;

  private static final int MAX_FAST_COMPONENTS = 32;

  private final Class<?> type;
  private final Fields fields;
  private final Constructor<?> constructor;
  private final String doubt;

  // Threads may race on these, and at worst make the handles twice.
  private int reads;
  private @Nullable RecordHandles handles;

  RecordShape(Class<?> type) {
    super(type.getName(), Sharing.VALUE, false);
    this.type = type;
    this.fields = Fields.of(type);
    this.constructor = CONSTRUCTORS.get(type);
    this.doubt =
        "the constructor of "
            + type.getSimpleName()
            + " does not give an equal record back when it is handed a record's own components;"
            + " move that logic to a static factory";
  }

  @Override
  void write(Object value, Encoder out) {
    RecordHandles fast = handles;
    if (fast != null) {
      fast.write(value, out);
    } else {
      fields.write(value, out);
    }
  }

  @Override
  Object read(Decoder in, int slot) {
    RecordHandles fast = handles;
    if (fast != null) {
      return fast.read(in);
    } else if (++reads == SLOW_READS && fields.size() <= MAX_FAST_COMPONENTS) {
      handles = newHandles();
    }
    @Nullable Object[] components = new Object[fields.size()];
    for (int i = 0; i < components.length; i++) {
      components[i] = in.value();
    }
    Object record = construct(components);
    for (int i = 0; i < components.length; i++) {
      if (!fields.holds(record, i, components[i])) {
        in.doubt(doubt);
      }
    }
    return record;
  }

  private Object construct(@Nullable Object[] components) {
    try {
      return constructor.newInstance(components);
    } catch (InvocationTargetException e) {
      return refuse(requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("an opened constructor is closed: " + constructor, e);
    }
  }

  private RecordHandles newHandles() {
    try {
      return new RecordHandles(this, constructor, fields.list());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("an opened record is closed: " + type, e);
    }
  }

  /** Checks that the constructor has kept a component as it was given. */
  void compare(boolean isPrimitive, @Nullable Object held, @Nullable Object given, Decoder in) {
    if (isPrimitive ? !Objects.equals(held, given) : held != given) {
      in.doubt(doubt);
    }
  }

  /** Takes what the constructor threw, and never returns. */
  Object refuse(Throwable thrown) {
    if (thrown instanceof VirtualMachineError error) {
      throw error;
    }
    throw new UnsupportedValueException(
        "a value that cannot be rebuilt: " + doubt + " (it threw " + thrown + ")");
  }

  @Override
  Value describe(Object value, Describer describer) {
    return new Value.Struct(type.getSimpleName(), fields.describe(value, describer));
  }
}
