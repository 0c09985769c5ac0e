package dev.testlab.internal.reports;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HexFormat;

/** Small pieces of wording that the reports share. */
public final class Text {
  private Text() {}

  /**
   * Returns a number with its thousands marked. It avoids {@code String.format}, which is slow to
   * start.
   */
  public static String number(long value) {
    StringBuilder digits = new StringBuilder(Long.toString(value));
    for (int place = digits.length() - 3; place > 0; place -= 3) {
      digits.insert(place, ',');
    }
    return digits.toString();
  }

  /** Returns, for example, {@code 1 step} or {@code 1,200 steps}. */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  public static String seconds(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis() / 10, 2) + " s";
  }

  /** Escapes whatever a terminal would obey rather than show, so that users' text stays text. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int point = text.codePointAt(i);
      if (point == '\n') {
        shown.append("\\n");
      } else if (isObeyed(point)) {
        shown.append("\\u").append(HexFormat.of().toHexDigits((char) point));
      } else {
        shown.appendCodePoint(point);
      }
    }
    return shown.toString();
  }

  private static boolean isObeyed(int point) {
    boolean setsDirection =
        (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    // Two more line breaks, and two characters that XML forbids.
    boolean isSpecial = point == 0x2028 || point == 0x2029 || point == 0xFFFE || point == 0xFFFF;
    return isSpecial
        || Character.isISOControl(point)
        || setsDirection
        || Character.getType(point) == Character.SURROGATE;
  }
}
