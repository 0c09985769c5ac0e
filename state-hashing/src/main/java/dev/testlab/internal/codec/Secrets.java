package dev.testlab.internal.codec;

import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Keeps some fields out of descriptions, and remembers what they held, so that copies of it can be
 * taken out of other values and texts. Not for threads to share.
 */
public final class Secrets {
  /** Stands for whatever is hidden. */
  public static final Value HIDDEN = new Value.Symbol("(redacted)");

  /** Anything shorter occurs everywhere by chance. */
  private static final int MIN_CHARS = 3;

  private final Predicate<Field> isSecret;

  /** Longest first, so that a secret goes before one that is part of it. */
  private final Set<String> spellings =
      new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(text -> text));

  public Secrets(Predicate<Field> isSecret) {
    this.isSecret = isSecret;
  }

  /** Returns what may be shown of a field. */
  public Value filter(Field field, Value value) {
    if (!isSecret.test(field)) {
      return value;
    }
    remember(value);
    return HIDDEN;
  }

  private void remember(Value value) {
    value.parts().forEach(this::remember);
    String text = value.show();
    // Names of constants, and true, false and null, say nothing once the field is hidden.
    boolean isData = value instanceof Value.Text || text.chars().anyMatch(Character::isDigit);
    if (value.parts().isEmpty() && isData && text.length() >= MIN_CHARS) {
      spellings.add(text);
    }
  }

  /** Also hides what {@code other} has met. */
  public void addAll(Secrets other) {
    spellings.addAll(other.spellings);
  }

  public String scrub(String text) {
    String clean = text;
    for (String spelling : spellings) {
      clean = clean.replace(spelling, HIDDEN.show());
    }
    return clean;
  }

  /** Hides each string, number or symbol in {@code value} that holds a secret. */
  public Value scrub(Value value) {
    if (spellings.isEmpty()) {
      return value;
    } else if (!value.parts().isEmpty()) {
      return value.mapParts(this::scrub);
    }
    return value instanceof Value.Struct || spellings.stream().noneMatch(value.show()::contains)
        ? value
        : HIDDEN;
  }
}
