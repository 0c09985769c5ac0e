package dev.testlab.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.replay.TraceBuilder;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.internal.trace.TraceWriter;
import java.util.Arrays;

/** Makes and replays the traces of random programs. */
final class Traces {
  private Traces() {}

  static Trace traceOf(EngineRun engine, Counterexample run) {
    return new TraceBuilder(engine.semantics.fork(() -> false))
        .build(run, new Trace.Origin("test", "program", null, null))
        .trace();
  }

  /** Writes a counterexample as a trace, reads it back, and replays it over a new step table. */
  static void assertReplaysThroughJson(EngineRun engine, Counterexample run) {
    Trace trace = traceOf(engine, run);
    Trace read = TraceReader.parse(TraceWriter.write(trace).getBytes(UTF_8));
    assertThat(read).isEqualTo(trace);
    Replay replay =
        new Replayer(new EngineRun(engine.program, read.virtualTime()).semantics, read).replay();
    assertThat(Arrays.asList(replay.status(), replay.divergence(), replay.taken().steps().size()))
        .as("seed %d", engine.program.seed())
        .containsExactly(Replay.Status.REPRODUCED, null, run.steps().size());
  }
}
