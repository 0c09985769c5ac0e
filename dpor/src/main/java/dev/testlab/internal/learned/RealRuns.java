package dev.testlab.internal.learned;

import dev.testlab.internal.liveness.Cycles;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The counterexamples of all rounds so far, as runs of the unreduced system: the shortest for each
 * property.
 */
final class RealRuns {
  private final Map<String, Counterexample> byInvariant = new LinkedHashMap<>();
  private final Semantics semantics;
  private final Cycles cycles;

  RealRuns(Semantics semantics, Cycles cycles) {
    this.semantics = semantics;
    this.cycles = cycles;
  }

  /**
   * Takes a path of a round's graph, and returns false if it violates nothing unreduced. An
   * incomplete automaton may have taken a message for stale; or the search past {@code limitTimers}
   * has more states from the real state, and is undecided.
   */
  boolean add(Counterexample path, Round round) {
    Optional<Counterexample> real =
        cycles.close(
            round.isPlain() ? path : Unfolder.unfold(path, round, semantics.fork(() -> false)));
    real.ifPresent(
        run ->
            byInvariant.merge(
                run.invariant(),
                run,
                (known, other) -> other.steps().size() < known.steps().size() ? other : known));
    return real.isPresent();
  }

  boolean isEmpty() {
    return byInvariant.isEmpty();
  }

  List<Counterexample> all() {
    return List.copyOf(byInvariant.values());
  }

  void save(PartWriter parts) {
    parts.out.each(
        byInvariant.values(),
        run ->
            parts
                .out
                .text(run.invariant())
                .each(run.starts(), parts::move)
                .each(run.steps(), parts::move));
  }

  void restore(PartReader parts) {
    Unpacker in = parts.in;
    in.list(() -> new Counterexample(in.text(), in.list(parts::move), in.list(parts::move)))
        .forEach(run -> byInvariant.put(run.invariant(), run));
  }
}
