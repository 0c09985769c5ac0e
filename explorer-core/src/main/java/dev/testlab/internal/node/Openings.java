package dev.testlab.internal.node;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a handler met that the JVM leaves open. {@link StepPaths} compares the runs of a
 * step by it.
 */
final class Openings {
  static final int NO_SALT = -1;

  /** Whether each open choice took its first option. */
  boolean tookFirstOptions = true;

  /** Which of their alternatives the fresh ids took, and which the fresh numbers. */
  final int[] salts = {NO_SALT, NO_SALT};

  /** The delays of timers and sleeps since the first bounded draw; null before it. */
  @Nullable List<Long> delays;

  /** By the key that a table has in {@link Extras#orders}, the order that it took. */
  final Map<Long, Taken> orders = new HashMap<>();

  /** Of an opaque node's objects afterwards, and of the handler's own choices. */
  long digest;

  long ownPicks;

  /** Where the first fresh value was drawn. */
  String freshLine = "";

  /** Order {@code number} of {@code count}. */
  record Taken(int number, int count) {}
}
