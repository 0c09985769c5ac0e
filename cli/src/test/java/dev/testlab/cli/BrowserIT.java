package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.runner.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Opens the reports in Chromium, and hands the other formats to their own readers. What it wrote,
 * with screenshots, stays in {@code target/reports}.
 */
@Timeout(600)
class BrowserIT {
  private static final Path TESTS = Run.ROOT.resolve("cli/src/test/browser");
  private static final Path REPORTS = Run.ROOT.resolve("cli/target/reports");

  private static void show(String name, Object trace) throws IOException {
    for (String format : List.of("html", "mermaid", "shiviz", "itf")) {
      AtomicFiles.write(
          REPORTS.resolve(name + "." + format),
          Run.testlab(
                  "show --format " + format + (format.equals("html") ? "" : " --no-model"), trace)
              .assertExit(0)
              .out());
    }
  }

  private static String explore(String options, String model) {
    return Run.testlab("explore --json " + options, model, "--out", REPORTS)
        .assertExit(1)
        .failure()
        .text("trace");
  }

  @Test
  void theReportsWork() throws Exception {
    String chromium =
        Run.shell(
                Files.createDirectories(REPORTS),
                "command -v node >/dev/null && command -v chromium")
            .out()
            .strip();
    if (chromium.isEmpty() || Files.notExists(TESTS.resolve("node_modules"))) {
      String reason =
          "SKIPPED the browser tests: they need chromium and node on the PATH, and 'npm ci' in"
              + " cli/src/test/browser";
      assertThat(Boolean.getBoolean("browser.required")).as(reason).isFalse();
      System.err.println(reason);
      assumeTrue(false, reason);
    }
    show("failover", explore("--threads 1", "checkout-failover"));
    show("lasso", explore("--threads 1", "retry-loop"));
    show("long", explore("--reduction none -p hops=2000", Run.SHOWCASE));
    show("awkward", explore("-p awkward=true", Run.SHOWCASE));
    Path config =
        Files.writeString(
            REPORTS.resolve("testlab.yaml"),
            "owners: [{owner: payments}]\nprofiles: {p: {seed: 4, models: [{model: "
                + Json.write(Run.SHOWCASE).strip()
                + ", parameters: {awkward: true}, budgets: {states: 50}},"
                + " checkout, {model: paxos, strategy: pct, budgets: {seeds: 200}}, {model: "
                + Json.write(Run.SHOWCASE).strip()
                + ", strategy: random, parameters: {gossips: true, hops: 14}, budgets: {seeds:"
                + " 1, steps: 60}}]}}");
    Mapping run =
        Run.testlab("run --json --profile p --config", config, "--out", REPORTS)
            .assertExit(1)
            .json();
    Files.copy(
        REPORTS.resolve("p/report.html"),
        REPORTS.resolve("run.html"),
        StandardCopyOption.REPLACE_EXISTING);
    show(
        "faults",
        Path.of(
            new Mapping(run.list("failures").get(1), "a failure").text("artifact"), "full.json"));

    Run.shell(
            REPORTS,
            "REPORTS=$PWD CHROMIUM="
                + Commands.quote(chromium)
                + " node --test "
                + Commands.quote(TESTS.resolve("reports.test.js").toString()))
        .assertExit(0);
  }
}
