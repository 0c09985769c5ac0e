package dev.testlab.internal.hooks;

import org.jspecify.annotations.Nullable;

/** Tells the scheduler what a task leaves in its thread, where a pool's next task may find it. */
public final class ThreadLocals {
  private ThreadLocals() {}

  public static <T> @Nullable T get(ThreadLocal<T> local) {
    T value = local.get();
    note(local, value != null);
    return value;
  }

  public static <T> void set(ThreadLocal<@Nullable T> local, @Nullable T value) {
    local.set(value);
    note(local, true);
  }

  public static void remove(ThreadLocal<?> local) {
    local.remove();
    note(local, false);
  }

  private static void note(ThreadLocal<?> local, boolean hasValue) {
    Scheduler scheduler = Scopes.scheduler();
    if (scheduler != null) {
      scheduler.noteLocal(local, hasValue);
    }
  }
}
