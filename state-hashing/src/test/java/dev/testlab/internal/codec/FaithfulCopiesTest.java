package dev.testlab.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.internal.codec.Blueprint.Colour;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.DateFormat;
import java.text.DateFormatSymbols;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Clock;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.Hashtable;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.ResourceBundle;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A copy answers as its original does, or there is no copy. */
@SuppressWarnings({
  "JdkObsolete",
  "JavaUtilDate",
  "LockNotBeforeTry",
  "StaticAssignmentOfThrowable"
})
class FaithfulCopiesTest {
  private static final Exception TIMED_OUT = new TimeoutException();
  private static final Pattern ORDER = Pattern.compile("o-\\d+");

  private final Codec codec =
      new Codec(new Shapes(List.of(), List.of(FaithfulCopiesTest.class), type -> {}));

  static final class RecordingLogger implements System.Logger {
    final List<String> lines = new ArrayList<>();

    @Override
    public String getName() {
      return "recording";
    }

    @Override
    public boolean isLoggable(Level level) {
      return true;
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String line, Throwable thrown) {
      lines.add(line);
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String line, Object... arguments) {
      lines.add(line);
    }
  }

  static Stream<Script<?>> scripts() {
    return Stream.concat(CollectionScripts.all(), ValueScripts.all());
  }

