package dev.testlab.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Supervisor;
import dev.testlab.internal.space.LateRecheck;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** All that an executor needs to build the model of one search. */
final class SearchSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A process works for one search at a time. */
  private static Map.@Nullable Entry<UUID, ExecutorCache> current;

  final Settings settings;
  private final UUID id = UUID.randomUUID();
  private final ModelCode code;
  private final TreeMap<String, String> parameters;
  private final boolean isSeeded;
  private final Duration maxHandlerTime;

  /** Differs between processes if the model depends on more than its code and parameters. */
  private final long startHash;

  SearchSpec(ModelCode code, Request request, Semantics semantics, Settings settings) {
    this.code = code;
    this.settings = settings;
    this.parameters = new TreeMap<>(semantics.definition.parameters());
    this.isSeeded = request.isSeeded();
    this.maxHandlerTime = request.get(Setting.MAX_HANDLER_TIME);
    this.startHash = InitialStates.hash(semantics.fork(() -> false));
  }

  ExecutorCache cache() {
    synchronized (SearchSpec.class) {
      if (current == null || !current.getKey().equals(id)) {
        Watch watch = new Watch();
        remember(Map.entry(id, Supervisor.guard(watch, maxHandlerTime, () -> build(watch))));
      }
      return requireNonNull(current).getValue();
    }
  }

  private ExecutorCache build(Watch watch) {
    Semantics semantics =
        Semantics.of(() -> Definition.of(code.load(), parameters, Map.of(), isSeeded), watch);
    if (InitialStates.hash(semantics.fork(() -> false)) != startHash) {
      throw ModelError.nondeterminism(
          "the model starts differently on an executor; it may read a file or the environment");
    }
    return new ExecutorCache(semantics, settings);
  }

  /** Returns what goes wrong when this process runs its steps again. */
  Optional<RuntimeException> recheck() {
    try {
      ExecutorCache here = cache();
      guard(here, Executors.callable(() -> LateRecheck.run(here.semantics.fork(() -> false))));
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(e);
    }
  }

  static synchronized void remember(Map.@Nullable Entry<UUID, ExecutorCache> cache) {
    current = cache;
  }

  /**
   * Runs users' code under a watchdog. After any failure the cache may have a check half done, so
   * nobody gets it again.
   */
  <T> T guard(ExecutorCache cache, Callable<T> work) {
    boolean hasFailed = true;
    try {
      T result = Supervisor.guard(cache.semantics.nodes.watch, maxHandlerTime, work);
      hasFailed = false;
      return result;
    } finally {
      if (hasFailed) {
        remember(null);
      }
    }
  }
}
