package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * No module's success may stand in for another's check. {@code core} has a model, which {@code app}
 * violates and {@code billing} does not.
 */
@Tag("ci")
@Timeout(900)
class SiblingModulesIT extends ExampleTestBase {
  private static final String MODEL = "shop.Contract";
  private static final String RENAMED = "shop.Renamed";
  private static final String VIOLATED = "violated: " + MODEL;
  private static final String NOT_FOUND = "there is no model " + RENAMED;
  private static final String FITS_NONE = "No module fits";

  @BeforeEach
  void copyTheShop() throws Exception {
    copy("maven-plugin/src/test/resources/shop");
  }

  private void set(String module, String xml) throws IOException {
    edit(module + "/pom.xml", "<!-- settings -->", xml);
  }

  private void setPlugin(String module, String xml) throws IOException {
    set(
        module,
        "<build><plugins><plugin><groupId>dev.testlab</groupId><artifactId>testlab-maven-plugin</artifactId>"
            + xml
            + "</plugin></plugins></build>");
  }

  private static String configuration(String model) {
    return "<configuration><model>" + model + "</model></configuration>";
  }

  private static String boundTo(String model) {
    return "<executions><execution><phase>test-compile</phase><goals><goal>explore</goal></goals>"
        + configuration(model)
        + "</execution></executions>";
  }

  private void listTheModelIn(String module) throws IOException {
    Files.writeString(
        project.resolve(module + "/testlab.yaml"), "profiles: {p: {models: [" + MODEL + "]}}");
  }

  private void assertFails(String goal, String... parts) throws Exception {
    Run run = maven(goal).assertExit(1);
    assertThat(run.out() + run.err()).contains(parts);
  }

  @Test
  void aGoalThatAModuleBindsRunsThere() throws Exception {
    setPlugin("app", boundTo(MODEL));
    setPlugin("billing", boundTo(MODEL));
    assertFails("test-compile", VIOLATED);

    edit("app/pom.xml", MODEL, RENAMED);
    assertFails("test-compile -T 2", NOT_FOUND);
  }

  @Test
  void soDoesOneThatItGivesAModel() throws Exception {
    set(".", boundTo("${model}"));
    set("billing", "<properties><model>" + MODEL + "</model></properties>");
    assertThat(maven("test-compile").assertExit(0).out()).contains("verified: " + MODEL);

    set("app", "<properties><model>" + RENAMED + "</model></properties>");
    assertFails("test-compile", NOT_FOUND);
  }

  @Test
  void soDoesOneThatIsTyped() throws Exception {
    setPlugin("billing", configuration(MODEL));
    assertThat(maven("testlab:explore").assertExit(0).out()).contains("verified: " + MODEL);
    assertFails("testlab:explore -Dtestlab.model=" + RENAMED, FITS_NONE, RENAMED);

    setPlugin("app", configuration(RENAMED));
    assertFails("testlab:explore", NOT_FOUND);
    assertFails("-pl app -am testlab:explore -Dtestlab.model=" + MODEL, VIOLATED);
  }

  @Test
  void typedArgumentsWinOverThoseOfThePom() throws Exception {
    set(".", "<configuration><args>--max-time 1m</args></configuration>");
    String explore = "testlab:explore -Dtestlab.model=" + MODEL;
    assertFails(explore + " -Dtestlab.args='--max-states 1'", "nothing is verified");
    assertFails("-pl app -am testlab:promote", "The POM has added '--max-time 1m'");
  }

  @Test
  void aRerunHasTheProfilesThatPropertiesHaveChosen() throws Exception {
    set(
        "billing",
        "<profiles><profile><id>legacy</id><activation><property><name>env</name></property></activation><build><resources><resource><directory>../app/src/main/resources</directory></resource></resources></build></profile>"
            + "<profile><id>modern</id><activation><property><name>!env</name></property></activation></profile></profiles>");
    Run found =
        maven("-pl billing -am testlab:explore -Denv=secret -Dtestlab.model=" + MODEL)
            .assertExit(1);
    String rerun = lineOf(found, "rerun: ");
    assertThat(rerun).contains("-Plegacy,!modern").doesNotContain("secret");
    assertThat(shell("rm -r billing/target; " + rerun).assertExit(1).out()).contains("REPRODUCED");
  }

