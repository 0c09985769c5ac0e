package dev.testlab.runner;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.runner.Reductions;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.runner.StrategyKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The options of the command line, for Java. They are immutable: each method returns a changed
 * copy, and throws an {@link IllegalArgumentException} for a value that makes no sense. The order
 * of the calls does not matter: options that do not go together are refused when the search begins.
 */
public final class Options {
  private final Request request;

  private Options(Request request) {
    this.request = request;
  }

  /** Returns options for the strategy {@code "auto"} on every core, with no budget. */
  public static Options defaults() {
    return new Options(Request.DEFAULT);
  }

  /** Sets a parameter of the model: a number, a boolean, a string or an enum constant. */
  public Options param(String name, Object value) {
    requireNonNull(value, name);
    Map<String, String> parameters = new LinkedHashMap<>(request.get(Setting.PARAMETERS));
    parameters.put(name, value instanceof Enum<?> constant ? constant.name() : value.toString());
    return with(Setting.PARAMETERS, parameters);
  }

  /** Sets the reductions, as {@code --reduction} does. The default is {@code "auto"}. */
  public Options reduction(String reduction) {
    return with(Setting.REDUCTIONS, Reductions.parse(reduction));
  }

  /**
   * Sets the strategy: {@code "auto"}, the default, {@code "exhaustive"}, {@code "stateless"},
   * {@code "random"} or {@code "pct"}.
   */
  public Options strategy(String strategy) {
    return with(Setting.STRATEGY, StrategyKind.parse(strategy));
  }

  /** Searches a second time, unreduced, and makes any difference in verdicts or views an error. */
  public Options audit(boolean audit) {
    return with(Setting.AUDIT, audit);
  }

  /** Sets the seed of the first seeded run, under {@code "auto"} too. The default is 0. */
  public Options seed(long seed) {
    return with(Setting.SEED, seed);
  }

  /** Lets each run of a seeded search draw its own mix of faults and priorities. */
  public Options swarm(boolean swarm) {
    return with(Setting.SWARM, swarm);
  }

  /**
   * Ends a stateless or seeded search after this many executions. Under {@code "auto"} it ends only
   * the seeded runs.
   */
  public Options maxRuns(long executions) {
    return with(Setting.MAX_RUNS, executions);
  }

  /** Sets the number of threads, which changes neither the verdict nor the counts. */
  public Options threads(int threads) {
    return with(Setting.THREADS, threads);
  }

  /**
   * Compares whole states instead of fingerprints, which takes more memory and rules out
   * collisions.
   */
  public Options exact(boolean exact) {
    return with(Setting.EXACT, exact);
  }

  /**
   * Sets the width of a fingerprint: 64, the default, or 128, for a search so large that two states
   * might share one.
   */
  public Options fingerprintBits(int bits) {
    return with(Setting.FINGERPRINT_BITS, bits);
  }

  /** Goes on past a violation, to find one of each property. */
  public Options keepGoing(boolean keepGoing) {
    return with(Setting.KEEP_GOING, keepGoing);
  }

  /** Ends the search after this long. */
  public Options maxTime(Duration time) {
    return with(Setting.MAX_TIME, time);
  }

  /** Ends the search rather than keep more states than this. */
  public Options maxStates(long states) {
    return with(Setting.MAX_STATES, states);
  }

  /** Checks only the states within this many steps of the start. */
  public Options maxDepth(int steps) {
    return with(Setting.MAX_DEPTH, steps);
  }

  /**
   * Sets how much of the JVM's heap may be in use. Past that a search goes on on disk, within
   * {@link #out}, or ends if it cannot. The default is most of the heap.
   */
  public Options maxMemoryBytes(long bytes) {
    return with(Setting.MAX_MEMORY, bytes);
  }

  /**
   * Sets how long one call of a handler may take before it counts as hung. The default is 10
   * seconds.
   */
  public Options maxHandlerTime(Duration time) {
    return with(Setting.MAX_HANDLER_TIME, time);
  }

  /** Sets the folder for traces. The default is {@code testlab-out}, made when first needed. */
  public Options out(Path folder) {
    return with(Setting.OUT, folder);
  }

  /**
   * Saves an exhaustive search in this folder, and resumes from there, as {@code --checkpoint}
   * does.
   */
  public Options checkpoint(Path folder) {
    return with(Setting.CHECKPOINT, Optional.of(requireNonNull(folder, "folder")));
  }

  /** Sets how often a search with a {@link #checkpoint} is saved. The default is five minutes. */
  public Options checkpointEvery(Duration period) {
    return with(Setting.CHECKPOINT_EVERY, period);
  }

  /**
   * Searches on Spark, as {@code --spark} does. The class path must have {@code testlab-spark} and
   * Spark.
   */
  public Options spark(String master) {
    return with(Setting.SPARK, Optional.of(master));
  }

  /**
   * Names the engine for the databases of services: {@code h2}, {@code postgresql}, or the JDBC URL
   * of a PostgreSQL server. The default is PostgreSQL if the class path has its driver, else H2.
   */
  public Options database(String database) {
    return with(Setting.DATABASE, database);
  }

  Request request() {
    return request;
  }

  private <T> Options with(Setting<T> setting, T value) {
    return new Options(request.with(setting, value));
  }
}
