package dev.testlab.internal.explain;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.Excerpts;
import dev.testlab.internal.model.World;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.trace.TraceStep;
import java.util.List;

/** Tells a change to a failing run, as what follows {@link Phrase#PASSES}. */
final class WhyPhrases {
  private static final int MAX_NAME_CHARS = 200;

  private final Semantics semantics;
  private final StepDescriber describer;
  private final List<Move> moves;
  private final List<TraceStep> steps;

  /** {@code moves} and {@code steps} are the same failing run. */
  WhyPhrases(Semantics semantics, List<Move> moves, List<TraceStep> steps) {
    this.semantics = semantics;
    this.describer = semantics.describer();
    this.moves = moves;
    this.steps = steps;
  }

  Statement withoutStep(int step) {
    return Phrase.WITHOUT_STEP.of(where(step));
  }

  Statement withoutFault(int step) {
    Move move = moves.get(step);
    return move.fault.loses()
        ? Phrase.GETS_WHAT_IS_LOST.of(receiverOf(move.event), name(move.event, false), step + 1)
        : Phrase.NO_FAULT.of(where(step));
  }

  Statement otherChoice(int step, TraceStep instead) {
    return Phrase.OTHER_CHOICE.of(where(step), instead.cause().showChoices());
  }

  /** For a step that the failing run does not show, since the pass may hang on what it chooses. */
  static Statement choosing(Statement change, TraceStep step) {
    return step.cause().choices().isEmpty()
        ? change
        : Phrase.CHOOSING.of(change, step.cause().showChoices());
  }

  private Statement where(int step) {
    String node = steps.get(step).cause().actor();
    return World.HIDDEN.contains(node) || node.equals(World.SERVICES)
        ? Phrase.STEP_OF_NO_NODE.of(step + 1, steps.get(step).show())
        : Phrase.STEP.of(step + 1, node, steps.get(step).show());
  }

  /** {@code first} overtakes the event of {@code step}. */
  Statement race(Event first, int step) {
    Event second = moves.get(step).event;
    if (first.receiver == semantics.definition.world().servicesNode
        && first.kind == Event.Kind.TIMER) {
      Value.Struct turn = (Value.Struct) describer.value(first);
      return Phrase.CALL_GOES_FIRST.of(
          turn.type(), Excerpts.of(describer.show(turn.parts().get(0))), where(step));
    }
    boolean inFull = describer.labelOf(first).equals(describer.labelOf(second));
    List<String> names = Excerpts.of(name(first, inFull), name(second, inFull), MAX_NAME_CHARS);
    Statement early = happening(first, names.get(0), step, inFull);
    Statement late = happening(second, names.get(1), step, inFull);
    return first.kind == Event.Kind.MESSAGE && late.kind() == Phrase.GETS
        ? Phrase.GETS_BEFORE.of(receiverOf(first), early, late.facts().get(0))
        : Phrase.BEFORE.of(receiverOf(first), early, late);
  }

  private Statement happening(Event event, String name, int step, boolean inFull) {
    Statement once =
        switch (event.kind) {
          case MESSAGE ->
              Phrase.GETS.of(
                  inFull ? Phrase.FROM.of(name, semantics.definition.nameOf(event.sender)) : name);
          case TIMER -> Phrase.FIRES.of(name);
          default -> Phrase.HAS.of(name);
        };
    // Otherwise it would seem to be an earlier step that reads the same.
    boolean isRepeat =
        moves.subList(0, step).stream()
            .anyMatch(move -> !move.fault.loses() && readAlike(move.event, event, inFull));
    return isRepeat ? Phrase.AGAIN.of(once) : once;
  }

  private boolean readAlike(Event one, Event other, boolean inFull) {
    return one.receiver == other.receiver
        && one.kind == other.kind
        && (!inFull || one.sender == other.sender)
        && name(one, inFull).equals(name(other, inFull));
  }

  private String receiverOf(Event event) {
    return semantics.definition.nameOf(event.receiver);
  }

  private String name(Event event, boolean inFull) {
    if (event.kind != Event.Kind.MESSAGE && event.kind != Event.Kind.TIMER) {
      return Action.of(event.kind, Move.Fault.NONE).word;
    }
    return inFull
            || describer.labelOf(event).isEmpty()
            || describer.value(event) instanceof Value.Text
        ? describer.show(describer.value(event))
        : describer.labelOf(event);
  }
}
