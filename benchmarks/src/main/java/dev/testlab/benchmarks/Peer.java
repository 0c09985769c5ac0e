package dev.testlab.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Another program that explores the same states as one of Testlab's workloads. */
interface Peer {
  String name();

  /** Builds what is needed, off the clock, and returns the command to time. */
  List<String> prepare(Path folder) throws IOException, InterruptedException;

  long states(Measurement run) throws IOException;

  /**
   * SPIN on a twin from {@code benchmarks/twins}, with full state storage and no invariant to
   * check.
   */
  record Spin(String twin) implements Peer {
    @Override
    public String name() {
      return "SPIN";
    }

    @Override
    public List<String> prepare(Path folder) throws IOException, InterruptedException {
      Files.copy(
          Path.of("benchmarks/twins", twin + ".pml"),
          folder.resolve("twin.pml"),
          StandardCopyOption.REPLACE_EXISTING);
      // -o2 keeps variables that are only written. Hash compaction would miss states.
      Measurement.of(folder, List.of("spin", "-o2", "-a", "twin.pml"));
      Measurement.of(
          folder,
          List.of(
              "gcc",
              "-O2",
              "-w",
              "-DSAFETY",
              "-DNOREDUCE",
              "-DNOBOUNDCHECK",
              "-DNOFAIR",
              "-o",
              "pan",
              "pan.c"));
      return List.of(folder.resolve("pan").toString(), "-n", "-w26");
    }

    @Override
    public long states(Measurement run) throws IOException {
      return run.count("(\\d+) states, stored");
    }
  }

  /** {@link LedgerBaseline}, in a JVM of its own. */
  record HandWritten(int writers) implements Peer {
    @Override
    public String name() {
      return "hand-written";
    }

    @Override
    public List<String> prepare(Path folder) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String classes = Path.of(System.getProperty("java.class.path")).toAbsolutePath().toString();
      return List.of(java, "-cp", classes, LedgerBaseline.class.getName(), String.valueOf(writers));
    }

    @Override
    public long states(Measurement run) throws IOException {
      return run.count("(\\d+) states");
    }
  }
}
