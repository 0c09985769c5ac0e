package dev.testlab.internal.node;

import dev.testlab.internal.hooks.Scheduler;
import dev.testlab.internal.jvm.BaseScope;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Orders;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The scope of a task whose node is no longer needed. Whatever the task asks for throws, so that
 * its thread ends without touching the search.
 */
final class EndedScope extends BaseScope implements Scheduler {
  /** A task that goes on after so many errors catches them all, and its thread is given up. */
  private static final int MAX_ERRORS = 100;

  private int errors;

  EndedScope(Jvm jvm) {
    super(jvm, null);
  }

  Error end() {
    TaskThread thread = Carrier.currentTask();
    if (++errors > MAX_ERRORS && thread != null) {
      thread.suspendItself();
    }
    return new CallGuard.Unwind();
  }

  @Override
  protected int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking) {
    return 0;
  }

  @Override
  public long draw(long least, long most) {
    throw end();
  }

  @Override
  public double drawFraction() {
    throw end();
  }

  @Override
  public long fresh(boolean isNumber) {
    throw end();
  }

  @Override
  public boolean sleep(Duration time) {
    throw end();
  }

  @Override
  public void reachOutside(String action, String name, boolean staysOpen) {
    throw end();
  }

  @Override
  public Error refuse(String what) {
    return end();
  }

  @Override
  public Scheduler scheduler() {
    return this;
  }

  @Override
  public boolean await(BooleanSupplier isDone, @Nullable Duration limit) {
    throw end();
  }

  /** Another task that is to be ended may hold it. */
  @Override
  public void awaitMonitor(Object monitor) {
    throw end();
  }

  @Override
  public void noteLocal(ThreadLocal<?> local, boolean hasValue) {}
}
