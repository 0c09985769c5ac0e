package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.search.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  @TempDir Path folder;

  private Run explore(String options, Object model) {
    return Run.testlab("explore --json " + options, model, "--out", folder);
  }

  private Path source(String body) throws IOException {
    return Files.writeString(
        folder.resolve("Tiny.java"),
        """
        import dev.testlab.*;
        import java.util.*;

        public class Tiny implements Model {
          static final Set<String> PEERS = Set.of("x", "y");

          static class Only implements Node<String> {
            String picked;
            public void onStart(Context<String> context) { context.setTimer("go"); }
            public void onMessage(String message, Context<String> context) { BODY }
          }

          public void define(Setup setup) {
            setup.always("fine", setup.node(Address.<String>of("n"), Only::new), node -> true);
          }
        }
        """
            .replace("BODY", body));
  }

  @Test
  void theFailoverExampleFailsInFiveStepsAndItsFixHolds() {
    for (String model : List.of(Run.FAILOVER, "checkout-failover")) {
      Mapping failure = explore("--reduction none", model).assertExit(1).failure();
      assertThat(List.of(failure.text("invariant"), failure.text("steps")))
          .containsExactly("at_most_one_provider_capture_per_key", "5");
      assertThat(
              Run.testlab("replay --json", failure.text("trace"))
                  .assertExit(1)
                  .json()
                  .text("status"))
          .isEqualTo("reproduced");
      assertThat(
              explore("--reduction none -p sticky=true", model)
                  .assertExit(0)
                  .json()
                  .text("verdict"))
          .isEqualTo("verified");
      String trace =
          explore("--reduction none -p sticky=true -p recordFirst=false", model)
              .assertExit(1)
              .failure()
              .text("trace");
      assertThat(Path.of(trace)).content().contains("\"restart\": {\"afterSend\":1}");
    }
  }

  @Test
  void aFailureReadsAsAColumnPerNode() {
    assertThat(Run.testlab("explore checkout-failover --reduction none --out", folder).out())
        .startsWith(
            """
            FAILED at_most_one_provider_capture_per_key

            """)
        .contains(
            "timer Retry", "captures {m1/k1=1} → {m1/k1=2}", "rerun: testlab replay " + folder)
        .containsPattern("\n +(client +a|a +client) +b +provider\n");
  }

  @Test
  void aStoredTraceOfEachFormatVersionStillReplaysExactly() throws IOException {
    try (Stream<Path> samples = Files.list(Run.ROOT.resolve("cli/src/test/resources/traces"))) {
      assertThat(samples)
          .isNotEmpty()
          .allSatisfy(
              sample ->
                  assertThat(Run.testlab("replay", sample).assertExit(1).out())
                      .doesNotContain("differs"));
    }
  }

  @Test
  void aTraceReplaysAgainstAnotherModel() {
    String trace = explore("--reduction none", "checkout-failover").failure().text("trace");
    assertThat(Run.testlab("replay", trace, "--model", Run.FAILOVER).assertExit(1).out())
        .contains("differs from the record", "was absent");
    assertThat(Run.testlab("replay --model paxos", trace).assertExit(4).out()).contains("stale");
  }

  @Test
  void theJsonHasItsFields() {
    assertThat(explore("--max-states 10", "paxos").assertExit(3).json().keys())
        .contains(
            "verdict",
            "states",
            "transitions",
            "executions",
            "seconds",
            "message",
            "failures",
            "collisionProbability");
  }

  @Test
  void assertionsAreOnInASourceFile() throws IOException {
    assertThat(
            explore("--threads 1", source("assert picked != null : \"oops\";"))
                .assertExit(1)
                .json()
                .text("message"))
        .contains("AssertionError: oops at Tiny.java:10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Set.of(\"x\", \"y\")",
        "PEERS",
        "Map.of(\"x\", 1, \"y\", 2).keySet()",
        "Set.copyOf(List.of(\"x\", \"y\"))"
      })
  void eachOrderOfAnImmutableSetIsTried(String set) throws IOException {
    for (String first : List.of("x", "y")) {
      explore(
              "--threads 1",
              source("assert !" + set + ".iterator().next().equals(\"" + first + "\");"))
          .assertExit(1);
    }
  }

  @Test
  void aSourceFileMayUseTheFilesBesideIt() throws IOException {
    Files.writeString(
        folder.resolve("Helper.java"),
        "class Helper { static void check() { assert false : \"beside\"; } }");
    assertThat(
            explore("--threads 1", source("Helper.check();")).assertExit(1).json().text("message"))
        .contains("beside at Helper.java:1");
  }

  @Test
  void aSourceFileIsReadAsEditorsSaveIt() throws IOException {
    Path source = source("");
    explore(
            "--threads 1",
            Files.writeString(
                folder.resolve("Tiny (copy).java"),
                "\uFEFF" + Files.readString(source).replace("\n", "\r\n")))
        .assertExit(0);
    assertThat(explore("--threads 1", source("int x = \"s\";")).assertExit(2).err())
        .contains("Tiny.java:10: incompatible types");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          explore paxoz                    | Did you mean paxos?
          explore Missing.java             | there is no file Missing.java
          explore java.lang.String         | is not a model
          explore paxos -p acceptor=3      | Did you mean acceptors?
          explore paxos -p acceptors=many  | must be a whole number
          explore paxos -p acceptors=0     | at least one acceptor
          explore paxos -p acceptors       | -p takes name=value
          explore paxos --max-time soon    | is not a duration
          explore paxos --threads 0        | --threads must be from 1
          explore paxos --max-dept 3       | --max-depth
          explore paxos --classpath nowhere| nowhere, which does not exist
          explore paxos --fingerprint-bits 96 | must be 64 or 128
          explore paxos --fingerprint-bits 128 --exact | compares whole states
          explore paxos --checkpoint-every 1m | add --checkpoint DIR
          explore paxos --checkpoint c --strategy pct | a later --seed
          explore paxos --checkpoint c --exact | take --fingerprint-bits 128
          explore paxos --checkpoint c --spark local | saves a local search
          explore paxos --spark local --audit | leave it or --spark out
          explore paxos --spark local --strategy stateless | runs on one thread
          explore paxos --spark local      | needs the testlab-spark jar
          explore                          | MODEL
          replay nothing.json              | there is no such file
          """)
  void badInputExitsWithTwoAndNamesTheCause(String line, String cause) {
    assertThat(Run.testlab(line).assertExit(2).err()).contains(cause).doesNotContain("\tat ");
    assertThat(Run.testlab(line + " --json").assertExit(2).json().text("message")).contains(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "--max-states 20000, --max-states 200000 --checkpoint",
    "--max-depth 15 --threads 1, --threads 1 --out OUT --max-depth 31 --checkpoint",
    "--max-states 20000 --exact, --exact --out OUT --max-states 200000"
  })
  void anIncompleteResultEndsWithTheCommandThatTakesItFurther(String budget, String raised) {
    String first =
        "explore paxos --strategy exhaustive --reduction none --out " + folder + " " + budget;
    String last = Run.testlab(first).assertExit(3).out().lines().reduce("", (before, line) -> line);
    assertThat(last)
        .startsWith("next: testlab explore paxos")
        .contains(raised.replace("OUT", folder.toString()));
    assertThat(Run.testlab(last.substring("next: testlab ".length())).assertExit(0).out())
        .contains("100,989 states");
  }

  @Test
  void listAndHelp() {
    assertThat(Run.testlab("list").assertExit(0).out())
        .contains("raft-election", "-p nodes=3 -p terms=2 -p restarts=1");
    assertThat(Run.testlab("explore --help").assertExit(0).out())
        .contains("--max-time", "testlab explore MyProtocol.java");
  }

  @Test
  void progressIsLiveOnATerminalAndRareInALog() {
    for (boolean live : List.of(true, false)) {
      StringWriter text = new StringWriter();
      try (ProgressLine line = new ProgressLine(new PrintWriter(text), live)) {
        IntStream.of(1, 10)
            .forEach(
                second ->
                    line.accept(
                        new Progress(
                            2_000L * second, 0, 7, 3 << 20, Duration.ofSeconds(second), 0, 0)));
      }
      String last = "20,000 states · 2,000/s · depth 7 · 3 MB · 10 s";
      assertThat(text.toString())
          .isEqualTo(
              live
                  ? "\r\u001b[K2,000 states · 2,000/s · depth 7 · 3 MB · 1 s\r\u001b[K"
                      + last
                      + "\r\u001b[K"
                  : last + "\n");
    }
  }
}
