package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ReportsTest {
  @TempDir Path folder;

  private Mapping failure(String options) {
    return Run.testlab("explore --json " + options + " --out", folder).assertExit(1).failure();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          checkout-failover                | passes if b gets Replicate before Pay
          checkout-failover --strategy pct | passes if [ab] gets Replicate before Pay
          replica-lag                      | passes if replica gets REPLICATE before it gets LOOK_UP again
          cancel-before-try                | passes if branch\\d gets TRY before CANCEL
          retry-loop                       | passes if server fires its timer WARM_UP again before it gets REQUEST
          dedup-loss                       | passes if step \\d \\(gateway: .* chooses FAILS\\) chooses otherwise
          write-ahead-log                  | passes if step 1 .*crash after send 1\\) has no fault
          """)
  void whyNamesTheSmallestDifference(String options, String sentence) {
    assertThat(failure(options).text("why")).matches(sentence);
  }

  /** Getting y before x keeps {@code x_is_late}. {@code property} is declared after that. */
  private Path race(String property) throws IOException {
    return Files.writeString(
        folder.resolve("Race.java"),
        """
        import dev.testlab.*;

        public class Race implements Model {
          static class Log implements Node<String> {
            String seen = "";

            public void onStart(Context<String> context) {
              context.setTimer("x");
              context.setTimer("y");
            }

            public void onMessage(String message, Context<String> context) {
              seen += message;
            }
          }

          public void define(Setup setup) {
            var log = setup.node(Address.<String>of("log"), Log::new);
            setup.always("x_is_late", log, node -> !node.seen.startsWith("x"));
            setup.PROPERTY;
          }
        }
        """
            .replace("PROPERTY", property));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          always("other", log, node -> true)                    | true
          always("other", log, node -> !node.seen.equals("y"))  | false
          atEnd("other", log, node -> !node.seen.equals("yx"))  | false
          always("other", log, node -> false)                   | true
          """)
  void aPassingRunBreaksNoOtherPropertyThatStillHeld(String property, boolean hasWhy)
      throws IOException {
    Object trace =
        Run.testlab("explore --json", race("always(\"other\", log, node -> true)"), "--out", folder)
            .failure()
            .text("trace");
    race(property);
    assertThat(Run.testlab("show", trace).assertExit(0).out().contains("why: ")).isEqualTo(hasWhy);
  }

  @Test
  void whereEveryRunFailsThereIsNoWhy() {
    assertThat(Run.testlab("explore --json", Run.SHOWCASE, "--out", folder).failure().has("why"))
        .isFalse();
  }

  private Run run(Map<String, String> environment, String models) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("testlab.yaml"),
            "profiles: {p: {budgets: {states: 500}, models: [" + models + "]}}");
    return Run.testlab(environment, "run --profile p --config", config, "--out", folder)
        .assertExit(1);
  }

  @Test
  void aRunWithABrokenConfigurationLeavesNoOldReports() throws IOException {
    run(Map.of(), "checkout-failover");
    List<Path> reports = List.of(folder.resolve("p/junit.xml"), folder.resolve("p/report.html"));
    assertThat(reports).allSatisfy(report -> assertThat(report).exists());

    Path config = Files.writeString(folder.resolve("testlab.yaml"), "profiles: {p: [");
    Run.testlab("run --profile p --config", config, "--out", folder).assertExit(2);
    assertThat(reports).allSatisfy(report -> assertThat(report).doesNotExist());
  }

  private Map<String, String> onGitHub(Path workspace) {
    return Map.of(
        "GITHUB_ACTIONS",
        "true",
        "GITHUB_STEP_SUMMARY",
        folder.resolve("summary.md").toString(),
        "GITHUB_WORKSPACE",
        workspace.toString());
  }

  @Test
  void anArtifactHasABriefAndAPassingRunThatDiffShowsBesideTheFailingOne() throws IOException {
    assertThat(run(Map.of(), "checkout-failover").out())
        .contains("why: passes if b gets Replicate before Pay");
    Path artifact = UserFiles.list(folder.resolve("p")).get(0);
    assertThat(artifact.resolve("brief.md"))
        .content()
        .contains(
            "## at_most_one_provider_capture_per_key",
            "**Why:** it passes if b",
            "### The nearest passing run",
            "```sh\ntestlab replay ")
        .containsPattern("b: Replica \\(CheckoutFailover.java:\\d+\\)");
    assertThat(
            Run.testlab("diff", artifact.resolve("minimal.json"), artifact.resolve("passing.json"))
                .assertExit(1)
                .out())
        .containsPattern("\\+ +3  b: Replicate\\[m1/k1] from a\n~ +3 +4  b: Pay.*now sends nothing")
        .containsPattern("- +5 +provider: Capture\\[m1/k1, b]");
    Run.testlab("diff", artifact.resolve("minimal.json"), artifact.resolve("minimal.json"))
        .assertExit(0);
  }

  @Test
  void thePassingRunOfAnArtifactReadsAsOne() throws IOException {
    run(Map.of(), "checkout-failover");
    Path artifact = UserFiles.list(folder.resolve("p")).get(0);
    Path passing = Files.copy(artifact.resolve("passing.json"), folder.resolve("copy.json"));
    assertThat(Run.testlab("show", passing).out())
        .startsWith("at_most_one_provider_capture_per_key: a passing run");
    assertThat(Run.testlab("show --no-model --format markdown", passing).out())
        .contains("### The passing run")
        .doesNotContain("failing");
    assertThat(Run.testlab("show --format html", passing).out())
        .contains("\"passing\":{")
        .doesNotContain("\"failing\":{");
    assertThat(Run.testlab("replay", passing).assertExit(0).out())
        .startsWith("PASSED ")
        .contains("Replicate");
    assertThat(Run.testlab("replay --json", passing).json().text("status")).isEqualTo("passed");
    assertThat(Run.testlab("replay --model checkout", passing).assertExit(4).out())
        .doesNotContain("promote");

    Path failing = artifact.resolve("minimal.json");
    Files.writeString(failing, Files.readString(failing).replaceFirst("\\{", "{\"passes\": true,"));
    assertThat(Run.testlab("replay", failing).assertExit(1).out()).startsWith("FAILED ");
  }

  @Test
  void anAnnotationHasALineForALassoAndForAFailureWithoutSteps() throws IOException {
    assertThat(run(onGitHub(Run.ROOT.resolve("models/src")), "retry-loop").out())
        .containsPattern("::error file=\\S*RetryLoop.java,line=\\d\\d,");
    race("always(\"at_once\", log, node -> false)");
    assertThat(run(onGitHub(folder), "Race.java").out())
        .contains("::error file=Race.java,line=8,title=at_once");
  }

  @Test
  void thePageCountsOneOfAThingInTheSingular() throws IOException {
    run(Map.of(), "checkout-failover, replica-lag, cancel-before-try, dedup-loss");
    assertThat(folder.resolve("p/report.html"))
        .content()
        .containsPattern(": 1 (event skipped|message forgotten)")
        .doesNotContainPattern("\\b1 (events|messages|states)");
  }

  @ParameterizedTest
  @CsvSource({"checkout-failover", "webhook-race", "write-ahead-log"})
  void aLabelStaysInTheColumnOfItsNode(String model) {
    List<String> table =
        Run.testlab("explore " + model + " --out", folder)
            .out()
            .lines()
            .skip(2)
            .takeWhile(line -> !line.isEmpty())
            .toList();
    List<Integer> columns =
        Pattern.compile("\\S+").matcher(table.get(0)).results().map(MatchResult::start).toList();
    for (String line : table) {
      for (int column : columns) {
        assertThat((line + " ".repeat(column)).substring(column - 3, column)).as(line).isBlank();
      }
      // A label is a run of words with single spaces, and so is a change, which has = or an arrow.
      assertThat(line.split(" {3,}", -1))
          .allMatch(cell -> cell.length() <= 48 || cell.matches(".* [=→] .*"));
    }
  }

  @Test
  void aTraceIsShownWithoutItsModel() throws IOException {
    Path trace = Path.of(failure("checkout-failover").text("trace"));
    Files.writeString(trace, Files.readString(trace).replace("checkout-failover", "gone"));
    Run shown = Run.testlab("show", trace).assertExit(0);
    assertThat(shown.out()).contains("timer Retry").doesNotContain("why");
    assertThat(shown.err()).contains("showing the trace alone");
    assertThat(Run.testlab("show --format mermaide", trace).assertExit(2).err())
        .contains("Did you mean mermaid?");
  }

  @Test
  void awkwardNamesStayTextInWhatARunWrites() throws Exception {
    Path summary = Files.writeString(folder.resolve("summary.md"), "earlier\n\n");
    Run run =
        run(
            onGitHub(Run.ROOT.resolve("cli/src/test/resources")),
            "{model: "
                + Json.write(Run.SHOWCASE).strip()
                + ", parameters: {awkward: true}}, checkout, checkout");

    List<String> lines = run.out().lines().toList();
    String token = lines.get(0).replace("::stop-commands::", "");
    assertThat(lines.get(lines.size() - 2)).isEqualTo("::" + token + "::");
    assertThat(lines.get(lines.size() - 1))
        .matches(
            "::error"
                + " file=models/Showcase.java,line=\\d+,title=[^:,]*%250A%3A%3Aerror[^:,]*::.*%0Arerun:"
                + " testlab replay .*");
    assertThat(run.out()).doesNotContain("\u001b", "\0");

    String page =
        HtmlRenderer.builder()
            .build()
            .render(Parser.builder().build().parse(Files.readString(summary)));
    assertThat(page)
        .startsWith("<p>earlier")
        .contains(
            "<h2>&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;enda;b#1%0A::error",
            "😀 ``` | &lt;!--", "<h3>Rerun</h3>")
        .doesNotContain("<img", "<!--");

    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("p/junit.xml").toFile())
            .getDocumentElement();
    Element failure = (Element) suite.getElementsByTagName("failure").item(0);
    assertThat(List.of(failure.getAttribute("message"), failure.getTextContent()))
        .allSatisfy(
            text -> assertThat(text).contains("</script><img", "😀", "rerun: testlab replay"));
    NodeList cases = suite.getElementsByTagName("testcase");
    assertThat(
            IntStream.range(0, cases.getLength())
                .mapToObj(index -> ((Element) cases.item(index)).getAttribute("name")))
        .hasSize(4)
        .doesNotHaveDuplicates();
    assertThat(suite.getAttribute("failures")).isEqualTo("1");
  }

  @Test
  void aStepSummaryStaysWithinGitHubsLimit() throws IOException {
    Path summary = Files.writeString(folder.resolve("summary.md"), "x".repeat((1 << 20) - 500));
    run(onGitHub(folder), "checkout-failover");
    assertThat(Files.size(summary)).isLessThanOrEqualTo(1 << 20);
    assertThat(summary).content().contains("# failed", "too long for this page");
  }
}
