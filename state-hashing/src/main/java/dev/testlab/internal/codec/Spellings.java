package dev.testlab.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.PerClass;
import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the texts by which a secret could show. It reads fields and runs none of the user's code,
 * so it works in the middle of a handler, and on what the codec would refuse.
 */
final class Spellings {
  /** Anything shorter occurs everywhere by chance. */
  private static final int MIN_CHARS = 3;

  private static final int MAX_OBJECTS = 100_000;

  private static final ClassValue<Fields> FIELDS =
      new PerClass<>(type -> Fields.forced(type).where(Spellings::holdsContent));

  private final Predicate<String> found;
  private final Deque<Object> pending = new ArrayDeque<>();
  private final Set<Object> met = Heap.identitySet();

  private Spellings(Predicate<String> found) {
    this.found = found;
  }

  /** {@code found} tells whether a text is new to it. Returns how many objects the secret has. */
  static int of(Object secret, Predicate<String> found) {
    Spellings walk = new Spellings(found);
    for (walk.add(secret); !walk.pending.isEmpty(); ) {
      walk.visit(walk.pending.remove());
    }
    return walk.met.size();
  }

  /**
   * The numbers inside the JDK's containers are sizes and counts, and an outer object is no part.
   */
  private static boolean holdsContent(Field field) {
    return !field.getName().startsWith("this$")
        && !(field.getType().isPrimitive() && Heap.isJdk(field.getDeclaringClass()));
  }

  private void add(@Nullable Object value) {
    if (value != null && !saysNothing(value) && met.size() < MAX_OBJECTS && met.add(value)) {
      pending.add(value);
    }
  }

  /** Names of constants, and true and false, say nothing once their field is hidden. */
  private static boolean saysNothing(Object value) {
    return value instanceof Enum
        || value instanceof Boolean
        || value instanceof Byte
        || value instanceof Class
        || value instanceof ClassLoader
        || value instanceof Thread
        || value.getClass().getName().equals("dev.testlab.Address");
  }

  private void visit(Object value) {
    if (value instanceof byte[] bytes) {
      addBytes(bytes);
    } else if (value instanceof char[] characters) {
      addText(new String(characters).replace("\0", ""));
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        add(Array.get(value, i));
      }
    } else if (Heap.isJdk(value.getClass()) && isToldByText(value)) {
      addText(value.toString());
      if ((value instanceof Double || value instanceof Float)
          && Double.isFinite(((Number) value).doubleValue())) {
        addText(new BigDecimal(value.toString()).stripTrailingZeros().toPlainString());
      }
    } else {
      FIELDS.get(value.getClass()).valuesIn(value).forEach(this::add);
    }
  }

  private static boolean isToldByText(Object value) {
    return value instanceof CharSequence
        || value instanceof Number
        || value instanceof UUID
        || value instanceof TemporalAccessor
        || value instanceof Date
        || value instanceof URI
        || value instanceof Path
        || value instanceof File;
  }

  private void addText(String text) {
    if (text.length() >= MIN_CHARS && found.test(text)) {
      addAll(
          text.chars().mapToObj(Character::toString).collect(joining(", ")),
          elementsOf(text.getBytes(UTF_8)));
    }
  }

  private void addAll(String... texts) {
    for (String text : texts) {
      var unused = found.test(text);
    }
  }

  /** Zeros at the end are a buffer's spare room, or what a wipe has left. */
  private void addBytes(byte[] buffer) {
    int length = buffer.length;
    while (length > 0 && buffer[length - 1] == 0) {
      length--;
    }
    byte[] bytes = Arrays.copyOf(buffer, length);
    String hex = HexFormat.of().formatHex(bytes);
    if (length >= MIN_CHARS && found.test(hex)) {
      addText(new String(bytes, UTF_8));
      addAll(
          elementsOf(bytes),
          hex.toUpperCase(Locale.ROOT),
          Base64.getEncoder().withoutPadding().encodeToString(bytes),
          Base64.getUrlEncoder().withoutPadding().encodeToString(bytes));
    }
  }

  private static String elementsOf(byte[] bytes) {
    String list = Arrays.toString(bytes);
    return list.substring(1, list.length() - 1);
  }
}
