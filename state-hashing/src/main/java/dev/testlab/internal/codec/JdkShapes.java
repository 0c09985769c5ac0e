package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.heap.Heap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.Stack;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's plain data: lists, holders and atoms. They are closed to reflection, so each goes
 * through its methods.
 */
@SuppressWarnings({
  "JdkObsolete",
  "unchecked"
}) // Users' state may hold any of these; each gets back what it saved.
final class JdkShapes {
  private JdkShapes() {}

  static @Nullable Shape of(Object value, Shapes shapes) {
    Shape shape =
        value instanceof Set || value instanceof Map || value instanceof PriorityQueue
            ? JdkTables.of(value)
            : null;
    if (shape != null && value.getClass().getName().endsWith("$KeySetView")) {
      return CollectionShapes.concurrentKeys(shapes.register(shape));
    } else if (shape != null || !Heap.isJdk(value.getClass())) {
      return shape;
    }
    shape = sequence(value.getClass(), shapes);
    shape = shape != null ? shape : holder(value.getClass());
    return shape != null ? shape : atom(value);
  }

  private static @Nullable Shape sequence(Class<?> type, Shapes shapes) {
    return switch (type.getName()) {
      case "java.util.ArrayList" -> new SequenceShape(type, size -> new ArrayList<>(size + 1));
      case "java.util.LinkedList" -> new SequenceShape(type, size -> new LinkedList<>());
      case "java.util.ArrayDeque" -> new SequenceShape(type, ArrayDeque::new);
      case "java.util.Vector" -> new SequenceShape(type, Vector::new);
      case "java.util.Stack" -> new SequenceShape(type, size -> new Stack<>());
      case "java.util.concurrent.CopyOnWriteArrayList" ->
          new SequenceShape(type, size -> new CopyOnWriteArrayList<>());
      case "java.util.concurrent.ConcurrentLinkedQueue" ->
          new SequenceShape(type, size -> new ConcurrentLinkedQueue<>());
      case "java.util.concurrent.ConcurrentLinkedDeque" ->
          new SequenceShape(type, size -> new ConcurrentLinkedDeque<>());
      case "java.util.ImmutableCollections$List12" -> ImmutableLists.strict();
      case "java.util.ImmutableCollections$ListN", "java.util.ImmutableCollections$SubList" ->
          ImmutableLists.strictOrLenient(type, shapes);
      case "java.util.Collections$EmptyList" -> ImmutableLists.empty();
      case "java.util.Collections$SingletonList" -> ImmutableLists.singleton();
      case "java.util.Collections$CopiesList" -> ImmutableLists.copies();
      default -> null;
    };
  }

  private static @Nullable Shape holder(Class<?> type) {
    return switch (type.getName()) {
      case "java.util.Optional" ->
          new WrapperShape<>(
              Optional.class, Sharing.VALUE, JdkShapes::contentOf, Optional::ofNullable);
      case "java.util.OptionalInt" ->
          new WrapperShape<>(
              OptionalInt.class,
              Sharing.VALUE,
              it -> it.isPresent() ? it.getAsInt() : null,
              it -> it instanceof Integer n ? OptionalInt.of(n) : OptionalInt.empty());
      case "java.util.OptionalLong" ->
          new WrapperShape<>(
              OptionalLong.class,
              Sharing.VALUE,
              it -> it.isPresent() ? it.getAsLong() : null,
              it -> it instanceof Long n ? OptionalLong.of(n) : OptionalLong.empty());
      case "java.util.OptionalDouble" ->
          new WrapperShape<>(
              OptionalDouble.class,
              Sharing.VALUE,
              it -> it.isPresent() ? it.getAsDouble() : null,
              it -> it instanceof Double n ? OptionalDouble.of(n) : OptionalDouble.empty());
      case "java.util.KeyValueHolder" -> entry(type, Sharing.VALUE, Map::entry);
      case "java.util.AbstractMap$SimpleImmutableEntry" ->
          entry(type, Sharing.VALUE, AbstractMap.SimpleImmutableEntry::new);
      case "java.util.AbstractMap$SimpleEntry" ->
          entry(type, Sharing.MUTABLE, AbstractMap.SimpleEntry::new);
      case "java.util.BitSet" ->
          mutable(BitSet.class, BitSet::toByteArray, byte[].class, BitSet::valueOf);
      case "java.util.Date" -> mutable(Date.class, Date::toInstant, Instant.class, Date::from);
      case "java.lang.StringBuilder" ->
          mutable(StringBuilder.class, Object::toString, String.class, StringBuilder::new);
      case "java.lang.StringBuffer" ->
          mutable(StringBuffer.class, Object::toString, String.class, StringBuffer::new);
      case "java.util.concurrent.atomic.AtomicBoolean" ->
          mutable(AtomicBoolean.class, AtomicBoolean::get, Boolean.class, AtomicBoolean::new);
      case "java.util.concurrent.atomic.AtomicInteger" ->
          mutable(AtomicInteger.class, AtomicInteger::get, Integer.class, AtomicInteger::new);
      case "java.util.concurrent.atomic.AtomicLong" ->
          mutable(AtomicLong.class, AtomicLong::get, Long.class, AtomicLong::new);
      case "java.util.concurrent.atomic.AtomicIntegerArray" ->
          mutable(
              AtomicIntegerArray.class,
              it -> IntStream.range(0, it.length()).map(it::get).toArray(),
              int[].class,
              AtomicIntegerArray::new);
      case "java.util.concurrent.atomic.AtomicLongArray" ->
          mutable(
              AtomicLongArray.class,
              it -> IntStream.range(0, it.length()).mapToLong(it::get).toArray(),
              long[].class,
              AtomicLongArray::new);
      case "java.util.concurrent.atomic.AtomicReference" ->
          new SlotsShape<AtomicReference<@Nullable Object>>(
              type,
              it -> Collections.singletonList(it.get()),
              size -> new AtomicReference<>(),
              (it, index, content) -> it.set(content));
      case "java.util.concurrent.atomic.AtomicReferenceArray" ->
          new SlotsShape<AtomicReferenceArray<@Nullable Object>>(
              type,
              it -> IntStream.range(0, it.length()).mapToObj(it::get).toList(),
              AtomicReferenceArray::new,
              AtomicReferenceArray::set);
      default -> null;
    };
  }

