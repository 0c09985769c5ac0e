package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.replay.TraceBuilder;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.internal.trace.TraceStep;
import dev.testlab.internal.trace.TraceWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A trace can be read back, however large its values and however late it is. */
class LongTracesTest extends ExplorerTestBase {
  record Entry(int number, String body) {}

  /** Each step adds to a log, and sends all of it on. */
  private static Model growing(int entries) {
    return Script.alone(
        Script.sends(A, List.of()),
        (self, message, context) -> {
          self.log.add(new Entry(self.log.size(), "x".repeat(700)));
          self.held = Map.of("text", "y".repeat(100 * self.log.size()));
          context.send(A, new ArrayList<>(self.log));
        },
        self -> self.log.size() < entries);
  }

  @Test
  @Tag("ci")
  void aTraceDoesNotGrowWithTheSquareOfItsSteps() throws IOException {
    Path trace = assertViolated(growing(300), "fine", 300).failures().get(0).trace().orElseThrow();
    assertThat(Files.size(trace)).isLessThan(5 << 20);
    assertThat(trace).content().contains("more)…");
  }

  @Test
  void oneThatThereWasNoTimeToTellStillReplays() {
    Semantics semantics = Semantics.of(() -> Definition.of(growing(40), Map.of()), new Watch());
    Settings settings = new Settings(1, false, false, false, Long.MAX_VALUE, Integer.MAX_VALUE, 1);
    Counterexample run =
        UnreducedSearch.STRATEGY
            .search(semantics, settings, new Control(Long.MAX_VALUE))
            .counterexamples()
            .get(0);
    Trace late =
        new TraceBuilder(semantics.fork(() -> true))
            .violation(run, new Trace.Origin("", "", null, null))
            .trace();
    assertThat(late.steps().get(0).effect()).isEqualTo(TraceStep.Effect.UNKNOWN);
    Trace read = TraceReader.parse(TraceWriter.write(late).getBytes(StandardCharsets.UTF_8));
    assertThat(new Replayer(semantics.fork(() -> false), read).replay())
        .returns(Replay.Status.REPRODUCED, Replay::status)
        .returns(null, Replay::divergence);
  }
}
