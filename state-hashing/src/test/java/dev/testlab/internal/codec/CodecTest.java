package dev.testlab.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.internal.codec.Blueprint.Colour;
import dev.testlab.internal.codec.Blueprint.Pair;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({
  "JdkObsolete",
  "ArrayRecordComponent",
  "JavaUtilDate",
  "UnnecessaryStringBuilder"
}) // Users write these too.
class CodecTest {
  private static final Object TOMBSTONE = new Object();

  private static final Fee FREE = new Fee(BigDecimal.ZERO);

  static final class Fee {
    final BigDecimal amount;

    Fee(BigDecimal amount) {
      this.amount = amount;
    }
  }

  private final Codec codec =
      new Codec(new Shapes(List.of(), List.of(CodecTest.class), type -> {}));

  static final class Cell {
    Object value;
    Object other;

    Cell(Object value, Object other) {
      this.value = value;
      this.other = other;
    }
  }

  static final class Singleton {
    static final Singleton INSTANCE = new Singleton();
  }

  record Defensive(int[] data) {
    Defensive {
      data = data.clone();
    }
  }

  record Counting(int number) {
    Counting {
      number++;
    }
  }

  @SuppressWarnings("unchecked")
  private <T> T copy(T value) {
    return (T) codec.decode(codec.encode(value), null);
  }

  static Stream<Object> jdkValues() {
    List<Integer> numbers = List.of(3, 1, 2);
    Map<String, Integer> table = Map.of("a", 1, "b", 2);
    Stack<Integer> stack = new Stack<>();
    stack.addAll(numbers);
    return Stream.of(
        new LinkedList<>(numbers),
        new ArrayDeque<>(numbers),
        stack,
        new CopyOnWriteArrayList<>(numbers),
        new CopyOnWriteArraySet<>(numbers),
        new ConcurrentLinkedQueue<>(numbers),
        new ConcurrentLinkedDeque<>(numbers),
        Collections.emptyMap(),
        Collections.emptySet(),
        Collections.singleton(null),
        Collections.singletonMap(1, null),
        Arrays.asList(1, null),
        new LinkedHashSet<>(numbers),
        new TreeSet<>(numbers),
        new PriorityQueue<>(numbers),
        new TreeMap<>(table),
        new ConcurrentHashMap<>(table),
        new ConcurrentSkipListMap<>(table),
        EnumSet.of(Colour.GREEN),
        EnumSet.noneOf(Colour.class),
        new EnumMap<>(Map.of(Colour.RED, 1)),
        new EnumMap<>(Colour.class),
        Map.entry(1, 2),
        new AbstractMap.SimpleEntry<>(1, null),
        Optional.of(1),
        Optional.empty(),
        OptionalInt.of(1),
        OptionalLong.empty(),
        OptionalDouble.of(0.1),
        BitSet.valueOf(new long[] {5}),
        new StringBuilder("ab"),
        new Date(5),
        new AtomicInteger(4),
        new AtomicLong(4),
        new AtomicBoolean(true),
        new AtomicReference<>("x"),
        new AtomicIntegerArray(new int[] {1}),
        new AtomicLongArray(new long[] {1}),
        new AtomicReferenceArray<>(new String[] {"x"}),
        new BigDecimal("1E+3"),
        BigInteger.TEN,
        new UUID(1, 2),
        Currency.getInstance("EUR"),
        URI.create("a:b"),
        Double.NaN,
        1.5f,
        String.class,
        Duration.ofMillis(-1),
        Period.ofDays(3),
        Instant.MAX,
        LocalDate.MIN,
        LocalTime.NOON,
        LocalDateTime.MAX,
        OffsetDateTime.MIN,
        Year.of(-5),
        YearMonth.of(12345, 1),
        MonthDay.of(2, 29),
        ZoneOffset.UTC,
        ZonedDateTime.of(2026, 10, 25, 2, 30, 0, 0, ZoneId.of("Europe/Berlin"))
            .withLaterOffsetAtOverlap());
  }

  @ParameterizedTest
  @MethodSource("jdkValues")
  void copiesTheJdksClasses(Object value) {
    Object copy = copy(value);
    assertThat(copy).hasSameClassAs(value).hasToString(value.toString());
    assertThat(codec.describe(copy)).isEqualTo(codec.describe(value));
  }

  @Test
  void copiesArraysOfEveryKind() {
    Object[] arrays = {
      new byte[] {-1, 2},
      new char[] {'a'},
      new boolean[] {true},
      new long[] {-1},
      new short[] {1},
      new double[][] {{0.5}, null},
      new String[] {"s"}
    };
    assertThat(Arrays.deepEquals(copy(arrays), arrays)).isTrue();
  }

