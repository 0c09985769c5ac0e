package dev.testlab.internal.codec;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Function;

/** An immutable value that its text tells in full. */
final class AtomShape<T> extends Shape {
  private final Class<T> type;
  private final Function<T, String> print;
  private final Function<String, T> parse;

  AtomShape(Class<T> type, Function<T, String> print, Function<String, T> parse) {
    // Currency alone has no hashCode of its own.
    super(type.getName(), Sharing.LEAF, type.getName().equals("java.util.Currency"));
    this.type = type;
    this.print = print;
    this.parse = parse;
  }

  @Override
  void write(Object value, Encoder out) {
    out.bytes.text(print.apply(type.cast(value)));
  }

  @Override
  Object read(Decoder in, int slot) {
    return in.substitute(parse.apply(in.text()));
  }

  @Override
  Value describe(Object value, Describer describer) {
    if (value instanceof Byte || value instanceof Short) {
      return new Value.Literal(value.toString());
    }
    if (value instanceof Double || value instanceof Float) {
      return new Value.Symbol(shortestDecimal((Number) value));
    }
    return new Value.Symbol(print.apply(type.cast(value)));
  }

  /** {@code Double.toString} changed in JDK 19, and a trace must read the same on either side. */
  private static String shortestDecimal(Number number) {
    double exact = number.doubleValue();
    if (!Double.isFinite(exact) || exact == 0) {
      return Double.toString(exact);
    }
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = new BigDecimal(exact).round(new MathContext(digits));
      if ((number instanceof Float ? (double) rounded.floatValue() : rounded.doubleValue())
          == exact) {
        return Math.abs(rounded.scale()) < 10 ? rounded.toPlainString() : rounded.toString();
      }
    }
  }
}
