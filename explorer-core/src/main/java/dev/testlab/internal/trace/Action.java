package dev.testlab.internal.trace;

import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;

/** What happens to a node in one step of a trace. */
public enum Action {
  START("start"),
  DELIVER("deliver"),
  DELIVER_AND_KEEP("deliver-and-keep"),
  DROP("drop"),
  TIMER("timer"),
  RESTART("restart");

  /** As a trace file spells it. */
  public final String word;

  Action(String word) {
    this.word = word;
  }

  public static Action of(Move move) {
    return of(move.event.kind, move.fault);
  }

  static Action of(Event.Kind kind, Move.Fault fault) {
    return switch (kind) {
      case START -> START;
      case TIMER -> TIMER;
      case RESTART -> RESTART;
      case MESSAGE ->
          switch (fault) {
            case NONE -> DELIVER;
            case KEEP -> DELIVER_AND_KEEP;
            case DROP -> DROP;
          };
    };
  }

  Move.Fault fault() {
    return this == DROP
        ? Move.Fault.DROP
        : this == DELIVER_AND_KEEP ? Move.Fault.KEEP : Move.Fault.NONE;
  }

  boolean hasSender() {
    return this == DELIVER || this == DELIVER_AND_KEEP || this == DROP;
  }

  boolean hasMessage() {
    return hasSender() || this == TIMER;
  }
}
