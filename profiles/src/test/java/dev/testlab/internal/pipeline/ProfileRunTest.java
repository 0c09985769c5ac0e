package dev.testlab.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Check;
import dev.testlab.internal.reports.FiledFailure;
import dev.testlab.internal.reports.RunReport;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.reports.Stage;
import dev.testlab.internal.runner.Gather;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.runner.ReplayResult;
import dev.testlab.runner.Testlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileRunTest extends ProfileTestBase {
  private static final String SHOP = Shop.class.getName();
  private static final Path FORMATS =
      Path.of(System.getProperty("project.root"), "profiles/src/test/resources/formats");

  /** Users store it, so it must never change. */
  private static final String DOUBLE_CHARGE = "Shop-charged_once-d9810cff8313";

  private static String shop(String parameters) {
    return "{model: " + SHOP + ", parameters: {" + parameters + "}}";
  }

  private List<Path> artifacts() throws IOException {
    return UserFiles.list(folder.resolve("out/p")).stream().filter(Files::isDirectory).toList();
  }

  @Test
  void aSearchCarriesOnTheNextNightOrStartsAfreshIfItCannot() throws IOException {
    String model = "{model: " + Gather.class.getName() + ", parameters: {parts: 5}}";
    String budgeted = "checkpoints: saved, budgets: {states: 50}";
    assertThat(run(budgeted, model).checks().get(0).verdict()).isEqualTo("incomplete");
    assertThat(run("checkpoints: saved", model).text())
        .contains("verified", "resumed from a checkpoint of 50 states");

    run(budgeted, model);
    for (Path file : UserFiles.list(UserFiles.list(folder.resolve("saved")).get(0))) {
      Files.write(file, new byte[0]);
    }
    assertThat(run("checkpoints: saved", model).text())
        .contains("verified", "started afresh, because no checkpoint there is whole")
        .doesNotContain("resumed");
  }

  @Test
  void twentySeedsAndAnExhaustiveSearchThatHitOneBugMakeOneFailure() throws IOException {
    RunReport report =
        run(
            "strategy: random, budgets: {seeds: 20}",
            shop("tills: 5"),
            "{model: " + SHOP + ", strategy: exhaustive}");

    assertThat(report.outcome()).isEqualTo(RunReport.Outcome.FAILED);
    assertThat(report.failures())
        .extracting(
            failure -> failure.diagnosis().signature(),
            FiledFailure::category,
            FiledFailure::owner,
            FiledFailure::occurrences)
        .containsExactly(tuple(DOUBLE_CHARGE, Category.PRODUCT, "payments", 21));
    FiledFailure failure = report.failures().get(0);
    assertThat(failure.diagnosis().stages())
        .extracting(Stage::name)
        .containsExactly(Stage.Name.values());
    assertThat(failure.diagnosis().stages())
        .extracting(Stage::outcome)
        .containsOnly(Stage.Outcome.DONE);
    assertThat(UserFiles.list(failure.artifact()))
        .allSatisfy(file -> assertThat(file).content().doesNotContain("4000-1234"))
        .extracting(file -> file.getFileName().toString())
        .containsExactly("brief.md", "failure.json", "full.json", "minimal.json", "report.txt");
    assertThat(
            new Mapping(
                    Json.read(Files.readAllBytes(failure.artifact().resolve("failure.json"))), "it")
                .keys())
        .contains(
            "invariant",
            "seed",
            "profile",
            "scenario",
            "stages",
            "category",
            "owner",
            "rerun",
            "product",
            "tool",
            "environment");
    assertThat(Testlab.replay(failure.traceFile()).status())
        .isEqualTo(ReplayResult.Status.REPRODUCED);
  }

  @Test
  @Tag("ci")
  void aKnownFailurePassesUntilItExpiresAndHidesNoRarerBug() throws IOException {
    Files.writeString(
        folder.resolve("known-failures.yaml"),
        "- {signature: " + DOUBLE_CHARGE + ", issue: PAY-1, owner: tills, expires: 2027-01-31}");
    RunReport known = run("", shop(""));
    assertThat(known.outcome()).isEqualTo(RunReport.Outcome.PASSED);
    assertThat(known.text())
        .contains(
            "NOTED charged_once   (known failure, profile p, owner tills)",
            "known until 2027-01-31: PAY-1");

    assertThat(
            run("strategy: random, seed: 0, budgets: {seeds: 600}", shop("flaw: two_bugs"))
                .failures())
        .extracting(
            FiledFailure::category,
            failure -> failure.diagnosis().minimal().steps().size(),
            failure -> failure.diagnosis().seed().orElseThrow() >= 32)
        .containsExactly(tuple(Category.PRODUCT, 2, true), tuple(Category.KNOWN, 4, false));
    assertThat(run("", shop("flaw: none")).notes())
        .singleElement()
        .asString()
        .contains(DOUBLE_CHARGE + " did not occur");

    now = now.plusSeconds(3_600);
    RunReport expired = run("", shop(""));
    assertThat(expired.outcome()).isEqualTo(RunReport.Outcome.FAILED);
    assertThat(expired.text()).contains("(product bug", "expired on 2027-01-31");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          answers_by_process   | HARNESS | step \\d \\(provider: Charge.*answer was ok-\\d+ and is now ok-\\d+
          answers_by_clock     | HARNESS | node provider, on Charge.*system clock, which it reads at Shop.java
          answers_by_set_order | HARNESS | provider.*order of a hash table at Shop.java
          vacuous              | MODEL   | charged holds in no reachable state
          false_symmetry       | MODEL   | declared symmetric are not
          misspelt             | MODEL   | parameter flaw must be one of
          """)
  void whatIsNoProductBugIsNeverReportedAsOne(String flaw, Category category, String message)
      throws IOException {
    RunReport report = run("", shop("flaw: " + flaw), shop("flaw: none"));
    assertThat(report.outcome()).isEqualTo(RunReport.Outcome.ERROR);
    assertThat(report.failures()).extracting(FiledFailure::category).containsExactly(category);
    assertThat(report.failures().get(0).diagnosis().message()).containsPattern(message);
    assertThat(report.checks().get(1).verdict()).isEqualTo("verified");
    assertThatThrownBy(
            () ->
                Promotion.promote(
                    report.failures().get(0).artifact(), folder, null, Request.DEFAULT))
        .hasMessageContaining("cannot be a regression");
  }

  @Test
  void aMistakeInTheModelHidesNoViolationBeforeIt() throws IOException {
    assertThat(run("", shop("flaw: bug_then_mistake")).failures())
        .extracting(FiledFailure::category)
        .containsExactly(Category.PRODUCT, Category.MODEL);
  }

  @Test
  void aMissingClassAndAFolderThatCannotBeWrittenAreEnvironmentBugs() throws IOException {
    Files.createDirectories(folder.resolve("out"));
    Files.writeString(folder.resolve("out/p"), "in the way");
    RunReport report = run("", "com.shop.Gone", shop(""));
    assertThat(report.failures())
        .extracting(FiledFailure::category)
        .containsExactly(Category.PRODUCT, Category.ENVIRONMENT, Category.ENVIRONMENT);
    assertThat(report.text())
        .contains(
            "there is no model com.shop.Gone",
            "cannot write to",
            "charges 1 → 2",
            "rerun: testlab explore " + SHOP);
  }

  @Test
  void theProfileSaysWhatFailsIt() throws IOException {
    String endless = shop("flaw: endless");
    assertThat(run("budgets: {states: 100}", endless).outcome())
        .isEqualTo(RunReport.Outcome.INCOMPLETE);
    assertThat(run("incomplete: pass, budgets: {states: 100}", endless).outcome())
        .isEqualTo(RunReport.Outcome.PASSED);
    assertThat(run("block: [product]", shop("flaw: vacuous")).outcome())
        .isEqualTo(RunReport.Outcome.PASSED);
    assertThat(run("block: [product]", "com.shop.Gone").outcome())
        .isEqualTo(RunReport.Outcome.INCOMPLETE);
  }

  @Test
  @Timeout(60)
  void theTimeOfAProfileEndsModelsThatNeverWould() throws IOException {
    RunReport report = run("budgets: {time: 1s}", shop("flaw: endless, tills: 1..100"));
    assertThat(report.checks()).hasSize(100).extracting(Check::verdict).containsOnly("incomplete");
  }

  @Test
  void artifactsStayWithinTheirBudgetsAndOtherFilesAreLeftAlone() throws IOException {
    Path mine = Files.createDirectories(folder.resolve("out/p/00-mine"));
    Path deadDraft = Files.createDirectories(folder.resolve("out/p/.draft-999999999-1"));
    Path first = run("", shop("flaw: vacuous")).failures().get(0).artifact();
    Path second = run("", shop("flaw: vacuous")).failures().get(0).artifact();
    RunReport last =
        run("budgets: {retained_artifacts: 2, artifact_size: 1k, shrink_attempts: 1}", shop(""));
    Path third = last.failures().get(0).artifact();
    assertThat(artifacts()).containsExactly(mine, second, third).doesNotContain(first, deadDraft);
    assertThat(UserFiles.list(third))
        .extracting(file -> file.getFileName().toString())
        .containsExactly("failure.json", "minimal.json");
    assertThat(last.text()).contains("has no full.json", "shrinking was not finished");
  }

  @Test
  void aPromotedTraceIsReproducedThenFixedThenStale() throws IOException {
    Path artifact =
        run("strategy: pct, budgets: {seeds: 1}", shop("tills: 6")).failures().get(0).artifact();
    Promotion.Promoted promoted =
        Promotion.promote(
            artifact.resolve("full.json"), folder.resolve("traces"), "PAY-7", Request.DEFAULT);
    assertThat(promoted.steps()).isEqualTo(4);
    assertThat(TraceReader.read(promoted.file()).origin().link()).isEqualTo("PAY-7");
    assertThat(run("replay: true").failures())
        .extracting(failure -> failure.diagnosis().signature())
        .containsExactly(DOUBLE_CHARGE);

    Files.writeString(
        promoted.file(), Files.readString(promoted.file()).replace("DOUBLE_CHARGE", "NONE"));
    assertThat(run("replay: true").outcome()).isEqualTo(RunReport.Outcome.PASSED);

    Files.writeString(
        promoted.file(), Files.readString(promoted.file()).replace("charged_once", "renamed"));
    Files.writeString(folder.resolve("traces/cut.json"), "{\"format\":");
    RunReport stale = run("replay: true");
    assertThat(stale.failures())
        .extracting(FiledFailure::category)
        .containsExactly(Category.MODEL, Category.MODEL);
    assertThat(stale.text()).contains("is stale", "cut off");
    assertThatThrownBy(() -> Promotion.promote(promoted.file(), folder, null, Request.DEFAULT))
        .hasMessageContaining("stale");
  }

  @Test
  void aCollapseOfTheStatesSinceTheLastRunIsPointedOut() throws IOException {
    assertThat(run("", shop("flaw: none")).notes()).isEmpty();
    Path result = folder.resolve("out/p/run.json");
    Files.writeString(
        result, Files.readString(result).replaceAll("\"states\": \\d+", "\"states\": 5000"));
    assertThat(run("", shop("flaw: none")).notes())
        .singleElement()
        .asString()
        .contains("collapsed from 5,000 states");
  }

  @Test
  void anEarlierPassIsGoneBeforeAnythingCanStopTheRun() throws IOException {
    Path out = folder.resolve("out/p");
    run("", shop("flaw: none"));
    Request request = Request.DEFAULT.with(Setting.OUT, folder.resolve("out"));
    Path config = folder.resolve("testlab.yaml");
    Files.writeString(folder.resolve("known-failures.yaml"), "[{");
    assertThatThrownBy(
            () ->
                new ProfileRun(
                    config, "p", request, OptionalLong.empty(), Clock.systemUTC(), check -> {}))
        .hasMessageContaining("known-failures.yaml");
    assertThat(UserFiles.list(out)).containsExactly(out.resolve(".last-run"));

    // The run that did not end has not cost the comparison with the one before.
    Files.delete(folder.resolve("known-failures.yaml"));
    Path last = out.resolve(".last-run");
    Files.writeString(
        last, Files.readString(last).replaceAll("\"states\": \\d+", "\"states\": 5000"));
    assertThat(run("", shop("flaw: none")).notes())
        .singleElement()
        .asString()
        .contains("collapsed");
    assertThat(last).doesNotExist();
  }

  @Test
  void aKnownFailureThatBlocksIsAFailureInJUnitXml() throws IOException {
    String signature = run("", "com.shop.Gone").failures().get(0).diagnosis().signature();
    Files.writeString(
        folder.resolve("known-failures.yaml"),
        "- {signature: " + signature + ", issue: PAY-1, owner: tills, expires: 2027-01-31}");
    assertThat(run("block: [known], incomplete: pass", "com.shop.Gone").outcome())
        .isEqualTo(RunReport.Outcome.FAILED);
    assertThat(folder.resolve("out/p/junit.xml")).content().contains("failures=\"1\" errors=\"0\"");
  }

  @Test
  void theSamplesOfVersion1StillOpen() {
    Check shrunken =
        new Check(
            new Scenario("paxos", Map.of("proposers", "3"), "exhaustive"),
            "verified",
            "",
            true,
            Duration.ZERO,
            null);
    assertThat(LastRun.collapses(FORMATS.resolve("run-1.json"), List.of(shrunken)))
        .singleElement()
        .asString()
        .contains("from 5,114 states");
    assertThatThrownBy(
            () -> Promotion.promote(FORMATS.resolve("artifact-1"), folder, null, Request.DEFAULT))
        .hasMessageContaining("there is no model com.example.checkout.CheckoutModel");
  }
}
