package dev.testlab.internal.stateless;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.table.Move;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One state on the path of the current execution. */
final class Frame {
  int[] state;

  /** The nodes that have thrown on the way here. Never changed. */
  final BitSet halted;

  /** The turns from here whose executions have all been explored. */
  final List<Turn> asleep;

  final WakeupTree wakeup;

  /** The turn being explored, once there is one. */
  @Nullable Turn turn;

  @Nullable Move move;

  /** The depth of the frame whose move sent this turn's message, or -1. */
  int sentAt = -1;

  /** Whether the rivals of the turn in this very state have been offered. */
  boolean rivalsOffered;

  Frame(int[] state, BitSet halted, List<Turn> asleep, WakeupTree wakeup) {
    this.state = state;
    this.halted = halted;
    this.asleep = asleep;
    this.wakeup = wakeup;
  }

  Turn turn() {
    return requireNonNull(turn);
  }

  Move move() {
    return requireNonNull(move);
  }

  static BitSet haltedAfter(BitSet halted, Move move) {
    if (move.thrown == null) {
      return halted;
    }
    BitSet more = (BitSet) halted.clone();
    more.set(move.from.node);
    return more;
  }
}
