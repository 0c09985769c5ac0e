package dev.testlab.internal.search;

import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Move;
import java.util.List;

/** The model's own graph, less the moves that its table avoids. Their events stay pending. */
record AvoidingSpace(Semantics semantics) implements StateSpace {
  @Override
  public int[] initial(List<Move> starts) {
    return semantics.initial(starts);
  }

  @Override
  public void expand(int[] states, int at, long fingerprint, int arrival, MoveList out) {
    int from = out.size;
    semantics.expand(states, at, fingerprint, arrival, out);
    int to = out.size;
    out.size = from;
    for (int i = from; i < to; i++) {
      if (!semantics.avoids(out.moves[i])) {
        out.add(out.moves[i], out.fingerprints[i], at);
      }
    }
  }

  @Override
  public int apply(int[] states, int at, Move move, int[] out, int outAt) {
    return semantics.apply(states, at, move, out, outAt);
  }

  @Override
  public boolean isEnd(int[] states, int at) {
    return semantics.isEnd(states, at);
  }
}
