package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Leaves the middle out of long collections, so that a trace stays small enough to read back. The
 * hash of a step still covers every element.
 */
public final class LongValues {
  private static final int KEPT_AT_EACH_END = 500;
  private static final int MAX_CHARS = 100_000;

  private LongValues() {}

  public static Value shorten(Value value) {
    return shortenOutermost(value).mapParts(LongValues::shorten);
  }

  /** Doing it twice changes nothing more, so a recorded value can be compared with a whole one. */
  static Value shortenOutermost(Value value) {
    if (value instanceof Value.Sequence sequence) {
      return new Value.Sequence(shorten(sequence.elements(), gap -> gap));
    } else if (value instanceof Value.Members members) {
      return new Value.Members(shorten(members.elements(), gap -> gap));
    } else if (value instanceof Value.Table table) {
      return new Value.Table(shorten(table.entries(), gap -> Map.entry(gap, gap)));
    } else if (value instanceof Value.Text text && text.text().length() > 2 * MAX_CHARS) {
      String whole = text.text();
      return new Value.Text(
          whole.substring(0, MAX_CHARS / 2)
              + gap(whole.length() - MAX_CHARS).show()
              + whole.substring(whole.length() - MAX_CHARS / 2));
    }
    return value;
  }

  private static <T> List<T> shorten(List<T> all, Function<Value, T> asElement) {
    int leftOut = all.size() - 2 * KEPT_AT_EACH_END;
    if (leftOut <= 1) {
      return all;
    }
    List<T> kept = new ArrayList<>(all.subList(0, KEPT_AT_EACH_END));
    kept.add(asElement.apply(gap(leftOut)));
    kept.addAll(all.subList(KEPT_AT_EACH_END + leftOut, all.size()));
    return kept;
  }

  private static Value gap(int count) {
    return new Value.Symbol("(" + count + " more)");
  }

  /** Tells whether {@code value} has been shortened anywhere. */
  public static boolean hasGap(Value value) {
    return value instanceof Value.Text text
        ? text.text().length() > MAX_CHARS && text.text().startsWith("(", MAX_CHARS / 2)
        : (value instanceof Value.Symbol symbol && symbol.text().endsWith(" more)"))
            || value.parts().stream().anyMatch(LongValues::hasGap);
  }
}
