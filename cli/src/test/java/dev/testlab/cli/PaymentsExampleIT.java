package dev.testlab.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the tests of the Spring Boot example, in a copy of it. */
@Timeout(900)
@Tag("ci")
class PaymentsExampleIT extends ExampleTestBase {
  @Test
  void theBugAndTheWrongFixAreFoundAndTheRightFixIsVerified() throws Exception {
    assumeTrue(new File("/usr/lib/postgresql").exists(), "PostgreSQL is not installed");
    unpack("payments");
    maven("test").assertExit(0);
    shell(
            "grep -q 'Tests run: 3, Failures: 0, Errors: 0, Skipped: 0'"
                + " target/surefire-reports/*.txt")
        .assertExit(0);
  }
}
