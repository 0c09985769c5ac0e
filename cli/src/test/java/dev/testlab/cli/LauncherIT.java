package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.testlab.internal.runner.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code ./testlab} in processes of its own. */
@Timeout(180)
class LauncherIT {
  @TempDir Path folder;

  @Test
  void theRerunCommandWorksWhenPastedWhateverThePaths() throws Exception {
    Files.copy(
        Path.of(Run.FAILOVER),
        Files.createDirectories(folder.resolve("my $models")).resolve("Failover.java"));
    Run found =
        Run.shell(
                folder,
                "testlab explore 'my $models/Failover.java' --json --out \"it's \\\"here\\\"\"")
            .assertExit(1);
    assertThat(found.err()).isEmpty();
    assertThat(Run.shell(folder, found.failure().text("rerun")).assertExit(1).out())
        .startsWith("REPRODUCED")
        .contains("→");
  }

  @Test
  @Tag("ci")
  void aTraceReplaysOnEveryOtherJdkInstalled() throws Exception {
    List<Path> homes;
    try (Stream<Path> installed =
        Files.list(Path.of(System.getProperty("java.home")).getParent())) {
      homes =
          installed.filter(home -> !Files.isSymbolicLink(home) && isSupportedJdk(home)).toList();
    }
    assumeTrue(homes.size() > 1, "there is only one JDK");
    String trace =
        Run.shell(
                folder,
                "testlab explore --json -p sticky=true -p recordFirst=false "
                    + Commands.quote(Run.FAILOVER))
            .failure()
            .text("trace");
    for (Path home : homes) {
      Run replay =
          Run.shell(
                  folder,
                  "JAVA_HOME=" + Commands.quote(home.toString()) + " testlab replay " + trace)
              .assertExit(1);
      assertThat(replay.out()).startsWith("REPRODUCED").doesNotContain("differs");
      assertThat(replay.err()).isEmpty();
    }
  }

  private static boolean isSupportedJdk(Path home) {
    try {
      return Files.exists(home.resolve("bin/javac"))
          && Pattern.compile("JAVA_VERSION=\"(1[7-9]|2[0-5])\\b")
              .matcher(Files.readString(home.resolve("release")))
              .find();
    } catch (IOException e) {
      return false;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ledger -p writers=11", "paxos -p proposers=3 --exact"})
  @Tag("ci")
  void aHeapThatIsTooSmallGivesIncompleteAndNoStackTrace(String model) throws Exception {
    Run run =
        Run.shell(folder, "JAVA_OPTS=-Xmx48m testlab explore --json --reduction none " + model)
            .assertExit(3);
    assertThat(run.json().text("message")).contains("memory ran out");
    assertThat(run.err()).doesNotContain("Error");
  }

  @Test
  @Tag("long")
  @Timeout(600)
  void fiftyMillionStatesGoThroughThatHeapByWayOfTheDisk() throws Exception {
    Run run =
        Run.shell(
                folder,
                "JAVA_OPTS=-Xmx48m testlab explore --json --reduction none paxos -p proposers=3")
            .assertExit(0);
    assertThat(run.json().longInteger("states")).isEqualTo(50_583_229);
  }

  @Test
  void aSignalGivesIncomplete() throws Exception {
    Files.writeString(
        folder.resolve("Endless.java"),
        """
        import dev.testlab.*;

        public class Endless implements Model {
          static class Clock implements Node<String> {
            long ticks;
            public void onStart(Context<String> context) { context.setTimer("tick"); }
            public void onMessage(String tick, Context<String> context) {
              if (ticks++ == 5) System.out.println("running");
              context.setTimer(tick);
            }
          }

          public void define(Setup setup) {
            setup.always("fine", setup.node(Address.<String>of("clock"), Clock::new), clock -> true);
          }
        }
        """);
    Process process = Run.start(folder, "exec testlab explore Endless.java --json");
    while (process.isAlive()
        && !Files.readString(folder.resolve("stderr.log")).contains("running")) {
      Thread.sleep(20);
    }
    // SIGTERM takes the same path as Ctrl-C, which a process started in the background would
    // ignore.
    process.toHandle().destroy();
    assertThat(Run.finish(folder, process).assertExit(3).json().text("message"))
        .contains("interrupted");
  }
}
