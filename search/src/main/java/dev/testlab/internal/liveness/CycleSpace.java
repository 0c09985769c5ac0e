package dev.testlab.internal.liveness;

import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.Parents;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Move;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Another state space, which also notes the moves that are taken in it and looks for cycles. Hot.
 */
final class CycleSpace implements StateSpace {
  final StateSpace inner;
  private final TakenMoves taken;
  private final CycleFinder finder;

  /** Some of the moves that have been noted. */
  private final @Nullable Move[] noted = new Move[1 << 14];

  CycleSpace(StateSpace inner, TakenMoves taken, CycleFinder finder) {
    this.inner = inner;
    this.taken = taken;
    this.finder = finder;
  }

  @Override
  public void expand(int[] states, int at, long fingerprint, int arrival, MoveList out) {
    int from = out.size;
    inner.expand(states, at, fingerprint, arrival, out);
    note(out, from);
  }

  @Override
  public void expandAll(Parents parents, MoveList out) {
    int from = out.size;
    inner.expandAll(parents, out);
    note(out, from);
  }

  private void note(MoveList out, int from) {
    for (int i = from; i < out.size; i++) {
      Move move = out.moves[i];
      int place = (int) (move.delta ^ move.from.hash) & (noted.length - 1);
      if (noted[place] != move) {
        taken.note(move);
        noted[place] = move;
      }
    }
  }

  @Override
  public boolean leadsToFairCycle(int property, int[] states, int at) {
    return finder.leadsToFairCycle(property, states, at);
  }

  @Override
  public Semantics semantics() {
    return inner.semantics();
  }

  @Override
  public int[] initial(List<Move> starts) {
    return inner.initial(starts);
  }

  @Override
  public void inspect(int[] states, int at) {
    inner.inspect(states, at);
  }

  @Override
  public int apply(int[] states, int at, Move move, int[] out, int outAt) {
    return inner.apply(states, at, move, out, outAt);
  }

  @Override
  public boolean isEnd(int[] states, int at) {
    return inner.isEnd(states, at);
  }
}
