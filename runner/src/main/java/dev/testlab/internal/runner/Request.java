package dev.testlab.internal.runner;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.runner.StrategyKind.Feature;
import dev.testlab.internal.search.Progress;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.seeded.Sampling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a user can ask of a run. Both the command line and the Java API fill one in. */
public final class Request implements Cloneable {
  public static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);

  /** A profile examines this many different violations of one search. */
  public static final int MAX_VIOLATIONS = 64;

  private static final int MAX_THREADS = 1_024;

  public Map<String, String> parameters = Map.of();
  public List<Path> classpath = List.of();
  public Path out = Path.of("testlab-out");
  public StrategyKind strategy = StrategyKind.EXHAUSTIVE;
  public Reductions reductions = Reductions.AUTO;
  public int threads = Runtime.getRuntime().availableProcessors();
  public boolean exact;
  public int fingerprintBits = Long.SIZE;
  public boolean keepGoing;
  public boolean audit;
  public boolean swarm;
  public long seed;

  /** How many failing runs a seeded search that keeps going reports for each property. */
  public int samples = 1;

  public long maxRuns = Long.MAX_VALUE;
  public long maxStates = Long.MAX_VALUE;
  public int maxDepth = Integer.MAX_VALUE;
  public long maxMemoryBytes = Long.MAX_VALUE;
  public Duration maxTime = FOR_EVER;
  public Duration maxHandlerTime = Duration.ofSeconds(10);
  public @Nullable Path checkpoint;
  public Duration checkpointEvery = Duration.ofMinutes(5);

  /** Whether a checkpoint that cannot be resumed is replaced, and not refused. */
  public boolean replacesCheckpoint;

  /** The URL of a Spark master, or {@link EngineProvider#SUBMITTED}. */
  public @Nullable String spark;

  public Consumer<Progress> listener = progress -> {};

  public Request copy() {
    try {
      return (Request) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Refuses a value that makes no sense whatever the others are, under the name of its option. */
  public void checkValues() {
    require(
        threads >= 1 && threads <= MAX_THREADS,
        "--threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    require(maxStates >= 1, "--max-states must be at least 1, not " + maxStates);
    require(maxRuns >= 1, "--max-runs must be at least 1, not " + maxRuns);
    require(maxDepth >= 0, "--max-depth cannot be negative");
    require(maxMemoryBytes >= 1, "--max-memory must be more than 0");
    require(maxTime.compareTo(Duration.ZERO) > 0, "--max-time must be more than 0");
    require(maxHandlerTime.compareTo(Duration.ZERO) > 0, "--max-handler-time must be more than 0");
    require(
        !Files.exists(out) || Files.isDirectory(out),
        "--out must name a folder, but " + out + " is a file");
    require(
        fingerprintBits == Long.SIZE || fingerprintBits == 2 * Long.SIZE,
        "--fingerprint-bits must be 64 or 128, not " + fingerprintBits);
    require(checkpointEvery.compareTo(Duration.ZERO) > 0, "--checkpoint-every must be more than 0");
  }

  /**
   * Refuses options that do not go together. It is for the finished request, so their order is
   * free.
   */
  void checkCombination() {
    String named = "--strategy " + strategy.word();
    require(
        !exact || fingerprintBits == Long.SIZE,
        "--exact compares whole states; leave it or --fingerprint-bits out");
    require(!swarm || isSeeded(), "--swarm varies seeded runs; add --strategy random or pct");
    require(
        strategy.has(Feature.REDUCTIONS) || reductions.wanted().isEmpty(),
        named
            + (isSeeded() ? " uses no reduction" : " has a reduction of its own")
            + "; leave --reduction out");
    require(
        !audit || !isSeeded(),
        "--audit compares two complete searches, and a seeded one is never complete; leave one of"
            + " them out");
    require(
        !audit || !strategy.has(Feature.REDUCTIONS) || !reductions.equals(Reductions.NONE),
        "--audit compares a reduced search with an unreduced one; leave --reduction none out");
    if (checkpoint != null) {
      require(
          strategy.has(Feature.CHECKPOINTS),
          "--checkpoint saves an exhaustive search, and not "
              + named
              + (isSeeded() ? "; a seeded one carries on with a later --seed" : ""));
      require(spark == null, "--checkpoint saves a local search; leave it or --spark out");
      requireFingerprintsOnly("--checkpoint");
    }
    if (spark != null) {
      require(strategy.has(Feature.SPARK), named + " runs on one thread; leave it or --spark out");
      requireFingerprintsOnly("--spark");
    }
  }

  private void requireFingerprintsOnly(String option) {
    require(
        !exact,
        "--exact keeps whole states in this JVM's memory; with "
            + option
            + ", take --fingerprint-bits 128 instead");
    require(
        !audit,
        "--audit compares two searches in this JVM's memory; leave it or " + option + " out");
  }

  public boolean isSeeded() {
    return strategy.isSeeded();
  }

  public Settings settings() {
    boolean hasNoEnd = isSeeded() && maxRuns == Long.MAX_VALUE && maxTime.equals(FOR_EVER);
    return new Settings(
        threads,
        exact,
        fingerprintBits > Long.SIZE,
        keepGoing || audit,
        maxStates,
        maxDepth,
        hasNoEnd ? Sampling.DEFAULT_RUNS : maxRuns);
  }

  private static void require(boolean condition, String mistake) {
    if (!condition) {
      throw new InputException(mistake);
    }
  }
}
