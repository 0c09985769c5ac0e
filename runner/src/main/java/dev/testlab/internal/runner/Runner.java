package dev.testlab.internal.runner;

import dev.testlab.Model;
import dev.testlab.internal.explore.Exploration;
import dev.testlab.internal.explore.Explorer;
import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.reports.ExplorationReport;
import dev.testlab.internal.reports.Finding;
import dev.testlab.internal.reports.ReplayReport;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Supervisor;
import dev.testlab.internal.search.Threads;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.trace.Replay;
import dev.testlab.internal.trace.Replayer;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.internal.trace.Violation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs one request under a supervisor. */
public final class Runner {
  private final Request request;

  public Runner(Request request) {
    request.validate();
    this.request = request;
  }

  public ExplorationReport explore(LoadedModel model) {
    Trace.Origin origin = TraceFiles.origin(model, request.out);
    long start = System.nanoTime();
    Set<Integer> nodesThatHang = new HashSet<>();
    while (true) {
      Control control = new Control(request.maxMemoryBytes, nodesThatHang);
      Explorer explorer = new Explorer(Strategies.of(request), request.settings(), control, start);
      try {
        return file(
            supervisor(control, start)
                .run(() -> explorer.explore(model.model(), request.parameters, origin)),
            model);
      } catch (Supervisor.SpeculationHung e) {
        nodesThatHang.add(e.node);
      } catch (ModelError e) {
        return file(explorer.failed(e), model);
      } catch (OutOfMemoryError e) {
        return file(explorer.outOfMemory(), model);
      }
    }
  }

  private Supervisor supervisor(Control control, long startNanos) {
    return new Supervisor(
        control,
        request.maxTime.minusNanos(System.nanoTime() - startNanos),
        request.maxHandlerTime,
        request.listener);
  }

  private ExplorationReport file(Exploration exploration, LoadedModel model) {
    // On a thread of its own, because an interrupt of this one would close the file being written.
    return exploration.violations().isEmpty()
        ? new ExplorationReport(model.name(), exploration, List.of(), exploration.notes())
        : Threads.call(() -> fileTraces(exploration, model));
  }

  private ExplorationReport fileTraces(Exploration exploration, LoadedModel model) {
    List<Finding> findings = new ArrayList<>();
    List<String> notes = new ArrayList<>(exploration.notes());
    for (Violation violation : exploration.violations()) {
      Path file = null;
      try {
        file = violation.trace() == null ? null : TraceFiles.write(violation.trace(), request.out);
      } catch (IOException e) {
        notes.add(
            "the trace could not be written to "
                + request.out
                + ": "
                + FileErrors.reason(e)
                + "; choose another folder with --out");
      }
      findings.add(
          new Finding(
              violation,
              file,
              file == null
                  ? Commands.explore(model, request.parameters)
                  : Commands.replay(model, file)));
    }
    return new ExplorationReport(model.name(), exploration, findings, notes);
  }

  /** Replays a trace against the model that it names. */
  public ReplayReport replay(Path file) {
    Trace trace = TraceReader.read(file);
    LoadedModel model;
    try {
      model = ModelLoader.load(TraceFiles.modelOf(trace, file), request.classpath);
    } catch (ModelLoader.NotFound e) {
      return stale(
          trace,
          e.getMessage()
              + " Name the trace's model with --model, or its class path with --classpath");
    }
    return replay(trace, model.model());
  }

  public ReplayReport replay(Trace trace, Model model) {
    Control control = new Control(request.maxMemoryBytes);
    try {
      return new ReplayReport(
          supervisor(control, System.nanoTime())
              .run(
                  () -> {
                    StepTable table =
                        Explorer.prepare(
                            () -> Definition.of(model, request.parameters, trace.parameters()),
                            control.watch);
                    return new Replayer(new Semantics(table, () -> false), trace).replay();
                  }));
    } catch (ModelError e) {
      return stale(trace, String.valueOf(e.getMessage()));
    }
  }

  private static ReplayReport stale(Trace trace, String message) {
    return new ReplayReport(
        new Replay(
            Replay.Status.STALE,
            message,
            null,
            new Trace(
                trace.origin(), trace.parameters(), trace.invariant(), List.of(), List.of())));
  }
}
