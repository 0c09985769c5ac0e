package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.runner.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Oversized runs, signals and a JVM in trouble lose no violation, and blame nobody else. */
@Tag("ci")
@Timeout(120)
class HardCasesIT {
  private static final String OVERSIZED =
      Commands.quote(Run.ROOT + "/cli/src/test/resources/models/Oversized.java");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"megabytes=2", "options=5000", "flight=1000", "loop=3000"})
  void anOversizedViolationIsSavedBeforeItIsExplainedAndReplays(String size) throws Exception {
    Process search =
        Run.start(
            folder, "exec testlab explore " + OVERSIZED + " -p " + size + " --json >result.json");
    Path out = folder.resolve("testlab-out");
    while (search.isAlive()
        && UserFiles.list(out).stream().noneMatch(file -> file.toString().endsWith(".json"))) {
      Thread.sleep(10);
    }
    search.toHandle().destroy();
    assertThat(search.waitFor()).isEqualTo(1);
    Path trace = UserFiles.list(out).get(0);
    assertThat(folder.resolve("result.json")).content().contains(trace.getFileName().toString());
    assertThat(Files.size(trace)).isLessThan(1 << 20);
    assertThat(Run.shell(folder, "testlab replay " + trace).assertExit(1).out())
        .doesNotContain("differs");
  }

  @Test
  void aSignalWhileAModelCompilesIsNoModelBug() throws Exception {
    Thread.currentThread().interrupt();
    Run run =
        Run.testlab(
            "explore --json --out",
            folder,
            Run.ROOT.resolve("cli/src/test/resources/models/Oversized.java"),
            "-p",
            "options=100000");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(run.assertExit(3).json().text("message")).contains("interrupted");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "JAVA_OPTS=-Xmx1k",
        "JAVA_OPTS=-XX:NoSuchOption",
        "JDK_JAVA_OPTIONS=-javaagent:gone.jar"
      })
  void aJvmThatCannotStartIsNoViolation(String setting) throws Exception {
    assertThat(Run.shell(folder, setting + " testlab list").assertExit(2).err())
        .contains("cannot start");
  }

  @Test
  void aTraceThatIsTooLargeForTheHeapIsRefusedInWords() throws Exception {
    Files.writeString(
        folder.resolve("large.json"), "{\"steps\": [" + "1000,".repeat(12_000_000) + "0]}");
    assertThat(
            Run.shell(folder, "JAVA_OPTS=-Xmx256m testlab replay large.json").assertExit(2).err())
        .contains("does not fit in the heap")
        .doesNotContain("internal error");
  }

  @Test
  void aSourceBeatsANewerClassAndTheContextLoaderHasTheClassPath() throws Exception {
    Files.writeString(
        folder.resolve("Till.java"),
        """
        import dev.testlab.*;
        public class Till implements Model {
          public void define(Setup setup) {
            var till = setup.node(Address.<String>of("till"), () -> (message, context) -> {});
            setup.always("has_schema", till, node -> Thread.currentThread().getContextClassLoader().getResource("schema.sql") != null);
            setup.always("cheap", till, node -> Fee.amount() < 2);
          }
        }
        """);
    Run run =
        Run.shell(
            folder,
            "echo 'class Fee { static int amount() { return 1; } }' >Fee.java; javac -d old"
                + " Fee.java; touch old/schema.sql; sed -i.old s/1/2/ Fee.java; touch -t"
                + " 200001010000 Fee.java; testlab explore Till.java --classpath old --json");
    assertThat(run.assertExit(1).failure().text("invariant")).isEqualTo("cheap");
  }

  @Test
  void aReportThatCouldNotBeWrittenIsNotNamed() throws Exception {
    Files.writeString(folder.resolve("testlab.yaml"), "profiles: {p: {models: [ledger]}}");
    Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("p"), "in the way");
    Run run = Run.shell(folder, "testlab run --profile p --out out").assertExit(4);
    assertThat(run.out() + run.err()).contains("cannot write to").doesNotContain("report.html");
  }

  @Test
  void checkpointsAreTheirOwnersAlone() throws Exception {
    String search =
        "umask 022; testlab explore paxos -p proposers=3 --reduction none --checkpoint saved"
            + " --max-states ";
    Run.shell(folder, search + "1000; chmod 644 saved/*; " + search + "5000").assertExit(3);
    assertThat(UserFiles.list(folder.resolve("saved")))
        .hasSizeGreaterThan(4)
        .allSatisfy(
            file ->
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo(file.endsWith("testlab.lock") ? "rw-r--r--" : "rw-------"));
  }
}
