package dev.testlab.internal.codec;

import dev.testlab.internal.codec.CollectionScripts.Linked;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.math.RoundingMode;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Calendar;
import java.util.Date;
import java.util.DoubleSummaryStatistics;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SimpleTimeZone;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicMarkableReference;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The JDK's everyday values other than collections, each with operations that show its state. */
@SuppressWarnings({"JavaUtilDate", "serial", "LockNotBeforeTry", "ReferenceEquality"})
final class ValueScripts {
  private static final Instant NOON = Instant.parse("2024-02-29T12:00:00.123456789Z");

  private static final KeyPair KEYS = newKeys();

  private ValueScripts() {}

  private static KeyPair newKeys() {
    try {
      return KeyPairGenerator.getInstance("EC").generateKeyPair();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  static final class Declined extends RuntimeException {
    int attempts;

    Declined(boolean isFull) {
      super("declined", null, isFull, isFull);
    }
  }

  static Stream<Script<?>> all() {
    return Stream.of(buffers(), exceptions(), concurrent(), generators(), names(), dates(), texts())
        .flatMap(scripts -> scripts);
  }

  private static Stream<Script<?>> buffers() {
    return Stream.of(
        bytes("heap buffer", () -> ByteBuffer.allocate(9)),
        bytes("direct buffer", () -> ByteBuffer.allocateDirect(9)),
        bytes("direct slice", () -> ByteBuffer.allocateDirect(12).position(2).slice()),
        bytes("heap slice", () -> ByteBuffer.allocate(12).position(2).slice()),
        bytes("read-only buffer", () -> ByteBuffer.wrap(new byte[] {1, 2, 3}).asReadOnlyBuffer()),
        intView("heap view", () -> ByteBuffer.allocate(12)),
        intView("direct view", () -> ByteBuffer.allocateDirect(12)),
        Script.of("text buffer", () -> CharBuffer.wrap("abc")).ask(CharBuffer::get),
        Script.of("long buffer", () -> LongBuffer.wrap(new long[] {1, 2, 3}).position(1).slice())
            .ask(it -> LongBuffer.allocate(2).put(it.duplicate()).array()),
        Script.of(
                "a buffer and its array",
                () -> {
                  byte[] array = new byte[4];
                  return new Linked<>(array, ByteBuffer.wrap(array));
                })
            .run(it -> it.view().put((byte) 7))
            .ask(Linked::backing),
        shown("byte order", () -> ByteOrder.LITTLE_ENDIAN));
  }

  private static Script<?> bytes(String name, Callable<ByteBuffer> maker) {
    return Script.of(name, maker)
        .run(ByteBuffer::reset)
        .run(it -> it.putShort((short) 258))
        .run(ByteBuffer::mark)
        .run(it -> it.order(ByteOrder.LITTLE_ENDIAN))
        .run(it -> it.putShort((short) 772))
        .run(it -> it.limit(it.limit() - 1))
        .ask(it -> List.of(it, it.getShort(0), it.hashCode(), it.isDirect()))
        .ask(ByteBuffer::array);
  }

  private static Script<?> intView(String name, Callable<ByteBuffer> maker) {
    return Script.of(
            name,
            () -> {
              ByteBuffer bytes = maker.call();
              return new Linked<>(bytes, bytes.position(4).asIntBuffer());
            })
        .run(it -> it.view().put(77))
        .ask(it -> it.backing().getLong(4));
  }

  private static Stream<Script<?>> exceptions() {
    return Stream.of(
        exception("an exception", () -> new IllegalStateException("declined")),
        exception("with a cause", () -> new UncheckedIOException(new NoSuchFileException("a"))),
        exception("SQLException", () -> new SQLException("no", "40001", 7))
            .ask(it -> ((SQLException) it).getSQLState()),
        exception("a user's", () -> new Declined(true)).ask(it -> ((Declined) it).attempts++),
        exception("without a stack trace", () -> new Declined(false)),
        exception("the JVM's own", () -> thrownBy(() -> (new String[1])[0].length())));
  }

  private static Throwable thrownBy(Callable<?> action) {
    try {
      throw new AssertionError(action.call());
    } catch (Exception e) {
      return e;
    }
  }

  private static Script<Throwable> exception(String name, Callable<Throwable> maker) {
    return Script.of(name, maker)
        .ask(Throwable::toString)
        .ask(Throwable::getCause)
        .ask(it -> it.initCause(new IOException("late")))
        .run(it -> it.addSuppressed(new IOException("on close")))
        .ask(Throwable::getSuppressed)
        .ask(it -> it.getStackTrace().length > 0)
        .run(it -> it.printStackTrace(new PrintWriter(new StringWriter())));
  }

  private static Stream<Script<?>> concurrent() {
    return Stream.of(
        Script.of("lock", () -> new ReentrantLock(true))
            .run(Lock::unlock)
            .run(Lock::lock)
            .ask(Lock::tryLock)
            .ask(it -> List.of(it.getHoldCount(), it.isFair())),
        Script.of(
                "a lock and its condition",
                () -> {
                  Lock lock = new ReentrantLock();
                  return new Linked<>(lock, lock.newCondition());
                })
            .run(it -> it.view().signal())
            .run(it -> it.backing().lock()),
        Script.of(
                "a read-write lock and its half",
                () -> {
                  ReadWriteLock lock = new ReentrantReadWriteLock();
                  return new Linked<>(lock, lock.readLock());
                })
            .ask(it -> it.view().tryLock())
            .ask(it -> it.backing().writeLock().tryLock())
            .run(it -> it.backing().readLock().unlock())
            .ask(it -> it.backing().writeLock().tryLock()),
        Script.of("StampedLock", StampedLock::new).ask(StampedLock::tryWriteLock),
        Script.of("Semaphore", () -> new Semaphore(1, true))
            .ask(Semaphore::tryAcquire)
            .ask(Semaphore::isFair),
        Script.of("latch", () -> new CountDownLatch(3))
            .run(CountDownLatch::countDown)
            .ask(CountDownLatch::getCount),
        Script.of("LongAdder", LongAdder::new).run(it -> it.add(5)).ask(LongAdder::sum),
        Script.of("DoubleAdder", DoubleAdder::new).run(it -> it.add(0.1)).ask(DoubleAdder::sum),
        Script.of("accumulator", () -> new LongAccumulator(Long::max, 2))
            .ask(LongAccumulator::get)
            .run(it -> it.accumulate(9))
            .ask(LongAccumulator::getThenReset),
        Script.of("stamped", () -> new AtomicStampedReference<>("a", 1))
            .ask(it -> it.compareAndSet(it.getReference(), "b", 1, 2))
            .ask(AtomicStampedReference::getStamp),
        Script.of("markable", () -> new AtomicMarkableReference<>("a", false))
            .ask(AtomicMarkableReference::isMarked)
            .ask(it -> it.attemptMark(it.getReference(), true)),
        future("completed", () -> CompletableFuture.completedFuture("a")),
        future("completed with null", () -> CompletableFuture.completedFuture(null)),
        future("failed", () -> CompletableFuture.failedFuture(new IOException("a"))),
        future("cancelled", () -> CompletableFuture.failedFuture(new CancellationException())),
        Script.of(
                "references to what is held",
                () -> {
                  List<Integer> held = new ArrayList<>();
                  return List.of(held, new WeakReference<>(held), new SoftReference<>(held));
                })
            .ask(it -> ((WeakReference<?>) it.get(1)).get() == it.get(0))
            .ask(it -> ((SoftReference<?>) it.get(2)).get() == it.get(0))
            .run(it -> ((WeakReference<?>) it.get(1)).clear()));
  }

  private static Script<?> future(String name, Callable<CompletableFuture<String>> maker) {
    return Script.of(name, maker)
        .ask(CompletableFuture::join)
        .ask(CompletableFuture::isCancelled)
        .ask(it -> it.handle((result, failure) -> result + " " + failure).join());
  }

  private static Stream<Script<?>> generators() {
    Stream<Script<?>> algorithms =
        RandomGeneratorFactory.all()
            .filter(factory -> !factory.name().equals("SecureRandom"))
            .map(factory -> generator(factory.name(), () -> factory.create(42)));
    return Stream.concat(
        algorithms, Stream.of(generator("split", () -> new SplittableRandom(1).split())));
  }

  private static Script<?> generator(String name, Callable<RandomGenerator> maker) {
    return Script.of(name, maker)
        .ask(RandomGenerator::nextGaussian)
        .ask(it -> it.nextInt(1000))
        .ask(it -> it.longs(2).toArray());
  }

  private static Stream<Script<?>> names() {
    byte[] six = new byte[16];
    return Stream.of(
        equal("Locale", () -> Locale.forLanguageTag("de-CH-u-nu-arab")),
        equal("ill-formed Locale", () -> new Locale("en_US")),
        equal("root Locale", () -> Locale.ROOT),
        equal("Charset", () -> StandardCharsets.UTF_16LE),
        equal("Path", () -> Path.of("a", "..", "b")),
        equal("File", () -> new File("/a/b")),
        shown("URL", () -> new URL("https://me@bank.invalid:8/a?b#c")),
        equal("address", () -> InetAddress.getByAddress(new byte[] {10, 0, 0, 1})),
        equal("scoped address", () -> Inet6Address.getByAddress("bank.invalid", six, 3)),
        equal("socket address", () -> new InetSocketAddress(InetAddress.getByAddress(six), 1)),
        equal("unresolved", () -> InetSocketAddress.createUnresolved("bank.invalid", 443)),
        equal("Level", () -> Level.FINE),
        equal("Logger", () -> Logger.getLogger("audit")),
        Script.of("System.Logger", () -> System.getLogger("audit")).ask(System.Logger::getName),
        equal("public key", KEYS::getPublic),
        Script.of("key pair", () -> KEYS).ask(it -> it.getPrivate().equals(KEYS.getPrivate())),
        equal("key", () -> new SecretKeySpec(new byte[] {1}, "AES")),
        Script.of("IV", () -> new IvParameterSpec(new byte[] {1})).ask(IvParameterSpec::getIV));
  }

  private static Stream<Script<?>> dates() {
    return Stream.of(
        equal("Timestamp", () -> Timestamp.from(NOON)),
        equal("sql.Date", () -> new java.sql.Date(5)),
        equal("Time", () -> new Time(5)),
        equal("TimeZone", () -> TimeZone.getTimeZone("Europe/Berlin")),
        equal("offset TimeZone", () -> TimeZone.getTimeZone("GMT+02:30")),
        Script.of("SimpleTimeZone", () -> new SimpleTimeZone(1, "a", 2, 1, 0, 0, 9, 1, 0, 0))
            .ask(it -> it.getOffset(NOON.plusSeconds(9_000_000).toEpochMilli())),
        equal("clock", () -> Clock.offset(Clock.fixed(NOON, ZoneOffset.UTC), Duration.ofDays(1))),
        equal("WeekFields", () -> WeekFields.ISO),
        Script.of("Calendar", () -> new GregorianCalendar(2024, Calendar.JANUARY, 31))
            .run(it -> it.set(Calendar.DAY_OF_WEEK, Calendar.MONDAY))
            .run(it -> it.set(Calendar.WEEK_OF_MONTH, 2))
            .ask(it -> it.isSet(Calendar.DAY_OF_YEAR))
            .ask(Calendar::getTimeInMillis)
            .run(it -> it.add(Calendar.MONTH, 1))
            .ask(it -> it.getActualMaximum(Calendar.DAY_OF_MONTH))
            .run(it -> it.roll(Calendar.WEEK_OF_YEAR, 50))
            .run(it -> it.setTimeZone(TimeZone.getTimeZone("Asia/Tokyo")))
            .ask(it -> it.get(Calendar.HOUR_OF_DAY))
            .run(it -> it.set(Calendar.DAY_OF_MONTH, 40))
            .ask(Calendar::getTimeInMillis)
            .run(it -> it.setLenient(false)),
        Script.of("SimpleDateFormat", () -> new SimpleDateFormat("d MMM yy", Locale.FRANCE))
            .ask(it -> it.format(Date.from(NOON)))
            .ask(it -> it.parse("32 mars 24"))
            .run(it -> it.setTimeZone(TimeZone.getTimeZone("Pacific/Auckland")))
            .ask(it -> it.parse("1 mars 24"))
            .run(it -> it.set2DigitYearStart(new Date(-3_000_000_000_000L)))
            .run(it -> it.setLenient(false)),
        formatter("ISO formatter", () -> DateTimeFormatter.ISO_INSTANT),
        formatter(
            "RFC formatter", () -> DateTimeFormatter.RFC_1123_DATE_TIME.withZone(ZoneOffset.UTC)),
        formatter(
            "ISO in a zone",
            () -> DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneId.of("Asia/Tokyo"))),
        formatter("localized", () -> DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG)),
        formatter(
            "pattern", () -> DateTimeFormatter.ofPattern("EEE d MMM yy w B z VV", Locale.FRANCE)));
  }

