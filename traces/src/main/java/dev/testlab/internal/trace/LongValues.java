package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Leaves the middle out of long values, so that a trace stays small enough to read back. The longer
 * the trace has become, the less it keeps of each. The hash of a step still covers everything.
 */
public final class LongValues {
  private static final Pattern GAP = Pattern.compile("…\\((\\d{1,9}) more\\)…");
  private static final Value TOO_DEEP = new Value.Symbol("…");
  private static final int CHARS_PER_PART = 8;

  /** How much stays at each end of a collection and of a string, and how deep. */
  private record Cut(int elements, int chars, int depth) {}

  private static final List<Cut> CUTS =
      List.of(new Cut(100, 5_000, 50), new Cut(10, 200, 8), new Cut(1, 30, 3));

  private long written;

  /**
   * {@code scrub} runs first if anything is left out, since a secret that is cut in two would stay.
   */
  public Value shorten(Value value, UnaryOperator<Value> scrub) {
    int allowed = written < 2_000_000 ? 20_000 : written < 8_000_000 ? 1_000 : 200;
    Value kept = value;
    if (sizeOf(value, allowed) > allowed) {
      Value clean = scrub.apply(value);
      for (int i = 0; i < CUTS.size() && sizeOf(kept, allowed) > allowed; i++) {
        kept = cut(clean, CUTS.get(i), 0);
      }
    }
    written += sizeOf(kept, Integer.MAX_VALUE);
    return kept;
  }

  /** Estimates the characters of a value in a file, and stops counting past {@code limit}. */
  private static long sizeOf(Value value, long limit) {
    List<Value> parts = value.parts();
    long size = CHARS_PER_PART + (parts.isEmpty() ? value.show().length() : 0L);
    for (int i = 0; i < parts.size() && size <= limit; i++) {
      size += sizeOf(parts.get(i), limit - size);
    }
    return value instanceof Value.Struct struct
        ? size + CHARS_PER_PART * (2L + struct.fields().size())
        : size;
  }

  private static Value cut(Value value, Cut cut, int depth) {
    Value outer = value;
    if (value instanceof Value.Sequence sequence) {
      outer = new Value.Sequence(ends(sequence.elements(), cut, gap -> gap));
    } else if (value instanceof Value.Members members) {
      outer = new Value.Members(ends(members.elements(), cut, gap -> gap));
    } else if (value instanceof Value.Table table) {
      outer = new Value.Table(ends(table.entries(), cut, gap -> Map.entry(gap, gap)));
    } else if (value instanceof Value.Text text && text.text().length() > 3 * cut.chars()) {
      String whole = text.text();
      return new Value.Text(
          whole.substring(0, cut.chars())
              + gap(whole.length() - 2 * cut.chars())
              + whole.substring(whole.length() - cut.chars()));
    }
    return depth == cut.depth() && !outer.parts().isEmpty()
        ? TOO_DEEP
        : outer.mapParts(part -> cut(part, cut, depth + 1));
  }

  private static <T> List<T> ends(List<T> all, Cut cut, Function<Value, T> asElement) {
    int leftOut = all.size() - 2 * cut.elements();
    if (leftOut <= 1) {
      return all;
    }
    List<T> kept = new ArrayList<>(all.subList(0, cut.elements()));
    kept.add(asElement.apply(new Value.Symbol(gap(leftOut))));
    kept.addAll(all.subList(cut.elements() + leftOut, all.size()));
    return kept;
  }

  private static String gap(int count) {
    return "…(" + count + " more)…";
  }

  /** Tells whether a value with no parts is what shortening may have left of {@code whole}. */
  static boolean standsFor(Value recorded, Value whole) {
    if (recorded instanceof Value.Text text && whole instanceof Value.Text other) {
      Matcher gap = GAP.matcher(text.text());
      return gap.find()
          && other.text().length()
              == text.text().length() - gap.group().length() + Integer.parseInt(gap.group(1))
          && other.text().startsWith(text.text().substring(0, gap.start()))
          && other.text().endsWith(text.text().substring(gap.end()));
    }
    return recorded.equals(TOO_DEEP);
  }

  /**
   * Returns the parts of {@code whole} with the same ones left out as {@code recorded} lacks, if
   * that can be.
   */
  static List<Value> partsLike(Value recorded, Value whole) {
    List<Value> shown = recorded.parts();
    List<Value> all = whole.parts();
    int width = recorded instanceof Value.Table ? 2 : 1;
    int atEachEnd = (shown.size() - width) / 2;
    if (all.size() <= shown.size()
        || shown.isEmpty()
        || !shown
            .get(atEachEnd)
            .equals(new Value.Symbol(gap((all.size() - 2 * atEachEnd) / width)))) {
      return all;
    }
    List<Value> parts = new ArrayList<>(all.subList(0, atEachEnd));
    parts.addAll(shown.subList(atEachEnd, atEachEnd + width));
    parts.addAll(all.subList(all.size() - atEachEnd, all.size()));
    return parts;
  }
}
