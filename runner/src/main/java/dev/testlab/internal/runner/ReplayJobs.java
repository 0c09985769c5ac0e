package dev.testlab.internal.runner;

import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Supervisor;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import dev.testlab.internal.trace.Trace;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Runs work on the model of a trace, under a supervisor, and keeps step tables for the next job.
 */
final class ReplayJobs {
  private static final int MAX_TABLES = 16;
  private static final int MAX_KEPT_LOCALS = 20_000;

  /** All that decides a step table. */
  private record Key(
      Program model,
      Map<String, String> given,
      Map<String, String> recorded,
      boolean virtualTime) {}

  /** The traces of one model meet mostly the same steps. */
  private final Map<Key, Semantics> tables = new ConcurrentHashMap<>();

  private final Request request;

  ReplayJobs(Request request) {
    this.request = request;
  }

  /**
   * Like a search, a job begins again if it must keep more in its states, or must not speculate.
   */
  <T> T run(Trace trace, Program model, Duration maxTime, BiFunction<Semantics, Control, T> job) {
    Deadline deadline = Deadline.in(maxTime);
    Map<String, String> given = new HashMap<>(request.get(Setting.PARAMETERS));
    Set<Integer> nodesThatHang = new HashSet<>();
    while (true) {
      try {
        return attempt(
            new Key(model, given, trace.parameters(), trace.virtualTime()),
            nodesThatHang,
            deadline.left(),
            job);
      } catch (Refinement e) {
        given = e.applyTo(given);
      } catch (Supervisor.SpeculationHung e) {
        nodesThatHang.add(e.node);
      }
    }
  }

  private <T> T attempt(
      Key key,
      Set<Integer> nodesThatHang,
      Duration maxTime,
      BiFunction<Semantics, Control, T> job) {
    // Taken out while in use, so that two threads never share it and one that hung is not seen
    // again.
    Semantics known = tables.remove(key);
    Control control =
        new Control(
            request.get(Setting.MAX_MEMORY),
            nodesThatHang,
            known != null ? known.nodes.watch : request.newWatch());
    return new Supervisor(control, maxTime, request.get(Setting.MAX_HANDLER_TIME), progress -> {})
        .run(
            () -> {
              Semantics semantics = known != null ? known : load(key, control.watch);
              semantics.handlers.cancelWhen(control::isOutOfTime);
              T result =
                  ModelError.hidingSecrets(
                      semantics.definition.jvm(), () -> job.apply(semantics, control));
              keep(key, semantics);
              return result;
            });
  }

  private static Semantics load(Key key, Watch watch) {
    return Semantics.of(
        () -> Definition.of(key.model(), key.given(), key.recorded(), key.virtualTime()), watch);
  }

  private void keep(Key key, Semantics semantics) {
    if (tables.size() == MAX_TABLES) {
      tables.clear();
    }
    // The apps and databases of services end with the job.
    if (semantics.parts.localCount() < MAX_KEPT_LOCALS && !semantics.definition.hasServices()) {
      tables.put(key, semantics);
    }
  }
}
