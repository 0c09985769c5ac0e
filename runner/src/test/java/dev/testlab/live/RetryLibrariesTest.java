package dev.testlab.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.live.Payments.Library;
import dev.testlab.runner.Failure;
import dev.testlab.runner.Options;
import dev.testlab.runner.ReplayResult;
import dev.testlab.runner.Result;
import dev.testlab.runner.Testlab;
import dev.testlab.runner.Verdict;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Released libraries, with their own threads, clocks and random numbers, in an opaque node. */
class RetryLibrariesTest {
  @TempDir Path out;

  static Stream<Arguments> setups() {
    return Stream.of(Library.values())
        .flatMap(library -> Stream.of(Arguments.of(library, false), Arguments.of(library, true)));
  }

  @ParameterizedTest(name = "{0}, time {1}")
  @MethodSource("setups")
  @Tag("ci")
  void aNewKeyForEachAttemptChargesTwice(Library library, boolean time) {
    Options options = options(library, time).param("stableKey", false);
    Result result = Testlab.explore(new Payments(), options);

    assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.VIOLATED);
    assertThat(result.failures())
        .as("%s", result)
        .extracting(Failure::invariant)
        .containsExactly("charged_at_most_once");
    ReplayResult replay =
        Testlab.replay(result.failures().get(0).trace().orElseThrow(), new Payments(), options);
    assertThat(replay.status()).as("%s", replay).isEqualTo(ReplayResult.Status.REPRODUCED);
  }

  @ParameterizedTest(name = "{0}, time {1}")
  @MethodSource("setups")
  @Tag("ci")
  void aStableKeyChargesOnce(Library library, boolean time) {
    Result result =
        Testlab.explore(new Payments(), options(library, time).param("stableKey", true));

    assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.VERIFIED);
    assertThat(result.unreached()).isEmpty();
  }

  private Options options(Library library, boolean time) {
    return Options.defaults().out(out).param("library", library).param("time", time);
  }
}
