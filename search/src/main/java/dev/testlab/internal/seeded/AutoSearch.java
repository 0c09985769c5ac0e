package dev.testlab.internal.seeded;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An exhaustive search that lends a quarter of the time to {@link GuidedRuns}, once its first
 * second is over. The runs can only add violations: every count, and the verdict {@code verified},
 * are the exhaustive search's own.
 *
 * <p>The runs take their turn on whichever thread {@linkplain Control#offerTurn offers} one, and
 * the others wait as they come by. So they get their share in the middle of a level or of learning
 * too.
 */
public final class AutoSearch implements Search {
  /** How the time is shared. The runs get {@code share} of what the exhaustive search has had. */
  public record Timing(Duration headStart, double share, Duration minTurn) {
    public static final Timing DEFAULT =
        new Timing(Duration.ofSeconds(1), 1 / 3.0, Duration.ofMillis(50));
  }

  private final Search exhaustive;
  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private final long firstSeed;
  private final Timing timing;

  /** Of the first offer, so that starting the model does not count. 0 until then. */
  private volatile long startNanos;

  /** When the next turn is due, in nanoseconds after that. */
  private volatile long dueNanos;

  // Guarded by this.
  private long spentNanos;
  private @Nullable GuidedRuns runs;
  private @Nullable Throwable failure;

  /**
   * By property: the first run that violated it, by content, since the runs have a table of their
   * own.
   */
  private final Map<String, byte[]> found = new LinkedHashMap<>();

  private AutoSearch(
      Search exhaustive,
      Semantics semantics,
      Settings settings,
      Control control,
      long firstSeed,
      Timing timing) {
    this.exhaustive = exhaustive;
    this.semantics = semantics;
    this.settings = settings;
    this.control = control;
    this.firstSeed = firstSeed;
    this.timing = timing;
    this.dueNanos = timing.headStart().toNanos();
  }

  public static Strategy of(Strategy exhaustive, long firstSeed, Timing timing) {
    return (semantics, settings, control) ->
        new AutoSearch(
            exhaustive.begin(semantics, settings, control),
            semantics,
            settings,
            control,
            firstSeed,
            timing);
  }

  @Override
  public Coverage advance(long budget) {
    Coverage coverage;
    control.shareTimeWith(this::takeTurnIfDue);
    try {
      coverage = exhaustive.advance(budget);
    } catch (Cancelled e) {
      coverage = control.statistics().soFar(requireNonNull(control.reason()));
    } finally {
      control.shareTimeWith(() -> {});
    }
    return coverage.stop() == Stop.PAUSED ? coverage : merged(coverage);
  }

  private long now() {
    return System.nanoTime() - startNanos;
  }

  private void takeTurnIfDue() {
    if (startNanos == 0) {
      startNanos = System.nanoTime();
    }
    if (control.sideWorkMustGiveUp) {
      giveUpMemory();
    } else if (now() >= dueNanos) {
      takeTurn();
    }
  }

  /**
   * The runs begin again later, with the next seeds. If that keeps happening, they get ever rarer.
   */
  private synchronized void giveUpMemory() {
    if (control.sideWorkMustGiveUp) {
      endRuns();
      dueNanos = Math.max(dueNanos, 2 * now());
      control.sideWorkMustGiveUp = false;
    }
  }

  private synchronized void takeTurn() {
    long start = now();
    if (start < dueNanos || control.isStopped()) {
      return;
    }
    // A quarter of the head start is not repaid, for what the runs cost the compiler.
    long unpaid = timing.headStart().toNanos() / 4;
    long end = start + (long) (timing.share() * (start - spentNanos - unpaid)) - spentNanos;
    boolean goesOn = false;
    try {
      goesOn = runUntil(end);
    } catch (Cancelled e) {
      // A search that only begins again is stopped for a moment too.
      goesOn = true;
    } catch (OutOfMemoryError e) {
      endRuns();
    } catch (RuntimeException | Error e) {
      // The caller may be speculating, and would take it for a failure of its own step.
      failure = e;
      control.stop(Stop.VIOLATION);
    }
    spentNanos += now() - start;
    double owed = (spentNanos + timing.minTurn().toNanos()) / timing.share();
    dueNanos = goesOn ? spentNanos + unpaid + (long) owed : Long.MAX_VALUE;
  }

  /** Returns whether there are to be more runs. */
  private boolean runUntil(long end) {
    GuidedRuns source =
        runs != null
            ? runs
            : new GuidedRuns(semantics, firstSeed + control.seededRuns.sum(), settings, control);
    runs = source;
    control.sideWorkHoldsMemory = true;
    do {
      for (Counterexample run : source.advance(() -> now() >= end)) {
        if (found.isEmpty() || settings.keepGoing()) {
          found.computeIfAbsent(run.invariant(), unused -> write(run, source.semantics()));
        }
      }
      if (!found.isEmpty() && !settings.keepGoing()) {
        control.stop(Stop.VIOLATION);
      }
    } while (now() < end
        && !control.isStopped()
        && !control.sideWorkMustGiveUp
        && source.runs() < settings.maxRuns());
    return source.runs() < settings.maxRuns();
  }

  private static byte[] write(Counterexample run, Semantics table) {
    PartWriter parts = new PartWriter(table, new Packer());
    parts.firstUses();
    parts.out.each(run.starts(), parts::move).each(run.steps(), parts::move);
    return parts.out.take();
  }

  private Counterexample read(String invariant, byte[] run) {
    PartReader parts = new PartReader(semantics.fork(() -> false), new Unpacker(run));
    parts.firstUses();
    return new Counterexample(
        invariant,
        parts.in.list(parts::realMove),
        parts.in.list(parts::realMove),
        OptionalLong.of(firstSeed),
        null);
  }

  /** Where both have a violation of a property, the exhaustive search's is the shorter. */
  private synchronized Coverage merged(Coverage coverage) {
    endRuns();
    List<Counterexample> all = new ArrayList<>(coverage.counterexamples());
    if (!all.isEmpty() && !settings.keepGoing()) {
      return coverage;
    } else if (failure != null) {
      throw Threads.rethrow(failure);
    }
    found.forEach(
        (invariant, run) -> {
          if (all.stream().noneMatch(other -> other.invariant().equals(invariant))) {
            all.add(read(invariant, run));
          }
        });
    long count = control.seededRuns.sum();
    Coverage merged = coverage.with(all, coverage.means());
    return count > 0 && all.isEmpty() && !coverage.stop().isFinished()
        ? merged.noting(Note.SEEDED_RUNS_PASSED.of(count))
        : merged;
  }

  private synchronized void endRuns() {
    if (runs != null) {
      runs.close();
      runs = null;
      control.sideWorkHoldsMemory = false;
    }
  }

  @Override
  public void close() {
    endRuns();
    exhaustive.close();
  }
}
