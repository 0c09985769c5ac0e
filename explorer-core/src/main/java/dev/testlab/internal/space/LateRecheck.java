package dev.testlab.internal.space;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.table.Move;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs steps of the table, and the properties' views, once more when the search is over. Two runs
 * in a row agree on a slow clock, on a static that another handler sets later, and half the time on
 * a coin.
 */
public final class LateRecheck {
  private static final int MAX_STEPS = 2_048;

  /** A small table is run over and over, until about this many runs are made. */
  private static final int MIN_RUNS = 256;

  private static final int MAX_REPEATS = 24;

  /** Slow handlers must not stretch a budget. */
  private static final Duration MAX_TIME = Duration.ofSeconds(1);

  private LateRecheck() {}

  public static void run(Semantics semantics) {
    SharedRecheck.run(semantics);
    List<Move> steps = earliestSteps(semantics);
    int repeats = Math.min(MAX_REPEATS, 1 + MIN_RUNS / Math.max(1, steps.size()));
    recheck(semantics, Collections.nCopies(repeats, steps).stream().flatMap(List::stream).toList());
  }

  /**
   * Rechecks now, since what this process has changed ends with it, and writes the steps for the
   * next one.
   */
  public static void save(Semantics semantics, Packer out) {
    if (semantics.nodes.simulation != null) {
      semantics.nodes.simulation.recheck(false, () -> {});
    }
    SharedRecheck.run(semantics);
    PartWriter parts = new PartWriter(semantics, out);
    out.each(
        recheck(semantics, earliestSteps(semantics)),
        step -> {
          parts.step(step.from, step.event);
          out.fixed(digest(semantics, step));
        });
  }

  /**
   * Puts the saved steps back into the table, for the end of this search, and tells whether all go
   * as they did.
   */
  public static boolean restore(Semantics semantics, Unpacker in) {
    PartReader parts = new PartReader(semantics, in);
    return !in.list(() -> digest(semantics, parts.step()) == in.fixed()).contains(false);
  }

  private static List<Move> earliestSteps(Semantics semantics) {
    List<Move> steps = new ArrayList<>();
    for (int id = 0; id < semantics.table.localCount() && steps.size() < MAX_STEPS; id++) {
      steps.addAll(semantics.table.local(id).knownSteps());
    }
    return steps;
  }

  /** Returns the steps that there was time for. */
  private static List<Move> recheck(Semantics semantics, List<Move> steps) {
    long start = System.nanoTime();
    int done = 0;
    while (done < steps.size() && System.nanoTime() - start < MAX_TIME.toNanos()) {
      semantics.steps.recheck(steps.get(done++));
    }
    for (int id = 0; id < Math.min(MIN_RUNS, semantics.table.localCount()); id++) {
      semantics.properties.recheck(semantics.table.local(id));
    }
    return steps.subList(0, done);
  }

  private static long digest(Semantics semantics, Move first) {
    long digest = 0;
    for (Move move = first; move != null; move = move.sibling) {
      long outputs =
          Stream.concat(semantics.table.events(move.sends).stream(), move.reports.stream())
              .mapToLong(event -> event.hash)
              .sum();
      digest =
          Hashes.of(digest, Hashes.of(move.next.hash, move.thrown == null ? outputs : ~outputs));
    }
    return digest;
  }
}