  private Object copy(Object value) {
    return codec.decode(codec.encode(value), null);
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void aCopyAnswersAsItsOriginal(Script<?> script) throws Exception {
    assertThat(script.answers(this::copy)).isEqualTo(script.answers(value -> value));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void theSameHistoryGivesTheSameBytesAndDescriptionCopiedOrNot(Script<?> script) throws Exception {
    assertThat(images(script, true)).isEqualTo(images(script, false));
  }

  private List<String> images(Script<?> script, boolean copying) throws Exception {
    List<String> images = new ArrayList<>();
    script.answers(
        value -> {
          images.add(codec.describe(value).show() + HexFormat.of().formatHex(codec.encode(value)));
          return copying ? copy(value) : value;
        });
    return images;
  }

  @Test
  void whatNoOperationCanSeeDoesNotTellStatesApart() throws Exception {
    DateFormat dates = new SimpleDateFormat("yy");
    NumberFormat numbers = new DecimalFormat("0.0");
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    Map<Integer, Integer> wrapped = Collections.synchronizedMap(new TreeMap<>());
    ReentrantLock lock = new ReentrantLock();
    Queue<Integer> queue = new ArrayBlockingQueue<>(2);
    List<Object> all = List.of(dates, numbers, digest, wrapped, lock, queue);
    byte[] before = codec.encode(all);
    assertThat(dates.format(new Date(0)) + numbers.format(1.5)).isNotEmpty();
    assertThat(digest.digest(new byte[100])).hasSize(32);
    wrapped.put(1, 1);
    wrapped.keySet().clear();
    lock.lock();
    lock.unlock();
    queue.add(1);
    queue.remove();
    assertThat(codec.encode(all)).isEqualTo(before);

    Exception here = new IOException("a");
    assertThat(codec.encode(new IOException("a"))).isEqualTo(codec.encode(here));
    assertThat(codec.encode(List.of(1, 2, 3).subList(0, 2))).isEqualTo(codec.encode(List.of(1, 2)));
  }

  @Test
  void formattersThatPrintThemselvesAlikeAreStillToldApart() {
    Stream<DateTimeFormatter> formatters =
        Stream.of("one", "eins")
            .map(
                text ->
                    new DateTimeFormatterBuilder()
                        .appendText(ChronoField.MONTH_OF_YEAR, Map.of(1L, text))
                        .toFormatter());
    assertThat(formatters.map(it -> ByteBuffer.wrap(codec.encode(it)))).doesNotHaveDuplicates();
  }

  @Test
  void sentinelsAndLoggersStandForThemselves() {
    for (Object constant :
        List.of(TIMED_OUT, ORDER, DateTimeFormatter.ISO_DATE, Logger.getLogger("a"))) {
      assertThat(copy(constant)).isSameAs(constant);
    }
    assertThat(copy(Logger.getLogger("b"))).isSameAs(Logger.getLogger("b"));
  }

  @Test
  void aUsersOwnLoggerIsState() {
    RecordingLogger logger = new RecordingLogger();
    byte[] before = codec.encode(logger);
    logger.log(System.Logger.Level.INFO, "paid");
    assertThat(codec.encode(logger)).isNotEqualTo(before);
  }

  @Test
  void aHeldLockPassesToTheThreadThatRunsTheNextStep() throws Exception {
    ReentrantLock lock = new ReentrantLock();
    lock.lock();
    byte[] held = codec.encode(lock);
    assertThat(onAnotherThread(() -> ((ReentrantLock) codec.decode(held, null)).getHoldCount()))
        .isEqualTo(1);
    assertThatThrownBy(() -> onAnotherThread(() -> codec.encode(lock)))
        .hasMessageContaining("another thread holds");
  }

  private static Object onAnotherThread(Callable<Object> action) throws Exception {
    FutureTask<Object> task = new FutureTask<>(action);
    new Thread(task).start();
    return task.get();
  }

  @Test
  void describesValuesForPeople() {
    assertThat(
            Stream.of(
                    ByteBuffer.allocate(4).put((byte) 7).flip(),
                    new IllegalStateException("declined", new IOException()),
                    Logger.getLogger("audit"),
                    new ReentrantLock(),
                    new LongAdder(),
                    Collections.emptyList(),
                    Map.of(2, "b", 1, "a").values(),
                    CompletableFuture.completedFuture(null),
                    Locale.CANADA_FRENCH)
                .map(value -> codec.describe(value).show()))
        .containsExactly(
            "ByteBuffer[0, 4, [7]]",
            "IllegalStateException[declined, IOException]",
            "logger audit",
            "ReentrantLock[0, false]",
            "0",
            "[]",
            "[a, b]",
            "CompletableFuture[null]",
            "fr-CA");
  }

  static Stream<Arguments> refused() {
    List<Integer> list = new ArrayList<>(List.of(1));
    List<Integer> stale = list.subList(0, 1);
    list.add(2);
    TimeZone moved = TimeZone.getTimeZone("UTC");
    moved.setRawOffset(1);
    DateFormat format = new SimpleDateFormat("yy");
    return Stream.of(
            List.of(stale, "has changed since"),
            List.of(new CompletableFuture<>(), "not complete"),
            List.of(new WeakReference<>(list), "garbage collector"),
            List.of(new Hashtable<>(Map.of(Colour.RED, 1, Colour.GREEN, 2)), "from JVM to JVM"),
            List.of(new Properties().keySet(), "view of another collection"),
            List.of(new WeakHashMap<>(), "cannot copy"),
            List.of(Logger.getAnonymousLogger(), "without a name"),
            List.of(moved, "other rules"),
            List.of(new SimpleDateFormat("yy", new DateFormatSymbols()), "symbols"),
            List.of(List.of(format, format.getCalendar()), "give the format a clone"),
            List.of(List.of(format.getCalendar(), format), "give the format a clone"),
            List.of(new SecureRandom(), "context.choose"),
            List.of(Clock.systemUTC(), "SystemClock"))
        .map(row -> Arguments.of(new Holder(row), row.get(1)));
  }

  /** Keeps JUnit from printing a value whose {@code toString} throws. */
  private static final class Holder {
    final Object value;

    Holder(List<?> row) {
      this.value = row.get(0);
    }
  }

  @ParameterizedTest
  @MethodSource("refused")
  void refusesWhatACopyWouldChange(Holder holder, String reason) {
    assertThatThrownBy(() -> copy(holder.value))
        .isInstanceOf(UnsupportedValueException.class)
        .hasMessageContaining(reason);
  }
}
