package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.runner.Commands;
import dev.testlab.internal.runner.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The whole loop on a copy of the example project, with Testlab as a user has it: jars in a Maven
 * repository, and the archive.
 */
@Timeout(600)
class ExampleProjectIT {
  private static final String VERSION = Version.current();
  private static final String RIGHT_KEY = "String key = pay.order();";
  private static final String WRONG_KEY = "String key = pay.order() + \"/\" + context.self();";

  @TempDir Path folder;
  private Path project;
  private String original;

  /** JUnit would warn of each link that leads out of its folder. */
  @AfterEach
  void removeLinks() throws IOException {
    AtomicFiles.deleteFolder(folder.resolve("repository"));
  }

  /**
   * Lays the built jars out as {@code mvn install} does, beside links to all else that the local
   * repository has.
   */
  private void install(Path repository) throws IOException {
    Path own = Files.createDirectories(repository.resolve("dev/testlab"));
    for (Path group : UserFiles.list(Path.of(System.getProperty("maven.repository")))) {
      if (!group.endsWith("dev")) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    for (String module :
        List.of(
            "parent",
            "api",
            "state-hashing",
            "explorer-core",
            "dpor",
            "reports",
            "runner",
            "junit")) {
      String name = "testlab-" + module + "-" + VERSION;
      Path target = Files.createDirectories(own.resolve("testlab-" + module).resolve(VERSION));
      Path source = module.equals("parent") ? Run.ROOT : Run.ROOT.resolve(module);
      Files.copy(source.resolve("pom.xml"), target.resolve(name + ".pom"));
      if (!module.equals("parent")) {
        Files.copy(source.resolve("target/" + name + ".jar"), target.resolve(name + ".jar"));
      }
    }
  }

  private Run shell(String script) throws IOException, InterruptedException {
    return Run.shell(project, "PATH=../tools/bin:$PATH; " + script);
  }

  private Run maven(String goal) throws IOException, InterruptedException {
    return shell(
        "MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn --batch-mode --quiet -Dmaven.repo.local="
            + Commands.quote(folder.resolve("repository").toString())
            + " "
            + goal);
  }

  private Run regressionsWith(UnaryOperator<String> change)
      throws IOException, InterruptedException {
    Files.writeString(
        project.resolve("src/main/java/com/example/checkout/Replica.java"), change.apply(original));
    return maven("test -Dtest=CheckoutTest#pastFailuresStayFixed");
  }

  /** Each replica waits a moment, and then captures unless it has heard from the other. */
  private static String wrongFix(String source) {
    return source
        .replace(RIGHT_KEY, WRONG_KEY)
        .replace("        capture(pay, context);", "context.setTimer(new Waited(pay));")
        .replace(
            "  record Captured(",
            "record Waited(Pay pay) implements Message {} final java.util.Set<String> heard = new"
                + " java.util.HashSet<>(); record Captured(")
        .replace(
            "Replicate replicate) {",
            "Waited waited) { if (!heard.contains(waited.pay().order())) capture(waited.pay(),"
                + " context); } else if (message instanceof Replicate replicate) {"
                + " heard.add(replicate.order());");
  }

  @Test
  void aFailureOfTheNightBecomesARegressionThatOutlivesItsFix() throws Exception {
    install(folder.resolve("repository"));
    project = folder.resolve("it's a \"project\"");
    Run.shell(
            folder,
            "set -e; cp -r "
                + Commands.quote(Run.ROOT.resolve("examples/checkout").toString())
                + " "
                + Commands.quote(project.toString())
                + "; mkdir tools; tar -xzf "
                + Commands.quote(
                    Run.ROOT.resolve("cli/target/testlab-" + VERSION + ".tar.gz").toString())
                + " --strip-components=1 -C tools")
        .assertExit(0);
    Path replica = project.resolve("src/main/java/com/example/checkout/Replica.java");
    original = Files.readString(replica);
    maven("test").assertExit(0);
    shell("testlab run --profile pull_request && testlab run --profile regression").assertExit(0);

    Files.writeString(replica, original.replace(RIGHT_KEY, WRONG_KEY));
    shell(
            "rm src/test/resources/regressions/*; git init -q; git add src; git -c user.name=test"
                + " -c user.email=test@example.com commit -qm bug")
        .assertExit(0);
    maven("compile").assertExit(0);
    Mapping failure =
        shell("testlab run --profile nightly --json --out \"last night's\"")
            .assertExit(1)
            .failure();
    assertThat(Stream.of("category", "owner", "steps").map(failure::text))
        .containsExactly("product", "checkout-idempotency", "5");
    assertThat(failure.list("stages"))
        .hasSize(4)
        .allMatch(stage -> new Mapping(stage, "a stage").text("outcome").equals("done"));
    assertThat(project.resolve(failure.text("artifact")).resolve("failure.json"))
        .content()
        .contains(shell("git rev-parse HEAD").out().strip());
    assertThat(shell("grep -r 4000-0000 \"last night's\"").out()).isEmpty();
    shell(failure.text("rerun")).assertExit(1);

    shell("testlab promote --link PAY-1 " + Commands.quote(failure.text("trace"))).assertExit(0);
    assertThat(maven("test").assertExit(1).out())
        .contains(
            "REPRODUCED at_most_one_capture_per_order", "see: PAY-1", "rerun: testlab replay");
    regressionsWith(source -> source).assertExit(0);
    assertThat(regressionsWith(ExampleProjectIT::wrongFix).assertExit(1).out())
        .contains("REPRODUCED", "timer Waited", "in a run near the recorded one");
    assertThat(regressionsWith(source -> source.replace(RIGHT_KEY, WRONG_KEY)).assertExit(1).out())
        .contains("REPRODUCED");

    shell(
            "sed -i.old s/at_most_one_capture_per_order/charged_once/"
                + " src/main/java/com/example/checkout/CheckoutModel.java")
        .assertExit(0);
    assertThat(regressionsWith(source -> source).assertExit(1).out())
        .contains("STALE", "rename it in the trace");
  }
}
