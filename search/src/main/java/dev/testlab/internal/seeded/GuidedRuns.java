package dev.testlab.internal.seeded;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.WorkerPool;
import dev.testlab.internal.space.Semantics;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded runs that learn from each other: some begin at the start, and the others go on from a
 * place in the {@link Archive}. A deep bug needs several rare things in a row, and this way each
 * has to be met only once.
 *
 * <p>The runs of a batch are planned together and archived in the order of their seeds. So the
 * first seed decides them all, whatever the threads and however the time is divided.
 */
public final class GuidedRuns implements AutoCloseable {
  private static final int MAX_BATCH = 64;

  /** The first runs are short, so that a model with slow steps is not held up by one. */
  private static final int FIRST_STEPS = 25;

  /** One run in this many begins at the start. */
  private static final int FRESH_EVERY = 4;

  /** At this size the step table and the archive are exchanged for empty ones. */
  private static final long MAX_TABLE_BYTES = 256 << 20;

  /** What a local or an event takes besides its content, with its steps. */
  private static final int BYTES_PER_PART = 600;

  private record Plan(long seed, @Nullable Place from) {}

  private final long firstSeed;
  private final Settings settings;
  private final Control control;
  private final WorkerPool workerPool;
  private final List<Semantics> perThread = new ArrayList<>();
  private final SeededRandom random;
  private Semantics semantics;
  private Archive archive;
  private long tableBytes;
  private int weighed;

  /** The runs of the batches that are over. */
  private long runs;

  /** The longest run from the start. */
  private int horizon = FIRST_STEPS;

  private int maxSteps = FIRST_STEPS;
  private final List<Plan> batch = new ArrayList<>();
  private @Nullable Walk[] walks = {};

  /**
   * It keeps a step table of its own, so it changes nothing for another search of {@code model}.
   */
  public GuidedRuns(Semantics model, long firstSeed, Settings settings, Control control) {
    this.firstSeed = firstSeed;
    this.settings = settings;
    this.control = control;
    this.workerPool = new WorkerPool(control);
    this.random = new SeededRandom(Hashes.of(firstSeed, 1));
    this.semantics = model.fork(control::isStopped).apart();
    this.archive = new Archive(semantics, random);
  }

  /** Returns the table of the runs that {@link #advance} returned last. */
  public Semantics semantics() {
    return semantics;
  }

  public long runs() {
    return runs;
  }

  /**
   * Goes on with one batch until it is done or {@code isOver}. If it is done, returns its
   * violations.
   */
  public List<Counterexample> advance(BooleanSupplier isOver) {
    if (batch.isEmpty()) {
      plan();
    }
    // A run that was cancelled has left a gap, so the batch is gone through from its start.
    AtomicInteger next = new AtomicInteger();
    workerPool.run(
        (int) Math.min(settings.threads(), Stream.of(walks).filter(Objects::isNull).count()),
        thread -> {
          for (int index; (index = next.getAndIncrement()) < walks.length; ) {
            if (walks[index] == null) {
              walks[index] = walk(perThread.get(thread), batch.get(index));
              control.seededRuns.increment();
              if (isOver.getAsBoolean()) {
                return;
              }
            }
          }
        });
    return Stream.of(walks).allMatch(Objects::nonNull) ? finishBatch() : List.of();
  }

  private void plan() {
    if (weigh() + archive.bytes() > Math.min(MAX_TABLE_BYTES, control.memory.limitBytes / 16)) {
      semantics = semantics.apart();
      archive = new Archive(semantics, random);
      perThread.clear();
      tableBytes = 0;
      weighed = 0;
    }
    while (perThread.size() < settings.threads()) {
      perThread.add(semantics.fork(control::isStopped));
    }
    long size = Math.min(Math.min(MAX_BATCH, Math.max(2, runs)), settings.maxRuns() - runs);
    for (int i = 0; i < size; i++) {
      batch.add(
          new Plan(firstSeed + runs + i, (runs + i) % FRESH_EVERY == 0 ? null : archive.pick()));
    }
    walks = new Walk[batch.size()];
  }

  private long weigh() {
    for (; weighed < semantics.parts.localCount(); weighed++) {
      tableBytes += BYTES_PER_PART + semantics.parts.local(weighed).fields.length;
    }
    return tableBytes + (long) BYTES_PER_PART * semantics.parts.eventCount();
  }

  private Walk walk(Semantics own, Plan plan) {
    SeededRandom draws = new SeededRandom(~plan.seed());
    Walk walk =
        new Walk(own, new Sampling(draws.below(2) == 0, true, firstSeed, 1), horizon, plan.seed());
    int most = Math.min(maxSteps, settings.maxDepth());
    return plan.from() == null
        ? walk.run(most, settings.keepGoing())
        : walk.resume(plan.from().loosened(own, draws), most, settings.keepGoing());
  }

  private List<Counterexample> finishBatch() {
    List<Counterexample> violations = new ArrayList<>();
    for (int i = 0; i < walks.length; i++) {
      Walk walk = requireNonNull(walks[i]);
      violations.addAll(walk.violations);
      if (walk.violations.isEmpty()) {
        archive.add(walk.end(), walk.inherited);
      }
      horizon = batch.get(i).from() == null ? Math.max(horizon, walk.steps) : horizon;
    }
    runs += walks.length;
    int most =
        settings.maxDepth() == Integer.MAX_VALUE ? Sampling.DEFAULT_STEPS : settings.maxDepth();
    maxSteps = (int) Math.min(2L * maxSteps, most);
    batch.clear();
    return violations;
  }

  @Override
  public void close() {
    workerPool.close();
  }
}
