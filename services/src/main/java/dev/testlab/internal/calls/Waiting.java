package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.calls.Request.Local;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hooks.Signals;
import dev.testlab.internal.jvm.Learned;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One task's waits on monitors, conditions and read-write locks. Its place in a wait set counts
 * among its locks, and so in the version of the app's memory. No wait ends spuriously, since that
 * would hide a lost signal.
 */
final class Waiting implements Signals.WaitSets {
  /** The fact that some task waits for a signal, so that giving one is a step. */
  private static final String SIGNALS = "signals";

  /** {@code ticket} orders those who wait on one condition. */
  private record Place(Object waitSet, int ticket) {}

  private final TaskThread thread;
  private final RunningApp app;
  private final Learned learned;

  Waiting(TaskThread thread) {
    this.thread = thread;
    this.app = thread.app;
    this.learned = app.host.jvm().learned;
  }

  @Override
  public void waitOn(Object monitor, @Nullable Duration limit) {
    List<TaskThread.Held> released = release(held -> held.lock() == monitor);
    TaskThread.Held place = enter(monitor, 0);
    thread.awaitedMonitor = monitor;
    try {
      step(
          "goes on after a wait",
          () ->
              (limit != null || !thread.locks.contains(place))
                  && !app.isHeldByOther(monitor, thread));
    } finally {
      thread.awaitedMonitor = null;
    }
    thread.locks.addAll(released);
    if (thread.locks.remove(place) && app.millisIfTimed(requireNonNull(limit)) > 0) {
      thread.scope.sleep(limit);
    }
  }

  @Override
  public boolean await(Condition condition, Signals.HeldLock lock, @Nullable Duration limit) {
    lock.release();
    List<TaskThread.Held> released = release(held -> !held.isHeld().getAsBoolean());
    int last = waitersOn(condition).values().stream().mapToInt(Waiting::ticketOf).max().orElse(0);
    TaskThread.Held place = enter(condition, last + 1);
    boolean isSignalled =
        limit == null || thread.scope.await(() -> !thread.locks.contains(place), limit);
    if (!isSignalled) {
      thread.locks.remove(place);
    }
    step("goes on after a wait", () -> !thread.locks.contains(place) && lock.isFree());
    lock.take();
    thread.locks.addAll(released);
    return isSignalled;
  }

  /** A writer that waits for a read-write lock keeps new readers out. */
  void queueUp(Object queue, boolean writes, BooleanSupplier isFree) {
    step("takes a lock", () -> writes || (isFree.getAsBoolean() && waitersOn(queue).isEmpty()));
    if (!isFree.getAsBoolean()) {
      TaskThread.Held place = enter(queue, 0);
      step("goes on after a wait", isFree);
      thread.locks.remove(place);
    }
  }

  /** Whether the wait is over depends on the lock, so a library's must count from now on. */
  private List<TaskThread.Held> release(Predicate<TaskThread.Held> isGivenUp) {
    List<TaskThread.Held> released = thread.locks.stream().filter(isGivenUp).toList();
    List<String> facts = new ArrayList<>(List.of(SIGNALS));
    released.stream()
        .filter(held -> held.digest() == 0)
        .forEach(held -> facts.add(TaskScope.LOCK + held.lock().getClass().getName()));
    facts.removeIf(learned::has);
    if (!facts.isEmpty()) {
      throw thread.fail(learned.add(facts, "a call waits for a signal, so giving one is a step"));
    } else if (released.isEmpty()) {
      throw thread.refuse("waits under a lock that the JDK's own code has taken");
    }
    thread.locks.removeIf(isGivenUp);
    return released;
  }

  private TaskThread.Held enter(Object waitSet, int ticket) {
    TaskThread.Held place =
        new TaskThread.Held(
            new Place(waitSet, ticket),
            () -> true,
            Hashes.of(Hashes.of(SIGNALS + thread.getName()), ticket));
    thread.locks.add(place);
    return place;
  }

  private void step(String words, BooleanSupplier isFree) {
    thread.scope.memory.step(new Local(words, Local.Kind.WAIT, 0), isFree);
  }

  private static int ticketOf(TaskThread.Held held) {
    return ((Place) held.lock()).ticket();
  }

  private SortedMap<TaskThread, TaskThread.Held> waitersOn(Object waitSet) {
    SortedMap<TaskThread, TaskThread.Held> waiters =
        new TreeMap<>(Comparator.comparing(Thread::getName));
    for (TaskThread other : app.threads()) {
      other.locks.stream()
          .filter(held -> held.lock() instanceof Place place && place.waitSet() == waitSet)
          .forEach(held -> waiters.put(other, held));
    }
    return waiters;
  }

  @Override
  public void wake(Object waitSet, boolean all) {
    if (!learned.has(SIGNALS) || thread.isEnded) {
      return;
    }
    step("gives a signal", () -> true);
    SortedMap<TaskThread, TaskThread.Held> waiters = waitersOn(waitSet);
    List<TaskThread> woken = new ArrayList<>(waiters.keySet());
    if (!all && woken.size() > 1) {
      woken.sort(Comparator.comparingInt(waiter -> ticketOf(requireNonNull(waiters.get(waiter)))));
      List<String> options = woken.stream().map(waiter -> "to wake " + waiter.getName()).toList();
      woken =
          List.of(
              woken.get(
                  waitSet instanceof Condition
                      ? 0
                      : (Integer) thread.ask(new Request.Choice(options, 0))));
    }
    woken.forEach(waiter -> waiter.locks.remove(waiters.get(waiter)));
  }
}