  @Test
  void tellsApartWhatHashCodeAndEqualsDoNot() {
    List<Object> different =
        List.of(
            Set.of(1, 4),
            Set.of(2, 3),
            new HashSet<>(Set.of(1, 4)),
            new TreeSet<>(Set.of(1, 4)),
            new LinkedHashSet<>(List.of(1, 4)),
            new LinkedHashSet<>(List.of(4, 1)),
            new Pair(Set.of("a"), Set.of()),
            new Pair(Set.of(), Set.of("a")),
            new Pair("ab", "c"),
            new Pair("a", "bc"),
            EnumSet.noneOf(Colour.class),
            EnumSet.noneOf(TimeUnit.class));
    assertThat(different.stream().map(value -> ByteBuffer.wrap(codec.encode(value))))
        .doesNotHaveDuplicates();
  }

  @Test
  void ignoresTheSharingOfImmutableValues() {
    Pair pair = new Pair("a", List.of(1));
    assertThat(codec.encode(new Cell(pair, pair)))
        .isEqualTo(codec.encode(new Cell(pair, new Pair("a", List.of(1)))));
  }

  @Test
  void keepsAliasesAndCycles() {
    Cell cell = new Cell(new ArrayList<>(), null);
    cell.other = new Pair(cell.value, new HashSet<>(List.of(cell)));
    Cell copy = copy(cell);
    Pair pair = (Pair) copy.other;
    assertThat(pair.left()).isSameAs(copy.value).isNotSameAs(cell.value);
    assertThat(pair.right()).isEqualTo(Set.of(copy));
    assertThat(codec.describe(cell).show()).isEqualTo("Cell[[], Pair[[], {(cycle)}]]");
  }

  @Test
  void keepsASharedRecordWhoseConstructorCopies() {
    Defensive shared = new Defensive(new int[] {1});
    Cell copy = copy(new Cell(shared, shared));
    assertThat(copy.value).isSameAs(copy.other);
  }

  @Test
  void givesOneEncodingWhicheverOfTwoEqualElementsIsShared() {
    Set<ByteBuffer> encodings = new HashSet<>();
    for (int i = 0; i < 30; i++) {
      List<AtomicInteger> twins =
          List.of(new AtomicInteger(), new AtomicInteger(), new AtomicInteger());
      encodings.add(
          ByteBuffer.wrap(codec.encode(new Cell(new HashSet<>(twins), twins.get(i % 3)))));
    }
    assertThat(encodings).hasSize(1);
  }

  @Test
  void keepsSharingAmongManyObjects() {
    List<AtomicInteger> objects = IntStream.range(0, 100).mapToObj(AtomicInteger::new).toList();
    Cell copy = copy(new Cell(new HashSet<>(objects), objects));
    assertThat(new HashSet<>((List<?>) copy.other)).isEqualTo(copy.value);
  }

