package dev.testlab.internal.codec;

import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps some fields out of descriptions, and remembers what they held, so that copies of it can be
 * taken out of other values and texts. Threads may share it.
 */
public final class Secrets {
  /** Stands for whatever is hidden. */
  public static final Value HIDDEN = new Value.Symbol("(redacted)");

  /** A secret goes before one that is part of it. */
  private static final Comparator<String> LONGEST_FIRST =
      Comparator.comparingInt(String::length).reversed().thenComparing(text -> text);

  final Predicate<Field> isSecret;
  private final Set<String> spellings = ConcurrentHashMap.newKeySet();
  private final Set<Integer> lengths = ConcurrentHashMap.newKeySet();

  public Secrets(Predicate<Field> isSecret) {
    this.isSecret = isSecret;
  }

  /**
   * Hides, from now on, all that {@code secret} holds at this moment. Returns how many objects that
   * is.
   */
  public int remember(@Nullable Object secret) {
    return secret == null ? 0 : Spellings.of(secret, this::add);
  }

  private boolean add(String spelling) {
    boolean isNew = spellings.add(spelling);
    if (isNew) {
      lengths.add(spelling.length());
    }
    return isNew;
  }

  /** Also hides what {@code other} has met. */
  public void addAll(Secrets other) {
    other.spellings.forEach(this::add);
  }

  /**
   * Forgets everything once there are more than {@code most} spellings, and tells whether it did.
   */
  public boolean clearBeyond(int most) {
    boolean isFull = spellings.size() > most;
    if (isFull) {
      spellings.clear();
    }
    return isFull;
  }

  public String scrub(String text) {
    String clean = text;
    for (String spelling : within(text).distinct().sorted(LONGEST_FIRST).toList()) {
      clean = clean.replace(spelling, HIDDEN.show());
    }
    return clean;
  }

  /** Hides each string, number, symbol or array in {@code value} that holds a secret. */
  public Value scrub(Value value) {
    if (spellings.isEmpty()) {
      return value;
    }
    List<Value> parts = value.parts();
    if (parts.isEmpty()) {
      return value instanceof Value.Struct || !isIn(value.show()) ? value : HIDDEN;
    }
    // A copy as characters or bytes is spread over the elements.
    boolean isSpeltOut =
        value instanceof Value.Sequence
            && parts.stream().allMatch(Secrets::isCharacterOrByte)
            && isIn(value.show());
    return isSpeltOut ? HIDDEN : value.mapParts(this::scrub);
  }

  private static boolean isCharacterOrByte(Value value) {
    return value.parts().isEmpty() && value.show().length() <= "-128".length();
  }

  private boolean isIn(String text) {
    return within(text).findAny().isPresent();
  }

  /**
   * Returns the spellings that a text has. Of many, it is faster to look up each piece of the text.
   */
  private Stream<String> within(String text) {
    if (spellings.size() < (long) text.length() * lengths.size()) {
      return spellings.stream().filter(text::contains);
    }
    return lengths.stream()
        .flatMap(
            length ->
                IntStream.rangeClosed(0, text.length() - length)
                    .mapToObj(at -> text.substring(at, at + length)))
        .filter(spellings::contains);
  }
}
