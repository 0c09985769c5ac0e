package dev.testlab.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Check;
import dev.testlab.internal.reports.FiledFailure;
import dev.testlab.internal.reports.RunReport;
import dev.testlab.internal.reports.RunReport.Outcome;
import dev.testlab.profiles.Bugs;
import dev.testlab.runner.ReplayResult;
import dev.testlab.runner.Testlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No failure hides another, and none changes its signature with the time that there is. */
@Tag("ci")
class HiddenBugsTest extends ProfileTestBase {
  private static String bugs(String kind) {
    return "{model: " + Bugs.class.getName() + ", parameters: {bugs: " + kind + "}}";
  }

  private void know(String signature) throws IOException {
    Files.writeString(
        folder.resolve("known-failures.yaml"),
        "- {signature: " + signature + ", issue: PAY-1, owner: tills, expires: 2028-01-31}\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private static List<String> signatures(RunReport report) {
    return report.failures().stream().map(failure -> failure.diagnosis().signature()).toList();
  }

  @Test
  void aKnownFailureDoesNotHideALongerWayToTheSameState() throws IOException {
    know(signatures(run("", bugs("one"))).get(0));
    RunReport both = run("", bugs("two"));
    assertThat(both.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(both.failures())
        .extracting(FiledFailure::category)
        .containsExactly(Category.PRODUCT, Category.KNOWN);
    know(signatures(both).get(0));
    assertThat(run("", bugs("two")).outcome()).isEqualTo(Outcome.PASSED);
  }

  @Test
  void eachLivelockIsAFailure() throws IOException {
    assertThat(signatures(run("", bugs("livelocks")))).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "strategy: stateless", "strategy: random, budgets: {seeds: 3}"})
  void eachExceptionIsAFailureEvenInOneStep(String settings) throws IOException {
    assertThat(run(settings, bugs("exceptions")).failures())
        .extracting(failure -> failure.diagnosis().message().replaceAll(".*Exception: | at .*", ""))
        .hasSize(6)
        .contains("closed", "empty", "overflow", "no rate");
  }

  @Test
  void anEntryThatGoesByWordsStillMatchesOneFailure() throws IOException {
    know("Bugs-no_exception_in_handler-2e45af891c1d");
    assertThat(run("", bugs("exceptions")).failures())
        .extracting(FiledFailure::category)
        .containsOnlyOnce(Category.KNOWN);
  }

  @Test
  void oneThrowIsOneFailureWhateverItsMessageSays() throws IOException {
    assertThat(signatures(run("", bugs("unknown_id, id: [ab-cd, pay_ef]"))))
        .containsExactly("Bugs-no_exception_in_handler-9b57246f76ac");
  }

  @Test
  void sixtyFourAreExaminedAndTheRestAreOwnedUpTo() throws IOException {
    RunReport report = run("block: [], budgets: {retained_artifacts: 1}", bugs("seventy"));
    assertThat(signatures(report)).hasSize(64);
    assertThat(report.text()).contains("more violations with other kinds of step were left");
    assertThat(report.outcome()).isEqualTo(Outcome.INCOMPLETE);
  }

  @Test
  void withNoTimeToShrinkAFailureHasNoSignatureAndTheRunNeverPasses() throws IOException {
    know(signatures(run("", bugs("one"))).get(0));
    RunReport report = run("incomplete: pass, budgets: {shrink_time: 1ms}", bugs("slow"));
    assertThat(report.outcome()).isEqualTo(Outcome.INCOMPLETE);
    assertThat(signatures(report)).containsExactly((String) null);
    assertThat(report.text()).contains("signature: none").doesNotContain("did not occur");
    assertThat(report.failures().get(0).traceFile()).hasFileName("minimal.json");
    assertThat(Testlab.replay(report.failures().get(0).traceFile()).status())
        .isEqualTo(ReplayResult.Status.REPRODUCED);
  }

  @Test
  void aStartThatAlwaysFailsIsRunOnceAndAnExitEndsOnlyItsModel() throws IOException {
    RunReport report =
        run(
            "strategy: random, budgets: {seeds: 1000000}",
            bugs("never_starts"),
            bugs("exits"),
            "{model: " + Bugs.class.getName() + ", strategy: exhaustive}");
    assertThat(report.checks())
        .extracting(Check::verdict)
        .containsExactly("violated", "error", "violated");
    assertThat(report.checks().get(0).search().covered()).isEqualTo("1 execution");
    assertThat(report.checks().get(1).message()).contains("System.exit");
  }
}
