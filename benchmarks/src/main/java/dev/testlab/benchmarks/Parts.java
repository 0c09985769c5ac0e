package dev.testlab.benchmarks;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.hashing.FingerprintSet;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The parts of the engine, each on its own. */
@State(Scope.Thread)
public class Parts {
  private static final int FINGERPRINTS = 1 << 19;

  /** What a node of a replicated store might hold. */
  private record Sample(int term, List<String> log, Map<String, Set<Integer>> votes) {}

  private final Codec codec = new Codec(new Shapes(List.of(), List.of(), type -> {}));
  private final Sample sample =
      new Sample(
          7,
          new ArrayList<>(List.of("a", "b", "c")),
          new HashMap<>(Map.of("x", new HashSet<>(Set.of(1, 2)), "y", new HashSet<>(Set.of(3)))));
  private final Semantics semantics = Searches.semanticsOf("checkout", Map.of());
  private final List<Move> steps = new ArrayList<>();

  public Parts() {
    UnreducedSearch.STRATEGY.search(semantics, Searches.settings(1), new Control(Long.MAX_VALUE));
    for (int id = 0; id < semantics.parts.localCount(); id++) {
      steps.addAll(semantics.parts.local(id).knownSteps());
    }
  }

  /** One node to bytes and back. */
  @Benchmark
  public @Nullable Object codec() {
    return codec.decode(codec.encode(sample), null);
  }

  /** Every step of the model, from the table. */
  @Benchmark
  public int stepTableHit() {
    int sends = 0;
    for (Move known : steps) {
      sends += semantics.step(known.from, known.event).sends.length;
    }
    return sends;
  }

  /** The same steps, as they cost when they are new: the handler twice, with its copies. */
  @Benchmark
  public void stepTableMiss() {
    for (Move known : steps) {
      semantics.steps.recheck(known);
      semantics.steps.recheck(known);
    }
  }

  @Benchmark
  public FingerprintSet fingerprintSetOneThread() {
    return fill(1);
  }

  @Benchmark
  public FingerprintSet fingerprintSetTwoThreads() {
    return fill(2);
  }

  private static FingerprintSet fill(int threads) {
    FingerprintSet set = new FingerprintSet(false);
    while (set.capacity() < FINGERPRINTS) {
      set.grow(Runnable::run);
    }
    IntStream.range(0, threads)
        .parallel()
        .forEach(
            thread -> {
              for (long number = thread; number < FINGERPRINTS; number += threads) {
                set.add(Hashes.of(number, 0), 0);
              }
            });
    return set;
  }
}
