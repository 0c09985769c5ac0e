package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The line between a running search and its supervisor: progress one way, the order to stop the
 * other.
 */
public final class Control {
  private static final Duration EXTRA_TIME = Duration.ofSeconds(1);

  public final Watch watch;
  public final MemoryBudget memory;

  /** The nodes where a handler hung on a step that may never occur, in an earlier attempt. */
  public final Set<Integer> nodesThatHang;

  public final Storage storage;
  public final Engine engine;

  /** For the result. */
  public final List<Statement> notes = new CopyOnWriteArrayList<>();

  /**
   * For the progress line: the steps that were run only for a reduction, and the seeded runs beside
   * an exhaustive search.
   */
  public final LongAdder learned = new LongAdder();

  public final LongAdder seededRuns = new LongAdder();

  /** What happens when the heap is over its budget. */
  private enum Pressure {
    STOPS,
    SQUEEZES,
    IS_SQUEEZING
  }

  private final AtomicReference<Pressure> pressure = new AtomicReference<>(Pressure.STOPS);
  private final AtomicReference<@Nullable Stop> stop = new AtomicReference<>();

  private volatile Runnable sideWork = () -> {};

  /** Set by the side work. It is asked to give that memory up before the search itself is. */
  public volatile boolean sideWorkHoldsMemory;

  public volatile boolean sideWorkMustGiveUp;
  private volatile boolean isOutOfTime;
  private volatile long outOfTimeNanos;

  private volatile Statistics statistics = new Statistics(false);

  /** Whether the searches that begin from now on record the views that they check. */
  public volatile boolean logsViews;

  public Control(long maxMemoryBytes) {
    this(maxMemoryBytes, Set.of(), new Watch());
  }

  public Control(long maxMemoryBytes, Set<Integer> nodesThatHang, Watch watch) {
    this(maxMemoryBytes, nodesThatHang, watch, Storage.NONE, Engine.LOCAL);
  }

  public Control(
      long maxMemoryBytes,
      Set<Integer> nodesThatHang,
      Watch watch,
      Storage storage,
      Engine engine) {
    this.storage = storage;
    this.engine = engine;
    this.watch = watch;
    this.nodesThatHang = Set.copyOf(nodesThatHang);
    this.memory = new MemoryBudget(maxMemoryBytes);
  }

  /** Asks the search to stop soon. The first reason stands. */
  public void stop(Stop reason) {
    stop.compareAndSet(null, reason);
    if ((reason == Stop.TIME || reason == Stop.INTERRUPT) && !isOutOfTime) {
      outOfTimeNanos = System.nanoTime();
      isOutOfTime = true;
    }
  }

  /**
   * Tells whether the time has run out or an interrupt has come, whatever else ended the search.
   */
  public boolean isOutOfTime() {
    return isOutOfTime;
  }

  /** Tells whether the extra time for shortening and confirming what was found is over too. */
  public boolean isOverdue() {
    return isOutOfTime && System.nanoTime() - outOfTimeNanos > EXTRA_TIME.toNanos();
  }

  /**
   * Asks the side work to give up memory, or else a walk that can spill. It stops any other search.
   */
  void squeeze() {
    if (sideWorkHoldsMemory) {
      sideWorkMustGiveUp = true;
    } else if (pressure.compareAndExchange(Pressure.SQUEEZES, Pressure.IS_SQUEEZING)
        == Pressure.STOPS) {
      stop(Stop.MEMORY);
    }
  }

  void allowSqueezing(boolean isAllowed) {
    pressure.set(isAllowed ? Pressure.SQUEEZES : Pressure.STOPS);
  }

  boolean isSqueezed() {
    return pressure.get() == Pressure.IS_SQUEEZING;
  }

  /**
   * Saves a checkpoint while no walk is open, if the search keeps any. {@code rest} writes what it
   * has.
   */
  public void saveBetweenWalks(Semantics semantics, long states, Consumer<PartWriter> rest) {
    if (storage.checkpointer == null || reason() == Stop.ABANDONED || reason() == Stop.VIOLATION) {
      return;
    }
    try {
      storage.checkpointer.save(semantics, states, rest);
    } catch (UncheckedIOException e) {
      stopForTheDisk(e);
    }
  }

  void stopForTheDisk(UncheckedIOException failure) {
    stop(Stop.DISK);
    notes.add(
        Note.DISK_UNUSABLE.of(
            storage.folder.path, FileErrors.reason(requireNonNull(failure.getCause()))));
  }

  public boolean isCheckpointDue() {
    return storage.checkpointer != null && storage.checkpointer.isDue();
  }

  boolean wantsPause() {
    return isSqueezed() || isCheckpointDue();
  }

  /**
   * Lets a new search run after a thread of the last one has thrown. Any other reason to stop
   * stands.
   */
  public void resume() {
    stop.compareAndSet(Stop.ABANDONED, null);
  }

  /**
   * Has {@code work} run at each {@link #offerTurn}. It must be quick when it has nothing to do.
   */
  public void shareTimeWith(Runnable work) {
    sideWork = work;
  }

  /**
   * Lets other work use this thread for a while. An exhaustive search calls it often, from every
   * long loop, and never from within users' code.
   */
  public void offerTurn() {
    sideWork.run();
  }

  /** Tells which search is advancing. */
  public void show(Statistics advancing) {
    statistics = advancing;
  }

  /** Returns those of the search that advanced last. */
  public Statistics statistics() {
    return statistics;
  }

  public boolean isStopped() {
    return stop.get() != null;
  }

  public @Nullable Stop reason() {
    return stop.get();
  }
}
