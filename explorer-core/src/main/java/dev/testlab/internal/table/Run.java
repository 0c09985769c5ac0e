package dev.testlab.internal.table;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A state and the steps that led to it. Runs that begin alike share their beginning. */
public final class Run<S> {
  public final int[] state;
  public final int length;
  public final @Nullable S last;
  public final @Nullable Run<S> before;

  public Run(int[] state) {
    this(state, null, null);
  }

  private Run(int[] state, @Nullable S last, @Nullable Run<S> before) {
    this.state = state;
    this.last = last;
    this.before = before;
    this.length = before == null ? 0 : before.length + 1;
  }

  public Run<S> then(S step, int[] next) {
    return new Run<>(next, step, this);
  }

  public List<S> steps() {
    Deque<S> steps = new ArrayDeque<>();
    for (Run<S> part = this; part != null && part.last != null; part = part.before) {
      steps.addFirst(part.last);
    }
    return List.copyOf(steps);
  }
}
