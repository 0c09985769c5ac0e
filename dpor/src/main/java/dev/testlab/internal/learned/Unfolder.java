package dev.testlab.internal.learned;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.symmetry.Permutations;
import dev.testlab.internal.symmetry.Symmetry;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a path of the reduced graph into a run of the unreduced system: unpermuted, and with its
 * stale messages delivered.
 */
final class Unfolder {
  private final ReducedSpace space;
  private final Semantics semantics;
  private final @Nullable Permutations permutations;
  private final List<Move> steps = new ArrayList<>();
  private int[] real = {};

  /** For each node of the reduced state, the real node that it stands for. */
  private int[] standsFor;

  private Unfolder(ReducedSpace space, @Nullable Permutations permutations) {
    this.space = space;
    this.semantics = space.semantics();
    this.permutations = permutations;
    this.standsFor = IntStream.range(0, semantics.layout.nodes).toArray();
  }

  /** The real run need not violate what the path does. */
  static Counterexample unfold(Counterexample path, Round round, Semantics semantics) {
    Symmetry symmetry = round.symmetry();
    boolean failedToStart = path.starts().get(path.starts().size() - 1).thrown != null;
    return failedToStart
        ? path
        : new Unfolder(
                new ReducedSpace(semantics, round),
                symmetry == null ? null : symmetry.permutations())
            .unfold(path);
  }

  private Counterexample unfold(Counterexample path) {
    real = semantics.initial(path.starts());
    int[] reduced = normalize(real.clone());
    for (Move move : path.steps()) {
      take(permutations == null ? move : permutations.apply(move, standsFor, semantics));
      reduced = move.thrown == null ? normalize(semantics.successor(reduced, move)) : reduced;
    }
    int property = semantics.definition.indexOfProperty(path.invariant());
    if (property >= 0
        && semantics.properties.truth(property, real, 0)
            != semantics.properties.truth(property, reduced, 0)) {
      // The search ended before it came to check this state for symmetry.
      space.inspect(reduced, 0);
    }
    return new Counterexample(path.invariant(), path.starts(), steps);
  }

  private int[] normalize(int[] reduced) {
    List<Event> dropped = new ArrayList<>();
    space.dropStale(reduced, 0, dropped);
    Definition definition = semantics.definition;
    if (!definition.network().keepsAll() || definition.tracksOwedMessages()) {
      for (Event message : dropped) {
        // Where a partition is in the way, the first move is the one that loses it.
        Move delivery =
            semantics
                .moves(
                    real, permutations == null ? message : permutations.apply(message, standsFor))
                .get(0);
        if (!semantics.changesNothing(real, 0, delivery)) {
          take(delivery);
        }
      }
    }
    int[] permutation = space.canonize(reduced, 0);
    if (permutation != null) {
      int[] next = new int[standsFor.length];
      for (int node = 0; node < next.length; node++) {
        next[permutation[node]] = standsFor[node];
      }
      standsFor = next;
    }
    return reduced;
  }

  private void take(Move move) {
    steps.add(move);
    real = semantics.successor(real, move);
  }
}
