package dev.testlab.benchmarks;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The file of past runs of the benchmarks. */
final class RunHistory {
  private static final String FORMAT = "testlab-benchmarks";
  private static final int VERSION = 1;
  private static final int MAX_MEGABYTES = 64;

  /** One run, the oldest first in the file. */
  record Entry(String commit, String machine, String date, Samples samples) {}

  private RunHistory() {}

  static List<Entry> read(Path file) {
    if (Files.notExists(file)) {
      return List.of();
    }
    try {
      Mapping root = new Mapping(Json.read(UserFiles.read(file, MAX_MEGABYTES)), "the file");
      root.requireFormat(FORMAT, "a history of benchmarks", VERSION);
      return root.list("runs").stream().map(run -> entry(new Mapping(run, "a run"))).toList();
    } catch (InputException | NumberFormatException e) {
      throw new InputException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static Entry entry(Mapping run) {
    Samples samples = new Samples();
    Mapping nanos = run.optionalMapping("nanos");
    for (String name : nanos.keys()) {
      if (nanos.list(name).isEmpty()) {
        throw nanos.wrong(name, "a list of times");
      }
      samples.nanos.put(
          name,
          nanos.list(name).stream().map(time -> Double.valueOf(String.valueOf(time))).toList());
    }
    run.texts("bytes").forEach((name, bytes) -> samples.bytes.put(name, Double.valueOf(bytes)));
    run.texts("counts").forEach((name, count) -> samples.counts.put(name, Long.valueOf(count)));
    return new Entry(run.text("commit"), run.text("machine"), run.text("date"), samples);
  }

  static void write(Path file, List<Entry> entries) throws IOException {
    AtomicFiles.write(
        file,
        Json.write(
            new TreeMap<>(
                Map.of(
                    "format",
                    FORMAT,
                    "version",
                    VERSION,
                    "runs",
                    entries.stream().map(RunHistory::tree).toList()))));
  }

  private static Json.Inline tree(Entry entry) {
    Samples samples = entry.samples();
    return new Json.Inline(
        new TreeMap<>(
            Map.of(
                "commit",
                entry.commit(),
                "machine",
                entry.machine(),
                "date",
                entry.date(),
                "nanos",
                samples.nanos,
                "bytes",
                samples.bytes,
                "counts",
                samples.counts)));
  }
}
