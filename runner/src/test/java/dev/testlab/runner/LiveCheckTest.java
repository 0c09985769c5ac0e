package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class LiveCheckTest extends ExplorerTestBase {
  /** Its adapter loses the count, which nothing but a run without copies can show. */
  static final class Meter {
    int count;
  }

  private static Model metered(Predicate<Script> invariant) {
    return setup -> {
      setup.adapter(Meter.class, meter -> "meter", saved -> new Meter());
      alone(
              (self, context) -> {
                self.held = new Meter();
                sends(A, 1, 2).run(self, context);
              },
              (self, message, context) -> self.count += ++((Meter) self.held).count,
              invariant)
          .define(setup);
    };
  }

  @Test
  void aCopyThatDiffersIsNeverVerified() {
    assertError(
        metered(node -> node.count < 3),
        "a run on live objects differs",
        "node a, on",
        "count is 3, where the search has 2");
  }

  @Test
  void norIsACounterexampleThatOnlyCopiesHaveReported() {
    assertError(metered(node -> node.count != 2), "a run on live objects differs");
  }

  @Test
  void theResultGivesTheShareOfStepsCovered() {
    assertThat(assertVerified(alone(sends(A, 1, 2), Script.LOG, node -> true)).toString())
        .contains("live check: 5 of 5 distinct steps (100%)");
  }
}
