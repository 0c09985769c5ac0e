package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A buffer of {@code java.nio}, copied field by field. Slices, duplicates and views therefore go on
 * sharing their memory with each other, and with an array that they wrap.
 *
 * <p>A buffer's address is written as its distance from the start of what it was made from. Only a
 * buffer from {@code allocateDirect} owns memory outside the heap, and its copy gets its own.
 */
final class BufferShape extends Shape {
  private static final Set<String> NOT_COPIED = Set.of("address", "cleaner");

  private final Class<?> type;
  private final Fields fields;

  BufferShape(Class<?> type) {
    super(type.getName(), Sharing.MUTABLE, false);
    this.type = type;
    this.fields = Fields.forced(type).where(field -> !NOT_COPIED.contains(field.getName()));
  }

  @Override
  void write(Object value, Encoder out) {
    Buffer buffer = (Buffer) value;
    boolean ownsMemory = fieldOrNull(buffer, "cleaner") != null;
    if (fieldOrNull(buffer, "fd") != null
        || fieldOrNull(buffer, "segment") != null
        || (buffer.isDirect() && !ownsMemory && sourceOf(buffer) == null)) {
      throw new UnsupportedValueException(
          "a buffer over a file or over foreign memory; copy its bytes into"
              + " ByteBuffer.allocate(...)");
    }
    out.value(ownsMemory);
    if (ownsMemory) {
      byte[] content = new byte[buffer.capacity()];
      ((ByteBuffer) buffer).duplicate().clear().get(content);
      out.bytes.number(content.length);
      out.bytes.raw(content);
    }
    fields.write(buffer, out);
    if (!ownsMemory) {
      out.value(addressOf(buffer) - originOf(buffer));
    }
  }

  @Override
  Object read(Decoder in, int slot) {
    if (in.flag()) {
      byte[] content = in.raw(in.count());
      Buffer direct = in.bind(slot, ByteBuffer.allocateDirect(content.length).put(content));
      fields.read(direct, in);
      return direct;
    }
    Buffer buffer = (Buffer) in.bind(slot, Blanks.of(type));
    fields.read(buffer, in);
    Internals.set(buffer, "address", originOf(buffer) + (Long) requireNonNull(in.value()));
    return buffer;
  }

  private static @Nullable Object fieldOrNull(Buffer buffer, String name) {
    return Internals.has(buffer, name) ? Internals.get(buffer, name) : null;
  }

  /** Returns the buffer whose memory this one uses, if it has a link to one. */
  private static @Nullable Buffer sourceOf(Buffer buffer) {
    Object source = fieldOrNull(buffer, Internals.has(buffer, "bb") ? "bb" : "att");
    return source instanceof Buffer other ? other : null;
  }

  private static long addressOf(Buffer buffer) {
    return Internals.get(buffer, "address", Long.class);
  }

  private static long originOf(Buffer buffer) {
    Buffer source = sourceOf(buffer);
    if (source != null) {
      return addressOf(source);
    }
    // An address on the heap counts from the array's header, whose size is up to the JVM.
    Object array = Internals.get(buffer, "hb");
    return array == null ? 0 : addressOf(emptyBufferOf(array.getClass().getComponentType()));
  }

  private static Buffer emptyBufferOf(Class<?> element) {
    return switch (element.getName()) {
      case "byte" -> ByteBuffer.allocate(0);
      case "char" -> CharBuffer.allocate(0);
      case "short" -> ShortBuffer.allocate(0);
      case "int" -> IntBuffer.allocate(0);
      case "long" -> LongBuffer.allocate(0);
      case "float" -> FloatBuffer.allocate(0);
      default -> DoubleBuffer.allocate(0);
    };
  }

  @Override
  Value describe(Object value, Describer describer) {
    Buffer buffer = (Buffer) value;
    List<Object> content = new ArrayList<>();
    for (int i = 0; i < buffer.limit(); i++) {
      content.add(elementOf(buffer, i));
    }
    Map<String, Value> parts = new LinkedHashMap<>();
    parts.put("position", describer.value(buffer.position()));
    parts.put("capacity", describer.value(buffer.capacity()));
    parts.put("upToLimit", new Value.Sequence(describer.elements(content, false)));
    Class<?> kind = type;
    while (kind.getSuperclass() != Buffer.class) {
      kind = requireNonNull(kind.getSuperclass());
    }
    return new Value.Struct(kind.getSimpleName(), parts);
  }

  private static Object elementOf(Buffer buffer, int index) {
    if (buffer instanceof ByteBuffer bytes) {
      return bytes.get(index);
    } else if (buffer instanceof CharBuffer chars) {
      return chars.get(index);
    } else if (buffer instanceof ShortBuffer shorts) {
      return shorts.get(index);
    } else if (buffer instanceof IntBuffer ints) {
      return ints.get(index);
    } else if (buffer instanceof LongBuffer longs) {
      return longs.get(index);
    } else if (buffer instanceof FloatBuffer floats) {
      return floats.get(index);
    }
    return ((DoubleBuffer) buffer).get(index);
  }
}
