package dev.testlab.internal.node;

import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.table.RestartPoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a handler.
 *
 * @param sendsInOrder the sends as the handler made them, even if it then threw; then its reports
 * @param disarmed the timers that it cancelled or replaced
 * @param showsOpenChoices whether its open choices make a difference to the step
 * @param isLeftOut whether the step has no such outcome, since others stand for it
 */
public record Execution(
    Outcome outcome,
    List<Event> sendsInOrder,
    List<Event> disarmed,
    @Nullable RestartPoint restart,
    @Nullable Throwable thrown,
    boolean showsOpenChoices,
    boolean isLeftOut) {
  /** Returns a step that leads to {@code next} and does nothing else. */
  public static Execution quiet(Local next) {
    return new Execution(
        new Outcome(next, List.of(), 0, null), List.of(), List.of(), null, null, true, false);
  }

  Execution as(HandlerPath settled, boolean showsChoices) {
    return new Execution(
        settled.outcome, sendsInOrder, disarmed, restart, thrown, showsChoices, settled.isLeftOut);
  }
}
