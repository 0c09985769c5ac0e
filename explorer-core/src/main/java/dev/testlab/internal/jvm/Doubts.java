package dev.testlab.internal.jvm;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hooks.Scopes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The questions to which a plain JVM could give another answer than a copy does, and which are no
 * choices. Code is first run with the first answer to each, and then with the others. If it does
 * the same each time, the question costs nothing. Otherwise the search must keep more, or refuse.
 * One thread uses an instance at a time.
 */
public final class Doubts {
  private static final int MAX_DOUBTS = 64;

  /** What a question is about. */
  public enum Kind {
    /** The order of a table whose keys hash by value, and whose history the copy has lost. */
    LAYOUT,
    /** Whether two equal values were one object. */
    IDENTITY,
    /** The order of a table that may have any, where that cannot be a choice. */
    ORDER,
    LARGE_ORDER,
    CLOCK,
    IDENTITY_HASH,
    RANDOM
  }

  private static final class Doubt {
    final Kind kind;
    final long key;

    /** How many answers there are; 0 for too many. */
    int width;

    int answer;
    String line = "";

    Doubt(Kind kind, long key) {
      this.kind = kind;
      this.key = key;
    }
  }

  private final List<Doubt> doubts = new ArrayList<>();
  private boolean isVarying;
  private boolean notesLines;
  private int clockReads;

  /** Forgets the questions of the code that was run last. */
  public void clear() {
    doubts.clear();
  }

  /** Begins one run of the code, with all of an opaque node's past that it replays. */
  public void beginRun() {
    clockReads = 0;
  }

  int countClockRead() {
    return clockReads++;
  }

  public boolean isEmpty() {
    return doubts.isEmpty();
  }

  /** Tells whether some question gets another answer than its first. */
  public boolean isVarying() {
    return isVarying;
  }

  /** Returns the answer for this run. The same {@code key} is the same question. */
  int ask(Kind kind, long key, int width) {
    Doubt found = null;
    for (int i = 0; i < doubts.size() && found == null; i++) {
      found = doubts.get(i).kind == kind && doubts.get(i).key == key ? doubts.get(i) : null;
    }
    if (found == null) {
      if (doubts.size() > MAX_DOUBTS && isRefinable(kind)) {
        return 0;
      }
      found = new Doubt(kind, key);
      doubts.add(found);
    }
    found.width = Math.max(found.width, width);
    if (notesLines && found.line.isEmpty()) {
      found.line = Scopes.line();
    }
    return found.answer;
  }

  private static boolean isRefinable(Kind kind) {
    return kind == Kind.LAYOUT || kind == Kind.IDENTITY;
  }

  /**
   * Runs the code again with the other answers, and returns what is wrong if it ever disagrees.
   *
   * @param agrees runs the code, and tells whether it did as with the first answers
   * @throws Refinement if keeping more in the state would settle it
   */
  public Optional<String> settle(BooleanSupplier agrees) {
    try {
      isVarying = true;
      Doubt cause = findCause(agrees);
      if (cause == null) {
        return Optional.empty();
      }
      notesLines = true;
      var unused = agrees.getAsBoolean();
      return Optional.of(explain(cause));
    } finally {
      isVarying = false;
      notesLines = false;
      doubts.clear();
    }
  }

  /** Like {@link #settle}, for code whose disagreement is no fault. */
  public boolean allAgree(BooleanSupplier agrees) {
    try {
      isVarying = true;
      return findCause(agrees) == null;
    } finally {
      isVarying = false;
      doubts.clear();
    }
  }

  private @Nullable Doubt findCause(BooleanSupplier agrees) {
    List<Doubt> combinable = new ArrayList<>();
    long combinations = 1;
    for (int i = 0; i < doubts.size(); i++) {
      Doubt doubt = doubts.get(i);
      if (isRefinable(doubt.kind) && (doubt.width == 0 || doubts.size() > MAX_DOUBTS)) {
        return doubt;
      }
      for (doubt.answer = 1; doubt.answer < doubt.width; doubt.answer++) {
        if (!agrees.getAsBoolean()) {
          return doubt;
        }
      }
      doubt.answer = 0;
      if (isRefinable(doubt.kind) || doubt.kind == Kind.ORDER) {
        combinable.add(doubt);
        combinations = Math.min(Integer.MAX_VALUE, combinations * doubt.width);
      }
    }
    return combinable.size() < 2 ? null : findAmong(combinable, combinations, agrees);
  }

  /** Two answers together may change what neither does alone. */
  private static @Nullable Doubt findAmong(
      List<Doubt> combinable, long combinations, BooleanSupplier agrees) {
    boolean triesAll = combinations <= Orders.MAX_ORDERS;
    for (Doubt doubt : combinable) {
      if (!triesAll && isRefinable(doubt.kind)) {
        return doubt;
      }
    }
    for (int number = 1; number < Math.min(combinations, Orders.MAX_ORDERS); number++) {
      int rest = number;
      Doubt cause = null;
      for (int i = 0; i < combinable.size(); i++) {
        Doubt doubt = combinable.get(i);
        doubt.answer =
            triesAll ? rest % doubt.width : Math.floorMod(Hashes.of(number, i), doubt.width);
        rest /= doubt.width;
        cause = doubt.answer > 0 && (cause == null || isRefinable(doubt.kind)) ? doubt : cause;
      }
      if (!agrees.getAsBoolean()) {
        return cause != null ? cause : combinable.get(0);
      }
    }
    return null;
  }

  private static String explain(Doubt cause) {
    String at = cause.line.isEmpty() ? "" : " at " + cause.line;
    return switch (cause.kind) {
      case LAYOUT -> throw Refinement.keepLayout(cause.line);
      case IDENTITY -> throw Refinement.keepIdentity(cause.line);
      case ORDER ->
          "it depends on the order of a hash table"
              + at
              + ", which differs from JVM to JVM; sort the elements first";
      case LARGE_ORDER ->
          "it depends on the order of a hash table"
              + at
              + ", which differs from JVM to JVM, and has"
              + " more than "
              + Orders.MAX_KEYS
              + " elements, too many to try every order; sort them, use"
              + " a LinkedHashSet or an EnumSet, or pick with context.choose(...)";
      case CLOCK ->
          "it depends on the system clock, which it reads"
              + at
              + "; add setup.time(), which makes that"
              + " the node's clock, and read it only in handlers";
      case IDENTITY_HASH ->
          "it depends on an identity hash code"
              + at
              + ", such as an enum constant's, which differs"
              + " from JVM to JVM; hash a name or an id instead";
      case RANDOM -> "it depends on a random number drawn" + at + "; draw that in a handler";
    };
  }
}
