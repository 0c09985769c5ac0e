package dev.testlab.internal.replay;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.table.Chooser;
import dev.testlab.internal.table.OpenChoice;
import dev.testlab.internal.table.RestartPoint;
import dev.testlab.internal.trace.TraceStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the choices of a recorded step as a handler makes them again. A trace need not have
 * the open ones: it leaves out those that made no difference, and an older one has none.
 */
abstract class RecordedChoices implements Chooser {
  private final TraceStep.Cause cause;
  private final StepDescriber describer;
  private final BiPredicate<Value, Value> likeness;
  private int next;
  private @Nullable RestartPoint restart;

  RecordedChoices(
      TraceStep.Cause cause, StepDescriber describer, BiPredicate<Value, Value> likeness) {
    this.cause = cause;
    this.describer = describer;
    this.likeness = likeness;
    this.restart = cause.restart();
  }

  /** Returns which of {@code count} options to take, where the trace allows each. */
  abstract int among(int count);

  /**
   * Hears that the handler offers nothing like {@code wanted}, which is null if the trace has no
   * more.
   */
  abstract void miss(@Nullable Value wanted);

  @Override
  public int choose(List<?> options) {
    boolean isOpen = options instanceof OpenChoice;
    for (int at = next; ; at++) {
      Value wanted = at < cause.choices().size() ? cause.choices().get(at) : null;
      boolean wantsOpen = wanted != null && OpenChoice.isOne(wanted);
      int[] fitting =
          wanted == null || wantsOpen != isOpen
              ? new int[0]
              : cause.placesOf(at, options.stream().map(describer::valueOf).toList(), this::fits);
      if (fitting.length > 0) {
        next = at + 1;
        return fitting[among(fitting.length)];
      } else if (!wantsOpen && isOpen) {
        return among(options.size());
      } else if (!wantsOpen) {
        next = at + 1;
        miss(wanted);
        return 0;
      }
    }
  }

  @Override
  public void note(OpenChoice only) {
    if (next < cause.choices().size()
        && fits(cause.choices().get(next), describer.valueOf(only.get(0)))) {
      next++;
    }
  }

  /** An edit above an open choice moves its line. */
  private boolean fits(Value recorded, Value offered) {
    return likeness.test(withoutLine(recorded), withoutLine(offered));
  }

  private static Value withoutLine(Value choice) {
    if (!OpenChoice.isOne(choice)) {
      return choice;
    }
    Value.Struct struct = (Value.Struct) choice;
    Map<String, Value> fields = new LinkedHashMap<>(struct.fields());
    fields.remove(OpenChoice.LINE);
    return new Value.Struct(struct.type(), fields);
  }

  @Override
  public boolean restartsAt(RestartPoint point) {
    if (restart == null || !restart.isAt(point)) {
      return false;
    }
    restart = restart.then();
    return true;
  }
}