  @Test
  void keepsComparators() {
    Comparator<String> byLength =
        Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder());
    for (Comparator<String> order :
        List.of(
            byLength,
            byLength.reversed(),
            String.CASE_INSENSITIVE_ORDER,
            Comparator.<String>reverseOrder(),
            (a, b) -> a.charAt(0) - b.charAt(0))) {
      TreeSet<String> original = new TreeSet<>(order);
      TreeSet<String> copy = copy(original);
      List.of(original, copy).forEach(set -> set.addAll(List.of("b", "aa", "C")));
      assertThat(copy).containsExactlyElementsOf(original);
    }
    assertThat(codec.encode(byLength.reversed()))
        .isEqualTo(codec.encode(byLength.reversed()))
        .isNotEqualTo(codec.encode(byLength));
  }

  @Test
  void keepsAccessOrder() {
    Map<String, Integer> cache = new LinkedHashMap<>(4, 0.75f, true);
    cache.put("a", 1);
    cache.put("b", 2);
    Map<String, Integer> copy = copy(cache);
    assertThat(copy.get("a")).isEqualTo(1);
    assertThat(copy.keySet()).containsExactly("b", "a");
    assertThat(cache.keySet()).containsExactly("a", "b");
  }

  @Test
  void aDecodedTablesOrderDependsOnItsContentAlone() {
    Set<Integer> roomy = new HashSet<>(1024);
    roomy.addAll(List.of(33, 17, 1));
    assertThat(copy(roomy)).containsExactlyElementsOf(copy(new HashSet<>(List.of(1, 17, 33))));
  }

  @Test
  void constantsDecodeToThemselves() {
    Runnable one = () -> {};
    Runnable other = () -> {};
    for (Object constant : List.of(one, other, Singleton.INSTANCE, TOMBSTONE, FREE, Colour.RED)) {
      assertThat(copy(constant)).isSameAs(constant);
    }
    assertThat(copy(new Singleton())).isNotSameAs(Singleton.INSTANCE);
  }

  @Test
  void aLambdaHasTheSameBytesWhateverWasEncodedBefore() {
    Runnable one = () -> {};
    Runnable other = () -> {};
    byte[] first = codec.encode(one);
    assertThat(codec.encode(other))
        .isNotEqualTo(first)
        .isEqualTo(new Codec(new Shapes(List.of(), List.of(), type -> {})).encode(other));
  }

  @Test
  void describesNumbersAlikeOnEveryJdk() {
    assertThat(codec.describe(List.of(Double.valueOf("2e23"), 0.1f, 100.0, -1.5)).show())
        .isEqualTo("[2E+23, 0.1, 100, -1.5]");
  }

  static Stream<Arguments> refused() {
    AtomicInteger captured = new AtomicInteger();
    return Stream.of(
        Arguments.of((Runnable) captured::incrementAndGet, "lambda that captures"),
        Arguments.of(new Thread(), "java.lang.Thread"),
        Arguments.of(new Random() {}, "context.choose"),
        Arguments.of(new IdentityHashMap<>().keySet(), "view of another collection"),
        Arguments.of(new CopyOnWriteArrayList<>().subList(0, 0), "List.copyOf"),
        Arguments.of(new TreeSet<Integer>().headSet(1), "view of another collection"),
        Arguments.of(new ThreadLocal<>() {}, "it extends java.lang.ThreadLocal"),
        Arguments.of(
            new TreeSet<String>(Comparator.comparing(text -> captured.get())),
            "lambda that captures"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void refusesWithThePathAndTheWayOut(Object value, String reason) {
    assertThatThrownBy(() -> codec.encode(new Cell(null, List.of(0, value))))
        .isInstanceOf(UnsupportedValueException.class)
        .hasMessageStartingWith(".other[1]")
        .hasMessageContaining(reason);
  }

  @Test
  void refusesWhatWouldNotComeBackTheSame() {
    List<Integer> first = new ArrayList<>(List.of(1));
    Set<Object> hashed = new HashSet<>(List.of(first));
    Set<List<Integer>> sorted = new TreeSet<>((a, b) -> a.size() - b.size());
    sorted.addAll(List.of(first, List.of(1, 2)));
    first.addAll(List.of(2, 3));
    assertThatThrownBy(() -> copy(new Counting(1))).hasMessageContaining("constructor of Counting");
    assertThatThrownBy(() -> copy(hashed)).hasMessageContaining("changed after it was put in");
    assertThatThrownBy(() -> copy(sorted)).hasMessageContaining("changed after it was put in");
  }

  @Test
  void refusesNestingPastItsLimit() throws Exception {
    Cell chain = null;
    for (int i = 0; i <= Encoder.MAX_DEPTH; i++) {
      chain = new Cell(chain, null);
    }
    Cell deep = chain;
    FutureTask<byte[]> task = new FutureTask<>(() -> codec.encode(deep));
    new Thread(null, task, "deep", 32 << 20).start();
    assertThatThrownBy(task::get).hasMessageContaining("nested more than 1000 deep");
  }

  record Mixed(int first, String second, long third, Object... rest) {}

  record Growing(int size) {
    Growing {
      size = size == 0 ? 0 : size + 1;
    }
  }

  @Test
  void aRecordThatIsReadOftenIsStillCopiedAndChecked() {
    List<Object> warm = List.of(new Mixed(1, "a", 2), new Growing(0));
    byte[] bytes = codec.encode(warm);
    for (int i = 0; i <= RecordShape.SLOW_READS; i++) {
      codec.decode(bytes, null);
    }
    Mixed mixed = new Mixed(1_000, "b", 1L << 40, new Mixed(3, null, 4));
    assertThat(codec.encode(warm)).isEqualTo(bytes);
    assertThat(copy(mixed)).usingRecursiveComparison().isEqualTo(mixed);
    assertThatThrownBy(() -> copy(new Growing(1)))
        .hasMessageContaining("does not give an equal record back");
  }
}
