package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.testlab.internal.runner.Commands;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each model of examples/released-bugs is violated in one release, and verified in the next. */
@Timeout(1_800)
@Tag("ci")
class ReleasedBugsIT {
  @TempDir Path folder;

  private Run check(String model, String artifacts, String engine) throws Exception {
    return Run.shell(
        folder,
        String.join(
            " ",
            Commands.quote(Run.ROOT.resolve("examples/released-bugs/check").toString()),
            model,
            artifacts,
            "-- --database",
            engine));
  }

  @ParameterizedTest
  @CsvSource({
    "Leases, net.javacrumbs.shedlock:shedlock-provider-jdbc-template:, 6.10.0, 7.0.0, h2,"
        + " one_holder",
    "Metadata, org.springframework.integration:spring-integration-jdbc:, 5.3.0.RELEASE,"
        + " 5.3.1.RELEASE, h2, does_not_throw",
    "Sessions, org.springframework.session:spring-session-jdbc:, 2.0.5.RELEASE, 2.0.6.RELEASE, h2,"
        + " saving_does_not_throw",
    "Attributes, org.springframework.session:spring-session-jdbc:, 2.4.6, 2.5.0, postgresql,"
        + " is_saved"
  })
  void theFixIsTold(
      String model, String artifact, String bad, String good, String engine, String property)
      throws Exception {
    assumeTrue(
        engine.equals("h2") || new File("/usr/lib/postgresql").exists(),
        "PostgreSQL is not installed");
    assertThat(check(model, artifact + bad, engine).assertExit(1).out())
        .contains(property + " does not hold");
    check(model, artifact + good, engine).assertExit(0);
  }

  @Test
  @Tag("long")
  void theFixOfSpringBatchIsTold() throws Exception {
    theFixIsTold(
        "Chunks",
        "org.springframework:spring-jdbc:7.0.2 org.springframework.batch:spring-batch-core:",
        "6.0.1",
        "6.0.2",
        "h2",
        "written_once");
  }
}
