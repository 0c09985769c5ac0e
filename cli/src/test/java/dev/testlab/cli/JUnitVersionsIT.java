package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example project gets the JUnit that it asks for, wherever it declares that. */
@Tag("ci")
@Timeout(300)
class JUnitVersionsIT extends ExampleTestBase {
  @ParameterizedTest
  @CsvSource({
    "5.12.2, false",
    "5.12.2, true",
    "5.14.5, false",
    "5.14.5, true",
    "6.1.3, false",
    "6.1.3, true"
  })
  void theExamplePasses(String version, boolean junitComesFirst) throws Exception {
    unpack("checkout");
    Path pom = project.resolve("pom.xml");
    String text = Files.readString(pom).replace("5.14.5", version);
    int junit = text.lastIndexOf("<dependency>");
    int end = text.indexOf("</dependencies>");
    Files.writeString(
        pom,
        junitComesFirst
            ? text.substring(0, junit)
                    .replace("<dependencies>", "<dependencies>" + text.substring(junit, end))
                + text.substring(end)
            : text);
    maven("test").assertExit(0);
    assertThat(
            project.resolve("target/surefire-reports/TEST-com.example.checkout.CheckoutTest.xml"))
        .content()
        .contains("junit-jupiter-api-" + version + ".jar", "tests=\"2\"");
  }
}
