package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.Model;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OptionsTest extends ExplorerTestBase {
  private static final Model COUNTS_TO_NINE =
      Script.alone(
          Script.sends(A, "up"),
          (self, up, context) -> {
            self.count++;
            context.send(A, up);
          },
          self -> self.count < 9);

  @Test
  void theOrderOfTheCallsDoesNotMatter() {
    Options detour = options().audit(true).strategy("pct").swarm(true).audit(false);
    assertThat(Testlab.explore(COUNTS_TO_NINE, detour).verdict()).isEqualTo(Verdict.VIOLATED);
    assertThatThrownBy(() -> Testlab.explore(COUNTS_TO_NINE, detour.audit(true)))
        .hasMessageContaining("--audit");
  }

  @Test
  void aSearchResumesFromItsCheckpoint() {
    Options saving = options().checkpoint(out.resolve("saved"));
    assertThat(Testlab.explore(COUNTS_TO_NINE, saving.maxStates(4)).verdict())
        .isEqualTo(Verdict.INCOMPLETE);
    assertThat(Testlab.explore(COUNTS_TO_NINE, saving).toString())
        .contains("violated", "resumed from a checkpoint of 4 states");
  }

  @Test
  void aFailureGivesItsSteps() {
    assertThat(explore(COUNTS_TO_NINE).failures().get(0).schedule())
        .hasSize(9)
        .endsWith(new Step("a", "up from a", Map.of("count", "9"), List.of("up to a")));
  }
}
