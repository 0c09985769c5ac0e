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
  private static final int VERSION = 2;
  private static final int MAX_MEGABYTES = 64;

  /**
   * One run, the oldest first in the file.
   *
   * @param regressed whether it had a regression that nobody accepted
   * @param gone what its baseline had, and it no longer has
   */
  record Entry(
      String commit,
      String machine,
      String date,
      Samples samples,
      boolean regressed,
      List<String> gone) {}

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
    if (run.has("regressed") && !(run.get("regressed") instanceof Boolean)) {
      throw run.wrong("regressed", "true or false");
    }
    return new Entry(
        run.text("commit"),
        run.text("machine"),
        run.text("date"),
        samples,
        run.has("regressed") && Boolean.TRUE.equals(run.get("regressed")),
        run.optionalList("gone").stream().map(String::valueOf).toList());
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
    Map<String, Object> tree =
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
                samples.counts));
    if (entry.regressed()) {
      tree.put("regressed", true);
    }
    if (!entry.gone().isEmpty()) {
      tree.put("gone", entry.gone());
    }
    return new Json.Inline(tree);
  }
}
