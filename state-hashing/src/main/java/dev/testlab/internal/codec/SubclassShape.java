package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.heap.Heap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's subclass of a JDK class, such as an LRU cache that extends {@code LinkedHashMap}.
 *
 * <p>No method of the subclass may run, since it could count, evict or throw. So the inherited
 * fields are lent to a plain object of the JDK's class, which is written as any other. The copy
 * takes over the fields of the plain object that is read back. This works for classes whose inner
 * objects do not point back at their owner.
 */
final class SubclassShape extends Shape {
  private static final Set<String> BASES =
      Set.of(
          "java.io.ByteArrayOutputStream",
          "java.util.ArrayDeque",
          "java.util.ArrayList",
          "java.util.BitSet",
          "java.util.EnumMap",
          "java.util.LinkedHashMap",
          "java.util.LinkedHashSet",
          "java.util.LinkedList",
          "java.util.PriorityQueue",
          "java.util.Stack",
          "java.util.TreeMap",
          "java.util.TreeSet",
          "java.util.Vector",
          "java.util.concurrent.ArrayBlockingQueue",
          "java.util.concurrent.ConcurrentLinkedDeque",
          "java.util.concurrent.ConcurrentLinkedQueue",
          "java.util.concurrent.CopyOnWriteArrayList",
          "java.util.concurrent.LinkedBlockingDeque",
          "java.util.concurrent.LinkedBlockingQueue",
          "java.util.concurrent.PriorityBlockingQueue",
          "java.util.concurrent.Semaphore",
          "java.util.concurrent.atomic.AtomicBoolean",
          "java.util.concurrent.atomic.AtomicInteger",
          "java.util.concurrent.atomic.AtomicLong",
          "java.util.concurrent.atomic.AtomicReference",
          "java.util.concurrent.locks.ReentrantLock");

  /** Classes whose few fields are copied as if the user had declared them. */
  private static final Set<String> PLAIN_BASES =
      Set.of(
          "java.util.AbstractList",
          "java.util.AbstractSequentialList",
          "java.util.AbstractMap",
          "java.util.AbstractMap$SimpleEntry",
          "java.util.AbstractMap$SimpleImmutableEntry",
          "java.util.EventObject");

  private final Class<?> type;
  private final Class<?> base;
  private final Fields own;
  private final Fields inherited;
  private final @Nullable Shape layout;

  private SubclassShape(Class<?> type, Class<?> base, Shapes shapes) {
    super(type.getName(), Sharing.MUTABLE, !ObjectShape.overrides(type, "hashCode"));
    List<String> caches = List.of(CollectionShapes.CACHED_VIEWS);
    this.type = type;
    this.base = base;
    this.own = Fields.forced(type).where(field -> !Heap.isJdk(field.getDeclaringClass()));
    this.inherited = Fields.forced(base).where(field -> !caches.contains(field.getName()));
    this.layout = HashLayoutShape.serves(base) ? new HashLayoutShape(base, shapes) : null;
  }

  /** Returns null unless a subclass of {@code base} can be copied this way. */
  static @Nullable Shape of(Class<?> type, Class<?> base, Shapes shapes) {
    if (PLAIN_BASES.contains(base.getName())) {
      return new MirrorShape(type, Sharing.MUTABLE, CollectionShapes.CACHED_VIEWS);
    }
    return BASES.contains(base.getName()) || HashLayoutShape.serves(base)
        ? new SubclassShape(type, base, shapes)
        : null;
  }

  private Object plainTwin(Object value) {
    Object plain = Blanks.of(base);
    moveInherited(value, plain);
    return plain;
  }

  private void moveInherited(Object from, Object to) {
    for (int i = 0; i < inherited.size(); i++) {
      inherited.set(to, i, inherited.get(from, i));
    }
  }

  @Override
  void write(Object value, Encoder out) {
    if (layout != null) {
      layout.write(plainTwin(value), out);
    } else {
      out.value(plainTwin(value));
    }
    // Read as an entry, which lets the copy wait for the entries that wait.
    out.value(null);
    own.write(value, out);
  }

  @Override
  Object read(Decoder in, int slot) {
    Object object = in.bind(slot, Blanks.of(type));
    int referencesBefore = in.referencesMet();
    Object plain = layout != null ? layout.read(in, -1) : requireNonNull(in.value());
    if (plain.getClass() != base) {
      throw Refusals.closed(type, base);
    }
    moveInherited(plain, object);
    // A table puts in the keys that refer back only when everything else has been read.
    in.entries(
        1,
        false,
        in.referencesMet() != referencesBefore,
        (unused, alsoUnused) -> moveInherited(plain, object));
    own.read(object, in);
    return object;
  }

  @Override
  Value describe(Object value, Describer describer) {
    Map<String, Value> fields = new LinkedHashMap<>(own.describe(value, describer));
    fields.put("super", describer.value(plainTwin(value)));
    return new Value.Struct(FullNames.labelOf(type), fields);
  }
}
