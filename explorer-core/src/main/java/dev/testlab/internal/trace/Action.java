package dev.testlab.internal.trace;

import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;

/** What happens to a node in one step of a trace. */
public enum Action {
  START("start", 1),
  DELIVER("deliver", 1),
  DELIVER_AND_KEEP("deliver-and-keep", 1),
  DROP("drop", 1),
  TIMER("timer", 1),
  RESTART("restart", 1),
  CRASH("crash", 2),
  RECOVER("recover", 2),
  PARTITION("partition", 2),
  HEAL("heal", 2),
  CUT("cut", 2),
  WAIT("wait", 2);

  /** As a trace file spells it. */
  public final String word;

  /** The first version of the format that has it. */
  final int version;

  Action(String word, int version) {
    this.word = word;
    this.version = version;
  }

  public static Action of(Move move) {
    return of(move.event.kind, move.fault);
  }

  public static Action of(Event.Kind kind, Move.Fault fault) {
    if (kind != Event.Kind.MESSAGE) {
      return valueOf(kind.name());
    }
    return switch (fault) {
      case NONE -> DELIVER;
      case KEEP -> DELIVER_AND_KEEP;
      case DROP -> DROP;
      case CUT -> CUT;
    };
  }

  Move.Fault fault() {
    return switch (this) {
      case DROP -> Move.Fault.DROP;
      case CUT -> Move.Fault.CUT;
      case DELIVER_AND_KEEP -> Move.Fault.KEEP;
      default -> Move.Fault.NONE;
    };
  }

  public boolean hasSender() {
    return this == DELIVER || fault() != Move.Fault.NONE;
  }

  boolean hasMessage() {
    return hasSender() || this == TIMER || this == PARTITION || this == HEAL || this == WAIT;
  }
}
