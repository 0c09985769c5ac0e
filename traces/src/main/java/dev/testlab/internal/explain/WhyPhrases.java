package dev.testlab.internal.explain;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.Excerpts;
import dev.testlab.internal.model.World;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.trace.TraceStep;
import java.util.List;

/** Puts a change to a failing run into words. Each phrase follows "passes". */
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

  String withoutStep(int step) {
    return "without " + where(step);
  }

  String withoutFault(int step) {
    Move move = moves.get(step);
    return move.fault.loses()
        ? "if "
            + semantics.definition.nameOf(move.event.receiver)
            + " gets the "
            + name(move.event, false)
            + " that step "
            + (step + 1)
            + " loses"
        : "if " + where(step) + " has no fault";
  }

  String otherChoice(int step, TraceStep instead) {
    return "if " + where(step) + " chooses " + instead.cause().showChoices() + " instead";
  }

  /** For a step that the failing run does not show, since the pass may hang on what it chooses. */
  static String choosing(TraceStep step) {
    return step.cause().choices().isEmpty() ? "" : ", choosing " + step.cause().showChoices();
  }

  private String where(int step) {
    String node = steps.get(step).cause().node();
    return "step "
        + (step + 1)
        + " ("
        + (World.HIDDEN.contains(node) ? "" : node + ": ")
        + steps.get(step).show()
        + ")";
  }

  /** {@code first} overtakes the event of {@code step}. */
  String race(Event first, int step) {
    Event second = moves.get(step).event;
    boolean readAlike = describer.labelOf(first).equals(describer.labelOf(second));
    String secondAgain = again(second, step, readAlike);
    List<String> names =
        Excerpts.of(name(first, readAlike), name(second, readAlike), MAX_NAME_CHARS);
    boolean sharesVerb =
        first.kind == Event.Kind.MESSAGE
            && second.kind == Event.Kind.MESSAGE
            && secondAgain.isEmpty();
    return "if "
        + semantics.definition.nameOf(first.receiver)
        + verb(first)
        + names.get(0)
        + again(first, step, readAlike)
        + " before"
        + (sharesVerb ? " " : " it" + verb(second))
        + names.get(1)
        + secondAgain;
  }

  /** Without it, the sentence would seem to speak of an earlier step that reads the same. */
  private String again(Event event, int step, boolean inFull) {
    return moves.subList(0, step).stream()
            .anyMatch(
                move ->
                    !move.fault.loses()
                        && move.event.receiver == event.receiver
                        && move.event.kind == event.kind
                        && name(move.event, inFull).equals(name(event, inFull)))
        ? " again"
        : "";
  }

  private static String verb(Event event) {
    return event.kind == Event.Kind.MESSAGE
        ? " gets "
        : event.kind == Event.Kind.TIMER ? " fires " : " has ";
  }

  private String name(Event event, boolean inFull) {
    if (event.kind != Event.Kind.MESSAGE && event.kind != Event.Kind.TIMER) {
      return "its " + Action.of(event.kind, Move.Fault.NONE).word;
    }
    String name =
        inFull || describer.labelOf(event).isEmpty() || describer.value(event) instanceof Value.Text
            ? describer.show(describer.value(event))
            : describer.labelOf(event);
    return event.kind == Event.Kind.TIMER
        ? "its timer " + name
        : name + (inFull ? " from " + semantics.definition.nameOf(event.sender) : "");
  }
}
