package dev.testlab.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of a whole process. {@code peakBytes} is its peak resident memory, or 0 where /proc does
 * not tell.
 */
record Measurement(double seconds, long peakBytes, String output) {
  private static final int POLL_MILLIS = 25;

  /** Runs a command in {@code folder}, and fails unless it exits with 0. */
  static Measurement of(Path folder, List<String> command)
      throws IOException, InterruptedException {
    return of(folder, command, Set.of(0));
  }

  /** Likewise, with any of {@code exitCodes}. */
  static Measurement of(Path folder, List<String> command, Set<Integer> exitCodes)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile("testlab-benchmark", ".log");
    try {
      long start = System.nanoTime();
      Process process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      CompletableFuture<Long> end = process.onExit().thenApply(exited -> System.nanoTime());
      long peakBytes = 0;
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        peakBytes = Math.max(peakBytes, highWaterMark(process));
      }
      String output = Files.readString(log);
      if (!exitCodes.contains(process.exitValue())) {
        throw new IOException(
            String.join(" ", command) + " exited with " + process.exitValue() + ":\n" + output);
      }
      return new Measurement((end.join() - start) / 1e9, peakBytes, output);
    } finally {
      Files.delete(log);
    }
  }

  private static long highWaterMark(Process process) {
    try {
      return 1024
          * Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
              .filter(line -> line.startsWith("VmHWM:"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
    } catch (IOException gone) {
      return 0;
    }
  }

  /** Returns the number that the first group of {@code pattern} finds in the output. */
  long count(String pattern) throws IOException {
    Matcher matcher = Pattern.compile(pattern).matcher(output);
    if (!matcher.find()) {
      throw new IOException("no " + pattern + " in:\n" + output);
    }
    return Long.parseLong(matcher.group(1));
  }
}
