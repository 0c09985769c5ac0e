package dev.testlab.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.Model;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Explores into a temporary folder, and replays whatever it finds. */
abstract class ExplorerTestBase {
  @TempDir Path out;

  Options options() {
    return Options.defaults().out(out).strategy("exhaustive").reduction("none");
  }

  Result explore(Model model) {
    return Testlab.explore(model, options());
  }

  Result assertVerified(Model model) {
    Result result = explore(model);
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.VERIFIED);
    assertDefaultsAgree(model, result);
    return result;
  }

  /** Also requires every other strategy, and every reduction, to find nothing. */
  Result assertVerifiedEverywhere(Model model) {
    for (String strategy : List.of("exhaustive", "stateless", "random", "pct")) {
      boolean isSeeded = strategy.equals("random") || strategy.equals("pct");
      Options options = Options.defaults().out(out).strategy(strategy);
      Result result = Testlab.explore(model, isSeeded ? options.maxRuns(200) : options);
      assertThat(result.verdict())
          .as(strategy + ": " + result)
          .isEqualTo(isSeeded ? Verdict.SAMPLED : Verdict.VERIFIED);
    }
    return assertVerified(model);
  }

  Result assertViolated(Model model, String invariant, int steps) {
    Result result = explore(model);
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.VIOLATED);
    assertThat(
            result.failures().stream()
                .map(failure -> failure.invariant() + " in " + failure.steps()))
        .containsExactly(invariant + " in " + steps);
    assertDefaultsAgree(model, result);
    ReplayResult replay =
        Testlab.replay(result.failures().get(0).trace().orElseThrow(), model, options());
    assertThat(replay.status()).as(replay.toString()).isEqualTo(ReplayResult.Status.REPRODUCED);
    assertThat(replay.message()).doesNotContain("differs");
    return result;
  }

  /** Also requires every other strategy to find it, with as few steps. */
  Result assertViolatedEverywhere(Model model, String invariant, int steps) {
    for (String strategy : List.of("exhaustive", "stateless", "random", "pct")) {
      Result result = Testlab.explore(model, Options.defaults().out(out).strategy(strategy));
      assertThat(
              result.failures().stream()
                  .map(failure -> failure.invariant() + " in " + failure.steps()))
          .as(strategy + ": " + result)
          .containsExactly(invariant + " in " + steps);
    }
    return assertViolated(model, invariant, steps);
  }

  void assertError(Model model, String... parts) {
    Result result = explore(model);
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.ERROR);
    assertThat(result.message()).contains(parts);
    assertThat(result.failures()).isEmpty();
  }

  void assertRefused(Model model, String... parts) {
    assertThatThrownBy(() -> explore(model))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(parts);
  }

  /** The tests count unreduced states, but users search with every reduction. */
  private void assertDefaultsAgree(Model model, Result unreduced) {
    Result reduced = Testlab.explore(model, Options.defaults().out(out));
    assertThat(reduced.verdict()).as(reduced.toString()).isEqualTo(unreduced.verdict());
  }
}
