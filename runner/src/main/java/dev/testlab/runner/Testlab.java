package dev.testlab.runner;

import dev.testlab.Model;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Runner;
import dev.testlab.internal.trace.TraceReader;
import java.nio.file.Path;

/**
 * Explores models and replays traces. Calls share nothing, and may run side by side.
 *
 * <p>A mistake in a model's declarations, a parameter, an option or a trace file throws an {@link
 * IllegalArgumentException} that says what to change. Everything else comes back as a result.
 */
public final class Testlab {
  private Testlab() {}

  /** Explores {@code model} with the default options. */
  public static Result explore(Model model) {
    return explore(model, Options.defaults());
  }

  /**
   * Explores {@code model}, and writes the trace of each violation to a file. Interrupting the
   * calling thread ends the search as {@link Verdict#INCOMPLETE}.
   */
  public static Result explore(Model model, Options options) {
    return new Result(new Runner(options.request()).explore(LoadedModel.of(model)));
  }

  /** Replays a trace against the model that it names, with the parameters that it holds. */
  public static ReplayResult replay(Path trace) {
    return new ReplayResult(new Replays(Request.DEFAULT).replay(trace));
  }

  /**
   * Replays a trace against {@code model}. Parameters in {@code options} override the trace's own.
   */
  public static ReplayResult replay(Path trace, Model model, Options options) {
    return new ReplayResult(
        new Replays(options.request()).replay(TraceReader.read(trace), Program.ofInstance(model)));
  }
}
