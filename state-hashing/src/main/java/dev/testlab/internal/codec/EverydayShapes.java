package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import java.nio.Buffer;
import java.security.Key;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.time.DayOfWeek;
import java.time.chrono.Chronology;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The list of the JDK's classes that service code keeps in fields, beyond the plain data of {@link
 * JdkShapes} and the collections. A model that holds none of them never loads this class.
 */
final class EverydayShapes {
  private EverydayShapes() {}

  /** Returns null for a class that is not on the list. */
  static @Nullable Shape of(Object value, Shapes shapes) {
    Class<?> type = value.getClass();
    String name = type.getName();
    if (value instanceof Throwable) {
      return exception(type, shapes);
    } else if (value instanceof Buffer) {
      return new BufferShape(type);
    } else if (value instanceof PublicKey || value instanceof PrivateKey) {
      return SecurityShapes.key((Key) value);
    } else if (name.startsWith("java.util.concurrent.")) {
      return ConcurrentShapes.of(type);
    } else if (name.startsWith("java.sql.")) {
      return SqlShapes.of(type);
    } else if (name.startsWith("jdk.random.") || name.startsWith("jdk.internal.random.")) {
      return new MirrorShape(type, Sharing.MUTABLE);
    }
    Shape shape = byName(type, shapes);
    shape = shape != null ? shape : NameShapes.of(value);
    return shape != null ? shape : Loggers.of(type);
  }

  static Shape exception(Class<?> type, Shapes shapes) {
    return withSentinels(new ThrowableShape(type), type, shapes);
  }

  private static @Nullable Shape byName(Class<?> type, Shapes shapes) {
    return switch (type.getName()) {
      case "java.io.ByteArrayInputStream",
          "java.security.KeyPair",
          "java.security.spec.PKCS8EncodedKeySpec",
          "java.security.spec.X509EncodedKeySpec",
          "java.util.DoubleSummaryStatistics",
          "java.util.IntSummaryStatistics",
          "java.util.LongSummaryStatistics",
          "java.util.StringTokenizer",
          "java.util.zip.Adler32",
          "java.util.zip.CRC32",
          "java.util.zip.CRC32C",
          "javax.crypto.spec.GCMParameterSpec",
          "javax.crypto.spec.IvParameterSpec",
          "javax.crypto.spec.SecretKeySpec" ->
          new MirrorShape(type, Sharing.MUTABLE);
      case "java.time.Clock$FixedClock",
          "java.time.Clock$OffsetClock",
          "java.time.Clock$TickClock",
          "java.time.format.DecimalStyle",
          "java.time.temporal.ValueRange" ->
          new MirrorShape(type, Sharing.VALUE);
      case "java.util.Base64$Decoder", "java.util.Base64$Encoder", "java.util.HexFormat" ->
          withSentinels(new MirrorShape(type, Sharing.MUTABLE).describedByClass(), type, shapes);
      case "java.nio.ByteOrder" ->
          new FamilyShape(
              type.getName(),
              (order, known) ->
                  known.register(
                      new ConstantShape(type.getName() + "#" + order, order.toString(), order)));
      case "java.time.chrono.IsoChronology",
          "java.time.chrono.JapaneseChronology",
          "java.time.chrono.MinguoChronology",
          "java.time.chrono.ThaiBuddhistChronology" ->
          new AtomShape<>(Chronology.class, Chronology::getId, Chronology::of);
      case "java.time.temporal.WeekFields" -> weekFields();
      case "java.time.format.DateTimeFormatter" ->
          withSentinels(
              new MirrorShape(type, Sharing.MUTABLE).describedByField("printerParser"),
              type,
              shapes);
      case "java.time.format.DateTimeFormatterBuilder$CompositePrinterParser" ->
          new FamilyShape(type.getName(), new DateTimeLayouts()::shapeOf);
      case "java.util.GregorianCalendar" -> CalendarShapes.calendar();
      case "sun.util.calendar.ZoneInfo" -> CalendarShapes.zone();
      case "java.util.SimpleTimeZone" ->
          new MirrorShape(
                  type,
                  Sharing.MUTABLE,
                  "cache",
                  "cacheYear",
                  "cacheStart",
                  "cacheEnd",
                  "monthLength",
                  "zoneId")
              .describedByField("ID");
      case "java.text.SimpleDateFormat" -> CalendarShapes.dateFormat();
      case "java.text.DecimalFormat" -> TextShapes.decimalFormat();
      case "java.text.DecimalFormatSymbols" -> TextShapes.decimalSymbols();
      case "java.util.regex.Pattern" -> withSentinels(TextShapes.pattern(), type, shapes);
      case "java.util.StringJoiner" -> TextShapes.joiner();
      case "java.io.StringWriter" -> TextShapes.stringWriter();
      case "java.io.ByteArrayOutputStream" -> TextShapes.byteStream();
      case "java.security.MessageDigest$Delegate",
          "java.security.MessageDigest$Delegate$CloneableDelegate" ->
          SecurityShapes.digest();
      case "java.lang.ref.SoftReference", "java.lang.ref.WeakReference" -> new ReferenceShape(type);
      case "java.util.Random" -> random();
      case "java.util.SplittableRandom" ->
          new MirrorShape(type, Sharing.MUTABLE, "proxy")
              .startingFrom(() -> new SplittableRandom(0));
      default -> null;
    };
  }

  /**
   * An object that equals only itself must still equal the static final field that it came from.
   */
  private static Shape withSentinels(Shape shape, Class<?> type, Shapes shapes) {
    List<ConstantShape> sentinels = shapes.constants().sentinels(type, type);
    if (sentinels.isEmpty()) {
      return shape;
    }
    Shape ordinary = shapes.register(shape);
    return new FamilyShape(
        type.getName(),
        (value, known) -> {
          for (ConstantShape sentinel : sentinels) {
            if (sentinel.constant == value) {
              return known.register(sentinel);
            }
          }
          return ordinary;
        });
  }

  private static Shape weekFields() {
    return PartsShape.<WeekFields>value(
            WeekFields.class,
            parts ->
                WeekFields.of(parts.get("firstDay", DayOfWeek.class), parts.number("minimalDays")))
        .part("firstDay", WeekFields::getFirstDayOfWeek)
        .part("minimalDays", WeekFields::getMinimalDaysInFirstWeek);
  }

  /** {@code nextGaussian} draws two numbers at a time, and keeps one for its next call. */
  private static Shape random() {
    return PartsShape.mutable(
            Random.class,
            parts -> {
              Random random = new Random(0);
              Internals.get(random, "seed", AtomicLong.class).set(parts.get("seed", Long.class));
              Double kept = parts.orNull("nextGaussian", Double.class);
              Internals.set(random, "haveNextNextGaussian", kept != null);
              Internals.set(random, "nextNextGaussian", kept == null ? 0 : kept);
              return random;
            })
        .part("seed", random -> Internals.get(random, "seed", AtomicLong.class).get())
        .part(
            "nextGaussian",
            random ->
                Internals.isSet(random, "haveNextNextGaussian")
                    ? Internals.get(random, "nextNextGaussian")
                    : null);
  }
}
