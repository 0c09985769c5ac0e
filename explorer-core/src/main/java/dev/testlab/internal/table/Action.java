package dev.testlab.internal.table;

/** What happens to a node in one step of a trace. */
public enum Action {
  START("start"),
  DELIVER("deliver"),
  DELIVER_AND_KEEP("deliver-and-keep"),
  DROP("drop"),
  TIMER("timer"),
  RESTART("restart"),
  CRASH("crash"),
  RECOVER("recover"),
  PARTITION("partition"),
  HEAL("heal"),
  CUT("cut"),
  WAIT("wait");

  /** As a trace file spells it. */
  public final String word;

  Action(String word) {
    this.word = word;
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

  public Move.Fault fault() {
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

  public boolean hasMessage() {
    return hasSender() || this == TIMER || this == PARTITION || this == HEAL || this == WAIT;
  }
}
