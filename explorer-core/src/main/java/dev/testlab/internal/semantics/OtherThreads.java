package dev.testlab.internal.semantics;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The work that an opaque node has handed to threads of its own. Each task is an event, unless a
 * handler waits for it: then it runs within that handler's step.
 */
final class OtherThreads {
  /** A loop that sleeps until a task has run would otherwise have no end. */
  private static final int MAX_IDLE_SLEEPS = 100;

  private final OpaqueNode node;
  private final StepExecutor own;
  private final IdentityHashMap<@Nullable Object, StepExecutor> pools = new IdentityHashMap<>();
  private int idleSleeps;

  OtherThreads(OpaqueNode node, StepExecutor own) {
    this.node = node;
    this.own = own;
  }

  ScheduledExecutorService of(@Nullable Object pool, boolean isSerial) {
    return pools.computeIfAbsent(pool, unused -> own.forOtherThreads(isSerial));
  }

  int waitingIn(Object pool) {
    StepExecutor threads = pools.get(pool);
    return threads == null ? 0 : threads.waiting();
  }

  void beginStep() {
    idleSleeps = 0;
  }

  boolean await(BooleanSupplier isDone, boolean mayTimeOut, StepScope scope) {
    while (!isDone.getAsBoolean()) {
      if (!runOne(mayTimeOut ? "the wait times out" : null, scope)) {
        return false;
      }
    }
    return true;
  }

  void sleep(StepScope scope) {
    boolean mayEnd = ++idleSleeps <= MAX_IDLE_SLEEPS;
    while (runOne(mayEnd ? "the sleep ends" : null, scope)) {
      idleSleeps = 0;
      mayEnd = true;
    }
  }

  /** Returns false if there is no task, or if the choice fell on {@code otherwise}. */
  private boolean runOne(@Nullable String otherwise, StepScope scope) {
    node.context().guard.enter();
    List<Object> ready = own.readyOnOtherThreads();
    if (ready.isEmpty()) {
      return false;
    }
    List<String> happenings = new ArrayList<>();
    ready.forEach(timer -> happenings.add(StepExecutor.describe(timer) + " runs"));
    happenings.addAll(otherwise == null ? List.of() : List.of(otherwise));
    int index = scope.pick(OpenChoice.among(happenings));
    if (index < ready.size()) {
      node.cancelTimer(ready.get(index));
      own.fire(ready.get(index));
    }
    return index < ready.size();
  }
}
