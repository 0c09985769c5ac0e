package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Patterns, number formats, and the objects that collect text or bytes. */
final class TextShapes {
  private TextShapes() {}

  static Shape pattern() {
    return PartsShape.mutable(
            Pattern.class, parts -> Pattern.compile(parts.text("regex"), parts.number("flags")))
        .part("regex", Pattern::pattern)
        // The getter also counts flags that the expression turns on halfway.
        .part("flags", pattern -> Internals.get(pattern, "flags"));
  }

  static Shape decimalFormat() {
    return new MirrorShape(
            DecimalFormat.class,
            Sharing.MUTABLE,
            "bigIntegerMultiplier",
            "bigDecimalMultiplier",
            "digitList",
            "positivePrefixFieldPositions",
            "positiveSuffixFieldPositions",
            "negativePrefixFieldPositions",
            "negativeSuffixFieldPositions",
            "isFastPath",
            "fastPathCheckNeeded",
            "fastPathData")
        .startingFrom(DecimalFormat::new)
        .afterRead(
            copy -> {
              // The setter hands the mode on to the digit list.
              DecimalFormat format = (DecimalFormat) copy;
              format.setRoundingMode(format.getRoundingMode());
            })
        .describedBy((format, describer) -> new Value.Symbol(show((DecimalFormat) format)));
  }

  /** Shows a sample, since {@code toPattern} differs between JDKs. */
  private static String show(DecimalFormat format) {
    DecimalFormat scratch = (DecimalFormat) format.clone();
    scratch.setRoundingMode(RoundingMode.DOWN);
    return "numbers like " + scratch.format(1234.5);
  }

  static Shape decimalSymbols() {
    return new MirrorShape(DecimalFormatSymbols.class, Sharing.MUTABLE, "hashCode")
        // The currency is looked up on first use, which must not tell states apart.
        .beforeWrite(symbols -> ((DecimalFormatSymbols) symbols).getCurrency())
        .describedByField("locale");
  }

  static Shape joiner() {
    PartsShape<StringJoiner> shape =
        PartsShape.mutable(StringJoiner.class, TextShapes::restoreJoiner)
            .part("joined", TextShapes::joined)
            .shownAs(StringJoiner::toString);
    for (String name : List.of("delimiter", "prefix", "suffix", "emptyValue")) {
      shape.part(name, joiner -> Internals.get(joiner, name));
    }
    return shape;
  }

  private static @Nullable String joined(StringJoiner joiner) {
    int size = Internals.get(joiner, "size", Integer.class);
    return size == 0
        ? null
        : String.join(
            Internals.get(joiner, "delimiter", String.class),
            Arrays.copyOf(Internals.get(joiner, "elts", String[].class), size));
  }

  private static StringJoiner restoreJoiner(PartsShape.Parts parts) {
    StringJoiner joiner =
        new StringJoiner(parts.text("delimiter"), parts.text("prefix"), parts.text("suffix"));
    String emptyValue = parts.orNull("emptyValue", String.class);
    if (emptyValue != null) {
      joiner.setEmptyValue(emptyValue);
    }
    String joined = parts.orNull("joined", String.class);
    return joined == null ? joiner : joiner.add(joined);
  }

  static Shape stringWriter() {
    return JdkShapes.mutable(
        StringWriter.class,
        StringWriter::getBuffer,
        StringBuffer.class,
        buffer -> {
          StringWriter writer = new StringWriter(0);
          Internals.set(writer, "buf", buffer);
          Internals.set(writer, "lock", buffer);
          return writer;
        });
  }

  static Shape byteStream() {
    return JdkShapes.mutable(
        ByteArrayOutputStream.class,
        ByteArrayOutputStream::toByteArray,
        byte[].class,
        bytes -> {
          ByteArrayOutputStream stream = new ByteArrayOutputStream();
          stream.writeBytes(bytes);
          return stream;
        });
  }
}
