package dev.testlab.cli;

import dev.testlab.internal.runner.EngineProvider;
import dev.testlab.internal.runner.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for very large searches, which {@code explore} and {@code run} share. */
final class ScaleOptions {
  @Option(
      names = "--fingerprint-bits",
      paramLabel = "N",
      description = "64 (the default) or 128, for when the result says that collisions matter.")
  private int fingerprintBits = Long.SIZE;

  @Option(
      names = "--spark",
      paramLabel = "MASTER",
      description =
          "Search on Apache Spark: local[2], spark://host:7077, or 'submitted' under spark-submit.")
  private @Nullable String spark;

  void applyTo(Request request) {
    request.fingerprintBits = fingerprintBits;
    request.spark = spark;
    Interrupts.setSubmitted(EngineProvider.SUBMITTED.equals(spark));
  }
}
