package dev.testlab.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/** Makes a {@link Fork} ask before each iteration, and wait for a line on its standard input. */
public final class Turns implements InternalProfiler {
  static final String PROPERTY = "testlab.turns";
  static final String REQUEST = "turn?";

  /** Until its first request a fork times nothing, so the other may start meanwhile. */
  static final String WARMING = "warming";

  /** For JMH. */
  public Turns() {}

  @Override
  public String getDescription() {
    return "takes turns with another fork";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    System.out.println(REQUEST);
    try {
      if (System.in.read() < 0) {
        throw new IllegalStateException("the tracker has gone");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  @SuppressWarnings("rawtypes") // JMH declares it so.
  public Collection<? extends Result> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    return List.of();
  }
}
