package dev.testlab.internal.seeded;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.WorkerPool;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.space.Semantics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes runs on this process's threads, which take the seeds of a batch in turn. */
public final class LocalRuns implements RunSource {
  private static final int BATCH_RUNS = 2_048;

  /**
   * A step table of this many locals and events is exchanged for an empty one, which keeps memory
   * flat.
   */
  private static final int MAX_TABLE_SIZE = 200_000;

  private final Order order;
  private final Settings settings;
  private final Control control;
  private final WorkerPool workerPool;
  private final List<Semantics> perThread = new ArrayList<>();
  private Semantics semantics;

  public LocalRuns(Order order, Semantics semantics, Settings settings, Control control) {
    this.order = order;
    this.semantics = semantics;
    this.settings = settings;
    this.control = control;
    this.workerPool = new WorkerPool(control);
  }

  @Override
  public List<Summary> next(long firstSeed, long most) {
    if (isFull()) {
      semantics = semantics.emptied();
      perThread.clear();
    }
    while (perThread.size() < settings.threads()) {
      perThread.add(semantics.fork(control::isStopped));
    }
    @Nullable Summary[] batch = new Summary[(int) Math.min(BATCH_RUNS, most)];
    AtomicInteger next = new AtomicInteger();
    workerPool.run(
        Math.min(batch.length, perThread.size()),
        thread -> {
          for (int index;
              !control.isStopped() && (index = next.getAndIncrement()) < batch.length; ) {
            long seed = firstSeed + index;
            Summary summary = summarize(perThread.get(thread), seed);
            batch[index] = summary;
            control
                .statistics()
                .countExecutions(seed - order.sampling().firstSeed() + 1, summary.steps());
            if (summary.isLast(settings) || isFull()) {
              next.set(batch.length);
            }
          }
        });
    return Stream.of(batch).takeWhile(Objects::nonNull).toList();
  }

  private boolean isFull() {
    return semantics.parts.localCount() + semantics.parts.eventCount() > MAX_TABLE_SIZE;
  }

  private Summary summarize(Semantics semantics, long seed) {
    try {
      Walk walk =
          new Walk(semantics, order.sampling(), order.horizon(), seed)
              .run(order.maxSteps(), settings.keepGoing());
      walk.tally();
      Map<String, Set<String>> violated = new LinkedHashMap<>();
      for (Counterexample run : walk.violations) {
        violated.put(
            run.invariant(),
            order.sampling().samples() > 1 ? Shrinker.sketch(run, semantics) : Set.of());
      }
      return new Summary(walk.steps, walk.isCut, walk.reached, violated, null);
    } catch (ModelError e) {
      return new Summary(0, false, new BitSet(), Map.of(), e);
    }
  }

  @Override
  public void close() {
    workerPool.close();
  }
}
