package dev.testlab.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.internal.model.InputException;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tracker on made-up measurements. */
class TrackerTest {
  @TempDir Path folder;

  /** Each benchmark is its name, nanoseconds and bytes. Times jitter by a few thousandths. */
  private static Duel.Side side(String... benchmarks) {
    AtomicInteger forks = new AtomicInteger();
    return pattern -> {
      double jitter = 1 + forks.incrementAndGet() % 3 / 500.0;
      return pattern.equals("--counts")
          ? List.of("count a.states 10")
          : Stream.of(benchmarks)
              .map(benchmark -> benchmark.split(" ", -1))
              .filter(words -> Pattern.compile(pattern).matcher("." + words[0]).find())
              .map(
                  words ->
                      "time "
                          + words[0]
                          + " "
                          + jitter * Double.parseDouble(words[1])
                          + " "
                          + words[2])
              .toList();
    };
  }

  private String run(int exit, List<String> arguments, Tracker.Builds builds) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Tracker tracker =
        new Tracker(
            arguments, builds, folder.resolve("trend.html"), new PrintStream(bytes, true, UTF_8));
    assertThat(tracker.run("abcd")).as(bytes.toString(UTF_8)).isEqualTo(exit);
    return bytes.toString(UTF_8);
  }

  private String track(int exit, Duel.Side side, String... options) throws Exception {
    return run(
        exit,
        Stream.concat(Stream.of("--history", history().toString()), Stream.of(options)).toList(),
        revision -> side);
  }

  private String duel(int exit, Duel.Side before, Duel.Side after) throws Exception {
    return run(
        exit,
        List.of("--before", "old", "--after", "new"),
        revision -> revision.equals("old") ? before : after);
  }

  private Path history() {
    return folder.resolve("history.json");
  }

  @Test
  void whatWasNotComparedIsSaid() throws Exception {
    assertThat(track(0, side("a 100 0")))
        .contains("nothing was compared: there is no baseline")
        .doesNotContain("no regression");
    assertThat(track(0, side("a 100 0", "b 100 0")))
        .contains(
            "not compared: the baseline has no times of b", "no regression in 1 time and 1 count");
    assertThat(track(2, side("c 100 0")))
        .contains("no time was compared", "no benchmark in common");
    assertThat(duel(2, side("a 100 0"), side("c 100 0"))).contains("no benchmark in common");
    Files.writeString(history(), Files.readString(history()).replace(" cores", " other cores"));
    assertThat(track(0, side("c 900 0"))).contains("no time was compared", "this kind of machine");
  }

  @Test
  void tooFewForksAreBadUsageAndNoBaseline() throws Exception {
    assertThatThrownBy(() -> track(2, side("a 100 0"), "--forks", "1"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--forks must be at least 3");
    track(0, side("a 100 0"));
    Files.writeString(
        history(), Files.readString(history()).replaceAll("\"a\":\\[[^]]*]", "\"a\":[100.0]"));
    assertThat(track(0, side("a 900 0"))).contains("not compared: the baseline has no times of a");
  }

  @Test
  void aRegressionStaysOneUntilItIsAccepted() throws Exception {
    track(0, side("a 100 0"));
    assertThat(track(1, side("a 150 0"))).contains("REGRESSION a takes 1.50", "--accept");
    track(1, side("a 150 0"));
    assertThat(track(0, side("a 150 0"), "--accept")).contains("REGRESSION", "accepted");
    assertThat(track(0, side("a 150 0"))).contains("no regression");
  }

  @Test
  void aSuspectThatIsNeverResolvedIsUndecided() throws Exception {
    assertThat(duel(0, side("a 100 0"), side("a 109 0")))
        .contains("undecided: a takes 1.09 times as long, over 15 forks", "; 1 undecided")
        .doesNotContain("REGRESSION");
  }

  @Test
  void aBenchmarkThatIsGoneAndAChangeOfAllocationAreMentioned() throws Exception {
    Duel.Side before = side("a 100 1000", "b 100 0", "c 100 0");
    Duel.Side after = side("a 100 2000", "c 100 1");
    String[] notes = {"gone since the baseline: b", "allocation: a went from 1,000 to 2,000 bytes"};
    assertThat(duel(0, before, after)).contains(notes).doesNotContain("allocation: c");
    track(0, before);
    assertThat(track(0, before, "--only", "c")).doesNotContain("gone");
    assertThat(track(0, after)).contains(notes);
    assertThat(track(0, after)).doesNotContain(notes);
  }

  /** The plain cache action saves nothing after a failed step. */
  @Test
  void theNightlyWorkflowKeepsItsHistoryAfterARegressionToo() {
    assertThat(Path.of("../.github/workflows/nightly.yml"))
        .content()
        .containsSubsequence(
            "actions/cache/restore@",
            "restore-keys:",
            "benchmarks/track",
            "actions/cache/save@v5\n        if: always()");
  }
}
