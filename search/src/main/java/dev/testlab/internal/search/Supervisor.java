package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.table.Watch;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Runs a job on another thread and watches over it: it keeps the budgets of time and memory, passes
 * on an interrupt, reports progress, and gives up on users' code that hangs.
 */
public final class Supervisor {
  private static final Duration TICK = Duration.ofMillis(20);

  /** How long a call may still take once the search has been told to stop. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Control control;
  private final Duration maxTime;
  private final Duration maxHandlerTime;
  private final Consumer<Progress> listener;

  /** Counted in ticks and not by the clock, so that a pause of the whole JVM is no hang. */
  private Map<Watch.Call, Integer> ticksByCall = Map.of();

  private boolean watchesMemory = true;

  public Supervisor(
      Control control, Duration maxTime, Duration maxHandlerTime, Consumer<Progress> listener) {
    this.control = control;
    this.maxTime = maxTime;
    this.maxHandlerTime = maxHandlerTime;
    this.listener = listener;
  }

  /**
   * A handler hung on a step that may never occur. That is no finding: the job should start again,
   * and not ask.
   */
  public static final class SpeculationHung extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public final int node;

    SpeculationHung(int node) {
      this.node = node;
    }
  }

  /** Runs a job with no budget, and only gives up on users' code that hangs. */
  public static <T> T guard(Watch watch, Duration maxHandlerTime, Callable<T> job) {
    Supervisor supervisor =
        new Supervisor(
            new Control(Long.MAX_VALUE, Set.of(), watch),
            ChronoUnit.FOREVER.getDuration(),
            maxHandlerTime,
            progress -> {});
    supervisor.watchesMemory = false;
    return supervisor.run(job);
  }

  /** Returns the job's result. After an interrupt the thread's flag is set again. */
  public <T> T run(Callable<T> job) {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              try {
                return job.call();
              } finally {
                control.watch.closeAll();
              }
            });
    control.watch.limit = isDebugged() ? Duration.ofDays(1) : maxHandlerTime;
    long start = System.nanoTime();
    Threads.create(task).start();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          if (awaitTick(task)) {
            return task.get();
          }
          look(Duration.ofNanos(System.nanoTime() - start));
        } catch (InterruptedException e) {
          interrupted = true;
          control.stop(Stop.INTERRUPT);
        } catch (OutOfMemoryError e) {
          control.stop(Stop.MEMORY);
        }
      }
    } catch (ExecutionException e) {
      throw Threads.rethrow(requireNonNull(e.getCause()));
    } finally {
      control.stop(Stop.ABANDONED);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static boolean awaitTick(Future<?> task) throws InterruptedException, ExecutionException {
    try {
      task.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private void look(Duration elapsed) {
    if (elapsed.compareTo(maxTime) >= 0) {
      control.stop(Stop.TIME);
    }
    if (watchesMemory
        && !control.isStopped()
        && !control.isSqueezed()
        && control.memory.isSpent()) {
      control.squeeze();
    }
    boolean isHurried =
        control.isOutOfTime() || (control.isStopped() && control.reason() != Stop.VIOLATION);
    Duration limit = isHurried && GRACE.compareTo(maxHandlerTime) < 0 ? GRACE : maxHandlerTime;
    Map<Watch.Call, Integer> ticks = new HashMap<>();
    for (Watch.Call call : control.watch.calls()) {
      int count = ticksByCall.getOrDefault(call, 0) + 1;
      ticks.put(call, count);
      if (call.speculatesOn >= 0
          && TICK.multipliedBy(count).compareTo(GRACE.compareTo(limit) < 0 ? GRACE : limit) > 0
          && !isDebugged()) {
        call.thread.interrupt();
        throw new SpeculationHung(call.speculatesOn);
      }
      if (TICK.multipliedBy(count).compareTo(limit) > 0 && !isDebugged()) {
        throw hang(call, TICK.multipliedBy(count));
      }
    }
    ticksByCall = ticks;
    Statistics counts = control.statistics();
    listener.accept(
        new Progress(
            counts.states.get(),
            counts.executions.get(),
            counts.depth,
            MemoryBudget.usedBytes(),
            elapsed,
            control.learned.sum(),
            control.seededRuns.sum()));
  }

  private static ModelError hang(Watch.Call call, Duration waited) {
    String location = Throwables.location(call.thread.getStackTrace());
    String name = call.name.get();
    call.thread.interrupt();
    return new ModelError(
        String.format(
            Locale.ROOT,
            "%s: it has not returned after %.1f s%s. It must not block or loop for ever; if it is"
                + " only slow, raise --max-handler-time",
            name,
            waited.toMillis() / 1000.0,
            location.isEmpty() ? "" : ", and is" + location));
  }

  /** A handler that waits at a breakpoint does not hang. */
  private static boolean isDebugged() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .anyMatch(
            argument -> argument.startsWith("-agentlib:jdwp") || argument.startsWith("-Xrunjdwp"));
  }
}
