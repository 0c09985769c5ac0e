package dev.testlab.internal.spark;

import dev.testlab.internal.search.Findings;
import dev.testlab.internal.search.StateChecker;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.SecondHash;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Arrival;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks states, and sends out their successors. Hot.
 *
 * <p>A successor is checked here, where it is built, before anyone knows whether it is new. That
 * does no harm, since of two findings the shallower stands; and its partition then needs no model.
 */
final class Expander {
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
    for (int index = 0, at = 0; index < batch.size(); at += states[at], index++) {
      parts.resolve(states, at);
      expand(states, at, batch.fingerprints[index]);
      if (outbox.isFull()) {
        outbox.drainTo(out);
      }
    }
    return out;
  }

  private void expand(int[] states, int at, long fingerprint) {
    stateChecker.checkEnd(states, at, assignment.depth(), fingerprint);
    if ((fingerprint & assignment.unsampledBits()) == 0) {
      stateChecker.count(states, at, assignment.unsampledBits() + 1);
    }
    moves.clear();
    // An arrival is made of ids, which mean nothing to the next process.
    space.expand(states, at, fingerprint, Arrival.UNKNOWN, moves);
    transitions += moves.transitions;
    for (int i = 0; i < moves.size; i++) {
      if (moves.moves[i].thrown == null) {
        send(states, at, fingerprint, i);
      } else if (assignment.isLast()) {
        leftOut = true;
      } else {
        stateChecker.reportThrow(
            states, at, moves.moves[i], assignment.depth() + 1, fingerprint, i);
      }
    }
  }

  private void send(int[] states, int at, long parent, int index) {
    Move move = moves.moves[index];
    if (hasAssumptions
        && move.visible
        && space.semantics().assumptions.exclude(build(states, at, move), 0)) {
      if (assignment.isLast()) {
        leftOut = true;
      } else {
        stateChecker.checkExcluded(successor, assignment.depth() + 1, parent, index);
      }
      return;
    }
    long check = second == null ? 0 : second.of(build(states, at, move), 0);
    if (outbox.isNew(moves.fingerprints[index], check)) {
      outbox.add(
          second == null ? build(states, at, move) : successor,
          moves.fingerprints[index],
          check,
          parent);
      if (move.visible && !assignment.isLast()) {
        stateChecker.checkNew(successor, 0, assignment.depth() + 1, parent, index);
      }
    }
  }

  private int[] build(int[] states, int at, Move move) {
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
