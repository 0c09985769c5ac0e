package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The goals in a build of several modules, whose model uses a sibling that is not installed. */
@Tag("ci")
@Timeout(900)
class ModulesIT extends ExampleTestBase {
  private static final String PARENT =
      "<parent><groupId>com.example</groupId><artifactId>shop</artifactId><version>1.0</version></parent>";
  private static final String MODEL = "com.example.checkout.CheckoutModel";

  private void writePom(String module, String artifact, String body) throws IOException {
    AtomicFiles.write(
        project.resolve(module).resolve("pom.xml"),
        "<project><modelVersion>4.0.0</modelVersion>"
            + (module.isEmpty() ? "" : PARENT)
            + "<artifactId>"
            + artifact
            + "</artifactId>"
            + body
            + "</project>");
  }

  /** The example's model goes to the tests of one module, and the rest of its code to another. */
  private void splitTheExample() throws Exception {
    unpack("checkout");
    edit(
        "src/main/java/com/example/checkout/Replica.java",
        "String key = pay.order();",
        "String key = pay.order() + \"/\" + context.self();");
    shell(
            "set -e; mkdir -p core/src checks/src/test/java/com/example/checkout; mv $(find src"
                + " -name CheckoutModel.java) checks/src/test/java/com/example/checkout; mv"
                + " src/main core/src; rm -r src *.yaml")
        .assertExit(0);
    String pom = Files.readString(project.resolve("pom.xml"));
    writePom(
        "",
        "shop",
        "<groupId>com.example</groupId><version>1.0</version><packaging>pom</packaging><modules><module>core</module><module>checks</module><module>last</module></modules>"
            + pom.replaceFirst("(?s).*(<properties>.*</properties>).*(<build>.*</build>).*", "$1$2")
            + "<dependencyManagement><dependencies><dependency><groupId>dev.testlab</groupId><artifactId>testlab-bom</artifactId><version>${testlab.version}</version><type>pom</type><scope>import</scope></dependency></dependencies></dependencyManagement>");
    writePom(
        "core",
        "core",
        "<dependencies><dependency><groupId>dev.testlab</groupId><artifactId>testlab-api</artifactId></dependency></dependencies>");
    writePom(
        "checks",
        "checks",
        pom.replaceFirst("(?s).*(<dependencies>.*)</dependencies>.*", "$1")
            + "<dependency><groupId>com.example</groupId><artifactId>core</artifactId><version>1.0</version></dependency></dependencies>");
    writePom("last", "last", "");
  }

  @Test
  void eachGoalFindsItsModule() throws Exception {
    splitTheExample();
    assertThat(maven("testlab:run").assertExit(1).out())
        .as("with nothing to run it must not pass")
        .contains("No module fits 'run");

    assertThat(maven("testlab:init").assertExit(0).out())
        .contains("found " + MODEL, "wrote checks/testlab.yaml");
    assertThat(project.resolve("core/testlab.yaml")).doesNotExist();

    Run found = maven("testlab:run").assertExit(1);
    assertThat(found.out()).contains("Testlab found a failure");
    assertThat(lineOf(found, "rerun: "))
        .startsWith("mvn testlab:replay -Dtestlab.trace=checks/testlab-out/")
        .hasSizeLessThan(200);
    assertThat(shell(lineOf(found, "rerun: ")).assertExit(1).out()).contains("REPRODUCED");

    Run cut =
        maven(
                "testlab:explore -Dtestlab.model="
                    + MODEL
                    + " -Dtestlab.args='--max-states 9 --out \"a b\"'")
            .assertExit(1);
    assertThat(cut.out()).contains("nothing is verified");
    assertThat(lineOf(cut, "next: ")).startsWith("mvn -pl :checks -am testlab:explore");
    assertThat(shell(lineOf(cut, "next: ")).out())
        .containsPattern("(?m)^(violated|incomplete): " + MODEL);

    Path spans =
        TestSpan.write(
            List.of(new TestSpan(null, "elsewhere", "1", "GET", TestSpan.SERVER, 0, 1)),
            project.resolve("spans.jsonl"));
    assertThat(maven("testlab:import -Dtestlab.spans=" + spans.getFileName()).assertExit(1).out())
        .contains("unexplained: ", "exit 4");

    Run red = maven("testlab:promote -Dtestlab.link=PAY-2 test").assertExit(1);
    assertThat(red.out()).contains("promoted checks/src/test/resources/regressions/", "see: PAY-2");
    assertThat(shell(lineOf(red, "rerun: ")).assertExit(1).out()).contains("REPRODUCED");

    edit("core/src/main/java/com/example/checkout/Replica.java", " + \"/\" + context.self();", ";");
    assertThat(maven("testlab:run testlab:history test").assertExit(0).out())
        .containsPattern("CheckoutModel-\\S+ +fixed");
  }
}
