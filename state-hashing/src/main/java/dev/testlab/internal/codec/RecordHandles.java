package dev.testlab.internal.codec;

import static java.lang.invoke.MethodType.genericMethodType;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;

/**
 * Reads and writes a record as {@link RecordShape} does, with method handles in place of
 * reflection. The JVM compiles each as a whole, but takes some milliseconds to link them.
 */
final class RecordHandles {
  /** From a decoder to the record. */
  private final MethodHandle read;

  /** Takes an encoder and the record. */
  private final MethodHandle write;

  RecordHandles(RecordShape shape, Constructor<?> constructor, List<Field> fields)
      throws ReflectiveOperationException {
    this.read = reader(shape, constructor, fields);
    this.write = writer(fields);
  }

  private static MethodHandle writer(List<Field> fields) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodType writing = methodType(void.class, Encoder.class, Object.class);
    MethodHandle rest = MethodHandles.empty(writing);
    for (int i = fields.size() - 1; i >= 0; i--) {
      Field field = fields.get(i);
      MethodHandle put =
          field.getType() == int.class
              ? lookup.findVirtual(Encoder.class, "intValue", methodType(void.class, int.class))
              : MethodHandles.insertArguments(
                  lookup.findVirtual(
                      Encoder.class, "part", methodType(void.class, Object.class, String.class)),
                  2,
                  "." + field.getName());
      MethodHandle get =
          lookup
              .unreflectGetter(field)
              .asType(methodType(put.type().parameterType(1), Object.class));
      rest = MethodHandles.foldArguments(rest, MethodHandles.filterArguments(put, 1, get));
    }
    return rest;
  }

  private static MethodHandle reader(
      RecordShape shape, Constructor<?> constructor, List<Field> fields)
      throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    int count = fields.size();

    // It takes the record, its components and the decoder, and checks each component.
    MethodType checking = genericMethodType(1 + count).appendParameterTypes(Decoder.class);
    MethodHandle checked =
        MethodHandles.permuteArguments(MethodHandles.identity(Object.class), checking, 0);
    MethodHandle compare =
        lookup.findVirtual(
            RecordShape.class,
            "compare",
            methodType(void.class, boolean.class, Object.class, Object.class, Decoder.class));
    for (int i = 0; i < count; i++) {
      MethodHandle check =
          MethodHandles.filterArguments(
              MethodHandles.insertArguments(
                  compare, 0, shape, fields.get(i).getType().isPrimitive()),
              0,
              lookup.unreflectGetter(fields.get(i)).asType(genericMethodType(1)));
      checked =
          MethodHandles.foldArguments(
              checked,
              MethodHandles.permuteArguments(
                  check, checking.changeReturnType(void.class), 0, 1 + i, 1 + count));
    }

    MethodHandle construct =
        MethodHandles.catchException(
            lookup
                .unreflectConstructor(constructor)
                .asFixedArity()
                .asType(genericMethodType(count)),
            Throwable.class,
            lookup
                .findVirtual(RecordShape.class, "refuse", methodType(Object.class, Throwable.class))
                .bindTo(shape));
    MethodHandle[] components = new MethodHandle[count];
    Arrays.fill(components, lookup.findVirtual(Decoder.class, "value", methodType(Object.class)));
    return MethodHandles.permuteArguments(
        MethodHandles.filterArguments(
            MethodHandles.foldArguments(checked, construct), 0, components),
        methodType(Object.class, Decoder.class),
        new int[count + 1]);
  }

  Object read(Decoder in) {
    try {
      return (Object) read.invokeExact(in);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError(
          "only the constructor throws checked exceptions, and those are caught", e);
    }
  }

  void write(Object record, Encoder out) {
    try {
      write.invokeExact(out, record);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("an encoder throws no checked exception", e);
    }
  }
}
