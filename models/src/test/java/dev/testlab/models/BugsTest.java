package dev.testlab.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.junit.ModelCheck;
import dev.testlab.runner.Options;
import dev.testlab.runner.ReplayResult;
import dev.testlab.runner.Testlab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each buggy model is found out with default settings, and its fix is verified at the same size.
 */
class BugsTest {
  private static final Path REGRESSIONS = Path.of("src/test/resources/regressions");

  @TempDir Path out;

  private static Model model(String name) throws ReflectiveOperationException {
    return (Model)
        ModelLoader.load(name, List.of()).program().type().getConstructor().newInstance();
  }

  @ParameterizedTest
  @CsvSource({
    "unknown-payment, paid_is_at_most_invoiced, 5",
    "webhook-race, one_charge_per_order, 6",
    "replica-lag, one_charge_per_key, 12",
    "over-refund, refunded_is_at_most_captured, 6",
    "dedup-loss, acknowledged_implies_forwarded, 4",
    "cancel-before-try, nothing_stays_reserved, 7",
    "lease-without-fencing, no_update_is_lost, 11",
    "paxos-accept, agreement, 21",
    "raft-stale-vote, one_leader_per_term, 7",
    "kafka-truncation, acknowledged_records_survive, 12",
    "abd-register, linearizable, 12",
    "retry-loop, the_client_is_served, 4",
    "write-ahead-log, acknowledged_records_survive, 3"
  })
  void isFoundAndFixedAndStaysSo(String name, String invariant, int steps) throws Exception {
    // Only this is sure to give the shortest trace, however slow the machine.
    Options options = Options.defaults().out(out).strategy("exhaustive");
    assertThat(
            Testlab.explore(model(name), options).failures().stream()
                .map(failure -> failure.invariant() + " in " + failure.steps()))
        .containsExactly(invariant + " in " + steps);
    ModelCheck.explore(model(name), options.param("fixed", true)).assertVerified();

    try (Stream<Path> promoted = Files.list(REGRESSIONS)) {
      Path trace =
          promoted
              .filter(file -> file.getFileName().toString().startsWith(name + "-"))
              .findFirst()
              .orElseThrow();
      ReplayResult unfixed = Testlab.replay(trace, model(name), options.param("fixed", false));
      assertThat(unfixed.status()).isEqualTo(ReplayResult.Status.REPRODUCED);
      assertThat(unfixed.message()).doesNotContain("differ");
    }
  }

  @Test
  @Tag("ci")
  void soIsTheLargest() throws Exception {
    isFoundAndFixedAndStaysSo("raft-figure-8", "committed_entries_survive", 18);
  }

  @Test
  void delayingTheWebhookIsNoFix() {
    ModelCheck.explore(new WebhookRace(), Options.defaults().out(out).param("delayWebhook", true))
        .assertViolates("one_charge_per_order");
  }

  @Test
  void theLeaseBugIsFoundOnVirtualTimeToo() {
    Options seeded = Options.defaults().out(out).strategy("random").swarm(true);
    ModelCheck.explore(new LeaseWithoutFencing(), seeded).assertViolates("no_update_is_lost");
    ModelCheck.explore(new LeaseWithoutFencing(), seeded.param("fixed", true).maxRuns(3_000))
        .assertSampled();
  }
}
