package dev.testlab.internal.spark;

import dev.testlab.internal.search.Findings;
import dev.testlab.internal.search.StateChecker;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.Parents;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.SecondHash;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Arrival;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks states, and sends out their successors. Hot.
 *
 * <p>A successor is checked here, where it is built, before anyone knows whether it is new. That
 * does no harm, since of two findings the shallower stands; and its partition then needs no model.
 */
final class Expander {
  private static final int BATCH_STATES = 32;

  /** The driver finds a move again by the fingerprint that it leads to. */
  private static final int SOME_MOVE = 0;

  private final Parents parents = new Parents();
  private int[] fresh = {};
  private final StateSpace space;
  private final Assignment assignment;
  private final StateChecker stateChecker;
  private final boolean hasAssumptions;
  private final Outbox outbox;
  private final @Nullable SecondHash second;
  private final MoveList moves = new MoveList();
  private int[] successor = {};

  long transitions;
  boolean leftOut;

  /** The findings name states by their fingerprints. */
  Expander(
      StateSpace space,
      Assignment assignment,
      boolean isWide,
      Findings findings,
      Statistics counts) {
    this.space = space;
    this.hasAssumptions = space.semantics().definition.hasAssumptions();
    this.assignment = assignment;
    this.stateChecker = new StateChecker(space, findings, counts);
    this.outbox = new Outbox(space.semantics(), assignment.partitions(), isWide);
    this.second = isWide ? new SecondHash(space.semantics()) : null;
  }

  void addInitial(int[] state) {
    long fingerprint = space.semantics().fingerprint(state, 0);
    long check = second == null ? 0 : second.of(state, 0);
    if (space.semantics().assumptions.exclude(state, 0)) {
      stateChecker.checkExcluded(state, 0, fingerprint, Findings.NO_MOVE);
    } else if (outbox.isNew(fingerprint, check)) {
      outbox.add(state, fingerprint, check, fingerprint);
      stateChecker.checkNew(state, 0, 0, fingerprint, Findings.NO_MOVE);
    }
  }

  List<StateBatch> expand(StateBatch batch) {
    PartReader parts = PortableBytes.open(space.semantics(), batch.parts);
    parts.parts();
    List<StateBatch> out = new ArrayList<>();
    int[] states = batch.states();
    parents.begin(states);
    for (int index = 0, at = 0; index < batch.size(); at += states[at], index++) {
      long fingerprint = batch.fingerprints[index];
      parts.resolve(states, at);
      stateChecker.checkEnd(states, at, assignment.depth(), fingerprint);
      if ((fingerprint & assignment.unsampledBits()) == 0) {
        stateChecker.count(states, at, assignment.unsampledBits() + 1);
      }
      // An arrival is made of ids, which mean nothing to the next process.
      parents.add(at, fingerprint, Arrival.UNKNOWN);
      if (parents.size == BATCH_STATES || index == batch.size() - 1) {
        expandParents();
        parents.begin(states);
      }
      if (outbox.isFull()) {
        outbox.drainTo(out);
      }
    }
    return out;
  }

  private void expandParents() {
    moves.clear();
    space.expandAll(parents, moves);
    transitions += moves.transitions;
    if (moves.hasThrow || hasAssumptions) {
      dropThoseThatLeadNowhere();
    }
    fresh = moves.size <= fresh.length ? fresh : new int[2 * moves.size];
    int count = second == null ? outbox.siftNew(moves, fresh) : moves.size;
    for (int i = 0; i < count; i++) {
      send(second == null ? fresh[i] : i);
    }
  }

  /** Reports the moves that throw, and checks the successors outside the assumptions. */
  private void dropThoseThatLeadNowhere() {
    int kept = 0;
    for (int i = 0; i < moves.size; i++) {
      Move move = moves.moves[i];
      if (move.thrown == null
          && !(hasAssumptions
              && move.visible
              && space.semantics().assumptions.exclude(build(i), 0))) {
        moves.copy(i, kept++);
      } else if (assignment.isLast()) {
        leftOut = true;
      } else if (move.thrown == null) {
        stateChecker.checkExcluded(successor, assignment.depth() + 1, parentOf(i), SOME_MOVE);
      } else {
        stateChecker.reportThrow(
            parents.states, moves.origins[i], move, assignment.depth() + 1, parentOf(i), SOME_MOVE);
      }
    }
    moves.size = kept;
  }

  private long parentOf(int index) {
    return parents
        .fingerprints[Arrays.binarySearch(parents.starts, 0, parents.size, moves.origins[index])];
  }

  private void send(int index) {
    build(index);
    long check = second == null ? 0 : second.of(successor, 0);
    if (second == null || outbox.isNew(moves.fingerprints[index], check)) {
      long parent = parentOf(index);
      outbox.add(successor, moves.fingerprints[index], check, parent);
      if (moves.moves[index].visible && !assignment.isLast()) {
        stateChecker.checkNew(successor, 0, assignment.depth() + 1, parent, SOME_MOVE);
      }
    }
  }

  private int[] build(int index) {
    int[] states = parents.states;
    int at = moves.origins[index];
    Move move = moves.moves[index];
    if (successor.length < states[at] + move.growth) {
      successor = new int[2 * (states[at] + move.growth)];
    }
    space.apply(states, at, move, successor, 0);
    return successor;
  }

  List<StateBatch> finish() {
    List<StateBatch> out = new ArrayList<>();
    outbox.drainTo(out);
    stateChecker.publishCounts();
    return out;
  }
}
