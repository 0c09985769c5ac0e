package dev.testlab.benchmarks;

import dev.testlab.internal.files.AtomicFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A built tree whose benchmarks can be run. */
record Build(Path root) implements Duel.Side {
  /** Builds a commit in a folder of its own, which is kept for the next time. */
  static Build of(String revision) throws IOException, InterruptedException {
    String commit = git("rev-parse", "--verify", "--end-of-options", revision + "^{commit}");
    Path root = Path.of("benchmarks/target/commits", commit).toAbsolutePath();
    if (!Files.exists(root.resolve("built"))) {
      if (Files.exists(root)) {
        AtomicFiles.deleteFolder(root);
      }
      git("clone", "--quiet", "--no-checkout", ".", root.toString());
      git("-C", root.toString(), "checkout", "--quiet", commit);
      if (!Files.exists(root.resolve("benchmarks/track"))) {
        throw new IOException(revision + " has no JMH benchmarks");
      }
      Measurement.of(
          root,
          List.of(
              "mvn",
              "--batch-mode",
              "--quiet",
              "--projects",
              "benchmarks",
              "--also-make",
              "-Dmaven.test.skip",
              "package"));
      Files.createFile(root.resolve("built"));
    }
    return new Build(root);
  }

  static String git(String... arguments) throws IOException, InterruptedException {
    return Measurement.of(
            Path.of("").toAbsolutePath(),
            Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
        .output()
        .strip();
  }

  @Override
  public List<String> fork(String argument) throws IOException, InterruptedException {
    return Measurement.of(root, command(argument, false)).output().lines().toList();
  }

  @Override
  public Duel.Runner inTurns(String argument) {
    return new PausingFork(new ProcessBuilder(command(argument, true)).directory(root.toFile()));
  }

  /** Compiling in the foreground ends the warm-up sooner, and at the same point each time. */
  private static List<String> command(String argument, boolean takesTurns) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xms1g",
        "-Xmx1g",
        "-Xmn128m",
        "-XX:+UseParallelGC",
        "-Xbatch",
        "-Djmh.ignoreLock=true",
        "-D" + Turns.PROPERTY + "=" + takesTurns,
        "-cp",
        "benchmarks/target/classes" + File.pathSeparator + "benchmarks/target/lib/*",
        Fork.class.getName(),
        argument);
  }
}
