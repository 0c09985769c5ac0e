package dev.testlab.internal.space;

import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.ArrayDeque;
import java.util.Deque;
import org.eclipse.collections.impl.set.mutable.primitive.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * The queue of a small breadth-first search. It takes a run only if no earlier one has ended in the
 * same state.
 */
public final class RunQueue {
  private final Semantics semantics;
  private final LongHashSet seen = new LongHashSet();
  private final Deque<Run<Move>> runs = new ArrayDeque<>();

  public RunQueue(Semantics semantics, Run<Move> first) {
    this.semantics = semantics;
    add(first);
  }

  /** Tells whether the run's state is new. */
  public boolean add(Run<Move> run) {
    return seen.add(semantics.fingerprint(run.state, 0)) && runs.add(run);
  }

  public @Nullable Run<Move> poll() {
    return runs.poll();
  }

  /** Returns how many states have been met. */
  public int states() {
    return seen.size();
  }
}