  @Test
  void modulesKeepTheirReportsApartInOneFolder() throws Exception {
    listTheModelIn("app");
    listTheModelIn("billing");
    assertFails("testlab:run -fae -Dtestlab.profile=p -Dtestlab.args='--out all'", "exit 1");
    assertThat(project.resolve("all/app/p/junit.xml")).content().contains("failures=\"1\"");
    assertThat(project.resolve("all/billing/p/junit.xml")).content().contains("failures=\"0\"");
  }

  @Test
  void anInheritedGoalThatFitsNoModuleFails() throws Exception {
    set(".", boundTo(RENAMED));
    set("billing", "<properties><testlab.skip>true</testlab.skip></properties>");
    assertFails("test-compile", FITS_NONE, RENAMED);
    assertFails("test-compile -pl core,app,billing", FITS_NONE);
    maven("test-compile -Dtestlab.skip").assertExit(0);
    maven("test-compile -pl core").assertExit(0);
    shell("cd core && mvn test-compile").assertExit(0);

    edit("pom.xml", RENAMED, MODEL);
    assertThat(maven("test-compile").assertExit(0).out()).containsOnlyOnce("verified: " + MODEL);

    listTheModelIn("app");
    assertFails("test-compile", VIOLATED);
    assertFails("testlab:explore -Dtestlab.model=" + MODEL, VIOLATED);
  }

  @Test
  void aTraceOutsideTheModulesGoesToTheOneThatIsPickedAndGetsATest() throws Exception {
    assertFails("-pl app -am testlab:explore -Dtestlab.model=" + MODEL, VIOLATED);
    shell("mv app/testlab-out/Contract-*.json trace.json").assertExit(0);

    assertFails("testlab:replay -Dtestlab.trace=trace.json", FITS_NONE, "-pl MODULE -am");
    assertFails("testlab:promote -Dtestlab.trace=trace.json", FITS_NONE);
    assertThat(project.resolve("billing/src")).doesNotExist();

    assertFails(
        "-pl app -am testlab:promote -Dtestlab.trace=trace.json test",
        "promoted app/src/test/resources/regressions/",
        "wrote app/src/test/java/TestlabRegressionsTest.java",
        "REPRODUCED");
  }

  @Test
  void aSiblingsJarIsRefusedOnceItsSourceHasChanged() throws Exception {
    String explore = "testlab:explore -Dtestlab.model=" + MODEL;
    // The POM that lists the modules is not their parent.
    shell("mkdir parent; sed '/<module>/d' pom.xml >parent/pom.xml").assertExit(0);
    edit("pom.xml", "<artifactId>shop</artifactId>", "<artifactId>all</artifactId>");
    edit("pom.xml", "<modules>", "<modules><module>parent</module>");
    for (String module : List.of("core", "app", "billing")) {
      edit(module + "/pom.xml", "</parent>", "<relativePath>../parent</relativePath></parent>");
    }
    shell("mkdir core/src/main/resources; touch core/src/main/resources/unused").assertExit(0);
    maven("install -pl core -am").assertExit(0);
    maven("-pl billing " + explore).assertExit(0);
    shell("cd billing && mvn " + explore).assertExit(0);

    Files.delete(project.resolve("core/src/main/resources/unused"));
    assertFails("-pl billing " + explore, "an old jar of core", "core/src/main/resources");

    edit("core/src/main/java/shop/Contract.java", "? 1 : 2", "? 2 : 2");
    assertFails(
        "-pl billing " + explore,
        "Contract.java has changed",
        project.resolve("pom.xml") + " with -pl :billing -am");
    assertThat(shell("cd billing && mvn " + explore).assertExit(1).out())
        .contains("an old jar of core");
    assertFails("-pl :billing -am " + explore, VIOLATED);
  }
}