  private static Script<?> formatter(String name, Callable<DateTimeFormatter> maker) {
    ZonedDateTime time = NOON.atZone(ZoneId.of("Europe/Paris"));
    return Script.of(name, maker)
        .ask(it -> it.format(time))
        .ask(it -> it.parse(it.format(time)).isSupported(ChronoField.YEAR));
  }

  private static Stream<Script<?>> texts() {
    return Stream.of(
        Script.of("Pattern", () -> Pattern.compile("a(?i)b", Pattern.DOTALL))
            .ask(it -> List.of(it.matcher("Ab").matches(), it.matcher("aB").matches(), it.flags())),
        Script.of("DecimalFormat", () -> NumberFormat.getCurrencyInstance(Locale.GERMANY))
            .ask(it -> it.format(1234.565))
            .run(it -> it.setRoundingMode(RoundingMode.UP))
            .ask(it -> it.format(0.001))
            .run(it -> it.setMaximumFractionDigits(1)),
        Script.of("StringJoiner", () -> new StringJoiner(",", "<", ">").setEmptyValue("none"))
            .ask(Object::toString)
            .ask(it -> it.add("")),
        Script.of("StringWriter", StringWriter::new).ask(it -> it.append("a")),
        Script.of("tokenizer", () -> new StringTokenizer("a b")).ask(StringTokenizer::nextToken),
        Script.of("output", ByteArrayOutputStream::new)
            .run(it -> it.write(7))
            .ask(ByteArrayOutputStream::toByteArray),
        Script.of("input", () -> new ByteArrayInputStream(new byte[] {4})).ask(InputStream::read),
        Script.of("Base64", Base64::getUrlEncoder).ask(it -> it.encodeToString(new byte[] {-1})),
        Script.of("HexFormat", () -> HexFormat.of().withUpperCase()).ask(it -> it.toHexDigits(255)),
        Script.of("statistics", DoubleSummaryStatistics::new)
            .run(it -> it.accept(0.1))
            .ask(Object::toString),
        checksum("CRC32", CRC32::new),
        checksum("CRC32C", CRC32C::new),
        checksum("Adler32", Adler32::new),
        digest("MD5"),
        digest("SHA-1"),
        digest("SHA-256"),
        digest("SHA-512"),
        digest("SHA3-256"));
  }

  private static Script<?> checksum(String name, Callable<Checksum> maker) {
    return Script.of(name, maker).run(it -> it.update(7)).ask(Checksum::getValue);
  }

  private static Script<?> digest(String algorithm) {
    return Script.of(algorithm, () -> MessageDigest.getInstance(algorithm))
        .run(it -> it.update((byte) 1))
        .run(it -> it.update(new byte[200]))
        .ask(MessageDigest::digest);
  }

  private static <T> Script<T> shown(String name, Callable<T> maker) {
    return Script.of(name, maker).ask(Object::toString).ask(Object::getClass);
  }

  private static <T> Script<T> equal(String name, Callable<T> maker) {
    return shown(name, maker).ask(it -> it.equals(maker.call()));
  }
}
