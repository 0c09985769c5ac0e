package dev.testlab.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrackingTest {
  @TempDir Path folder;

  @Test
  void everyBenchmarkRuns() throws Exception {
    Samples samples = new Samples();
    samples.add(Fork.measure(".", 1));
    samples.add(Fork.counts());
    assertThat(samples.nanos)
        .containsOnlyKeys(
            "codec",
            "stepTableHit",
            "stepTableMiss",
            "fingerprintSetOneThread",
            "fingerprintSetTwoThreads",
            "reducedSet",
            "unreduced",
            "reduced",
            "stateless",
            "random",
            "pct",
            "replay",
            "shrink");
    assertThat(samples.counts).hasSize(15).containsEntry("unreduced.states", 100_989L);
  }

  /**
   * Thirteen made-up benchmarks, on a machine that drifts by a fifth and jitters by a twentieth.
   */
  private static List<String> duel(long seed, double slowdown, int moreStates) throws Exception {
    Random random = new Random(seed);
    AtomicInteger forks = new AtomicInteger();
    BiFunction<Double, Integer, Duel.Side> side =
        (factor, states) ->
            pattern -> {
              double drift = 1 + 0.2 * Math.sin(forks.incrementAndGet() / 9.0);
              return pattern.equals("--counts")
                  ? List.of("count a.states " + states)
                  : IntStream.range(0, 13)
                      .filter(number -> Pattern.compile(pattern).matcher(".b" + number).find())
                      .mapToObj(
                          number ->
                              "time b"
                                  + number
                                  + " "
                                  + 100
                                      * drift
                                      * (number == 0 ? factor : 1)
                                      * Math.exp(0.05 * random.nextGaussian())
                                  + " 0")
                      .toList();
            };
    return new Duel(side.apply(1.0, 10), side.apply(slowdown, 10 + moreStates))
        .run(".", 3)
        .regressions;
  }

  @Test
  void aDuelFlagsASlowdownOrARiseInACountAndNotNoise() throws Exception {
    for (long seed = 0; seed < 30; seed++) {
      assertThat(duel(seed, 1, -1)).isEmpty();
      assertThat(duel(seed, 1.25, 0)).singleElement().asString().startsWith("b0 takes 1.");
    }
    assertThat(duel(0, 1, 1)).containsExactly("a.states rose from 10 to 11");
  }

  @Test
  void theSampleOfVersion2OpensAndIsWrittenBackWhole() throws IOException {
    Path sample = Path.of("src/test/resources/history-2.json");
    List<RunHistory.Entry> entries = RunHistory.read(sample);
    RunHistory.write(folder.resolve("copy.json"), entries);
    assertThat(folder.resolve("copy.json")).hasSameTextualContentAs(sample);
    assertThat(entries).extracting(RunHistory.Entry::regressed).containsExactly(false, true);
    assertThat(entries.get(0).gone()).containsExactly("replay");
  }

  @Test
  void theSampleOfVersion1OpensAndIsWrittenBackWhole() throws IOException {
    Path sample = Path.of("src/test/resources/history-1.json");
    List<RunHistory.Entry> entries = RunHistory.read(sample);
    RunHistory.write(folder.resolve("copy.json"), entries);
    assertThat(folder.resolve("copy.json"))
        .hasContent(Files.readString(sample).replace("\"version\": 1", "\"version\": 2"));
    assertThat(
            Verdicts.isSlower(entries.get(0).samples(), entries.get(1).samples(), "codec", false))
        .isTrue();
    assertThat(
            Verdicts.isSlower(entries.get(1).samples(), entries.get(0).samples(), "codec", false))
        .isFalse();
    assertThat(TrendPage.render(entries, List.of()))
        .contains("codec: 1.3 µs", "&lt;cpu>")
        .doesNotContain("<cpu>");
    Path later =
        Files.writeString(
            folder.resolve("later.json"),
            Files.readString(sample).replace("\"version\": 1", "\"version\": 3"));
    assertThatThrownBy(() -> RunHistory.read(later)).hasMessageContaining("upgrade Testlab");
  }
}
