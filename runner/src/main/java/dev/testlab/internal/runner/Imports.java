package dev.testlab.internal.runner;

import dev.testlab.SpanMapper;
import dev.testlab.internal.explore.StartUps;
import dev.testlab.internal.incident.Importer;
import dev.testlab.internal.incident.Incident;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.reports.ImportReport;
import dev.testlab.internal.reports.Wording;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.spans.Export;
import dev.testlab.internal.spans.Span;
import dev.testlab.internal.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the import of spans under a supervisor, and files its trace. */
public final class Imports {
  private static final long DEFAULT_STATES = 2_000_000;

  private final Request request;
  private final LoadedModel model;
  private final ReplayJobs jobs;
  private final Deadline deadline;

  public Imports(Request request, LoadedModel model) {
    this.request = request;
    this.model = model;
    this.jobs = new ReplayJobs(request);
    this.deadline = Deadline.in(request.get(Setting.MAX_TIME));
  }

  /**
   * Searches each way in which the model starts up.
   *
   * @throws dev.testlab.internal.model.ModelError if the model cannot be run
   * @throws dev.testlab.internal.table.Cancelled if the time runs out while the model starts, or a
   *     run is confirmed
   */
  public ImportReport explain(Export export, @Nullable SpanMapper mapper) {
    Map<Integer, SpanMapper.Meaning> mapped = mapper == null ? Map.of() : map(export, mapper);
    Trace empty = TraceFiles.empty(model, request);
    List<Map<String, String>> others = new ArrayList<>();
    Incident incident =
        jobs.run(
            empty,
            model.program(),
            deadline.left(),
            (semantics, control) -> {
              Incident first = search(new Importer(semantics, export, mapped), empty, control);
              if (first.status() != Incident.Status.INCOMPLETE) {
                others.addAll(StartUps.others(semantics, first.run().parameters()));
              }
              return first;
            });
    for (Map<String, String> parameters : others) {
      incident =
          incident.or(
              jobs.run(
                  empty.with(empty.origin(), parameters),
                  model.program(),
                  deadline.left(),
                  (semantics, control) ->
                      search(new Importer(semantics, export, mapped), empty, control)));
    }
    return file(incident, export.unselected);
  }

  private Incident search(Importer importer, Trace empty, Control control) {
    long maxStates =
        request.has(Setting.MAX_STATES) ? request.get(Setting.MAX_STATES) : DEFAULT_STATES;
    return importer.explain(empty.origin(), maxStates, control);
  }

  private static Map<Integer, SpanMapper.Meaning> map(Export export, SpanMapper mapper) {
    Map<Integer, SpanMapper.Meaning> mapped = new HashMap<>();
    for (int place = 0; place < export.spans.size(); place++) {
      Span span = export.spans.get(place);
      Map<String, String> attributes = new HashMap<>(span.source().attributes());
      attributes.putAll(span.attributes());
      SpanMapper.Span given =
          new SpanMapper.Span(
              span.source().service(),
              span.source().instance(),
              span.name(),
              span.kind().name().toLowerCase(Locale.ROOT),
              attributes);
      try {
        Optional<SpanMapper.Meaning> meaning = mapper.map(given);
        if (meaning.isPresent()) {
          mapped.put(place, meaning.get());
        }
      } catch (RuntimeException | LinkageError | AssertionError e) {
        // Its message may quote an attribute.
        throw new InputException(
            "the mapper threw "
                + e.getClass().getSimpleName()
                + Throwables.location(e.getStackTrace())
                + " on the span "
                + span.id().showSpan(),
            e);
      }
    }
    return mapped;
  }

  private ImportReport file(Incident incident, int unselected) {
    List<Statement> notes = new ArrayList<>(incident.notes());
    Trace trace =
        incident.violation() != null
            ? incident.violation().trace()
            : incident.steps().isEmpty() ? null : incident.run();
    Path file =
        trace == null ? null : TraceFiles.writeOrNote(trace, request.get(Setting.OUT), notes);
    String next =
        file == null
            ? null
            : Commands.onTrace(
                switch (incident.status()) {
                  case REPRODUCED -> List.of("promote");
                  case CONSISTENT -> List.of("explore", "--from");
                  case UNEXPLAINED, INCOMPLETE -> List.of("step");
                },
                file,
                List.of(),
                model.classpath(),
                request.get(Setting.OUT));
    return new ImportReport(model.name(), incident, unselected, file, next, Wording.of(notes));
  }
}