  private static @Nullable Shape atom(Object value) {
    return switch (value.getClass().getName()) {
      case "java.lang.Byte" -> atom(Byte.class, Byte::valueOf);
      case "java.lang.Short" -> atom(Short.class, Short::valueOf);
      case "java.lang.Character" -> atom(Character.class, text -> text.charAt(0));
      case "java.lang.Float" -> new AtomShape<>(Float.class, Float::toHexString, Float::valueOf);
      case "java.lang.Double" ->
          new AtomShape<>(Double.class, Double::toHexString, Double::valueOf);
      case "java.math.BigInteger" -> atom(BigInteger.class, BigInteger::new);
      case "java.math.BigDecimal" -> atom(BigDecimal.class, BigDecimal::new);
      case "java.math.MathContext" -> atom(MathContext.class, MathContext::new);
      case "java.util.UUID" -> atom(UUID.class, UUID::fromString);
      case "java.util.Currency" -> atom(Currency.class, Currency::getInstance);
      case "java.net.URI" -> atom(URI.class, URI::create);
      case "java.time.Duration" -> atom(Duration.class, Duration::parse);
      case "java.time.Period" -> atom(Period.class, Period::parse);
      case "java.time.Instant" -> atom(Instant.class, Instant::parse);
      case "java.time.LocalDate" -> atom(LocalDate.class, LocalDate::parse);
      case "java.time.LocalTime" -> atom(LocalTime.class, LocalTime::parse);
      case "java.time.LocalDateTime" -> atom(LocalDateTime.class, LocalDateTime::parse);
      case "java.time.OffsetTime" -> atom(OffsetTime.class, OffsetTime::parse);
      case "java.time.OffsetDateTime" -> atom(OffsetDateTime.class, OffsetDateTime::parse);
      case "java.time.ZonedDateTime" -> atom(ZonedDateTime.class, ZonedDateTime::parse);
      case "java.time.Year" -> atom(Year.class, text -> Year.of(Integer.parseInt(text)));
      case "java.time.YearMonth" ->
          new AtomShape<>(
              YearMonth.class,
              month -> month.atDay(1).toString(),
              text -> YearMonth.from(LocalDate.parse(text)));
      case "java.time.MonthDay" -> atom(MonthDay.class, MonthDay::parse);
      case "java.time.ZoneOffset", "java.time.ZoneRegion" -> atom(ZoneId.class, ZoneId::of);
      default -> null;
    };
  }

  private static <T> Shape atom(Class<T> type, Function<String, T> parse) {
    return new AtomShape<>(type, Object::toString, parse);
  }

  /** For a mutable class that one other value tells in full. */
  static <T, R> Shape mutable(
      Class<T> type, Function<T, R> save, Class<R> savedType, Function<R, T> restore) {
    return new WrapperShape<>(
        type, Sharing.MUTABLE, save::apply, saved -> restore.apply(savedType.cast(saved)));
  }

  private static @Nullable Object contentOf(Optional<?> optional) {
    return optional.orElse(null);
  }

  private static List<?> pairOf(Map.Entry<?, ?> entry) {
    return entry.getKey() == null || entry.getValue() == null
        ? Stream.of(entry.getKey(), entry.getValue()).toList()
        : List.of(entry.getKey(), entry.getValue());
  }

  private static Shape entry(
      Class<?> type, Sharing sharing, BiFunction<Object, Object, Object> create) {
    return new WrapperShape<>(
        type,
        sharing,
        entry -> pairOf((Map.Entry<?, ?>) entry),
        saved -> {
          List<?> pair = (List<?>) requireNonNull(saved);
          return create.apply(pair.get(0), pair.get(1));
        });
  }
}
