package dev.testlab.internal.calls;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.jvm.Samples;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Decides what the clock and unseeded generators answer where nothing is known to depend on them.
 * Such a reading costs no states. Runs are repeated with other answers, to learn where that is
 * wrong.
 */
final class Sites {
  /** A site is one of these, and then the method that reads. */
  static final String CLOCK = "clock:";

  static final String RANDOM = "random:";

  private static final Instant OTHER_TIME = Instant.parse("2031-08-17T13:47:29.513Z");
  private static final long[] MILLIS_BETWEEN_READS = {1, 400 * 86_400_000L};

  /** Those that this run has met. */
  final Set<String> met = new TreeSet<>();

  /** How many variations those need. */
  int width;

  private final Predicate<String> varies;
  private final int variation;
  private int reads;

  Sites(Predicate<String> varies, int variation) {
    this.varies = varies;
    this.variation = variation;
  }

  static Sites plain() {
    return new Sites(site -> false, 0);
  }

  private boolean meet(String site, int samples) {
    met.add(site);
    width = Math.max(width, samples);
    return varies.test(site);
  }

  Instant time(String site) {
    return meet(site, MILLIS_BETWEEN_READS.length)
        ? OTHER_TIME.plusMillis(
            Math.min(reads++, 200) * MILLIS_BETWEEN_READS[variation % MILLIS_BETWEEN_READS.length])
        : Samples.ORIGIN;
  }

  long bits(String site, long usual) {
    return meet(site, 2) ? Hashes.of(usual, variation) : usual;
  }

  /** Two draws of one run get different samples, so that comparing them shows too. */
  int sample(String site, int count) {
    return meet(site, count) ? (variation + 1 + reads++) % count : 0;
  }
}
