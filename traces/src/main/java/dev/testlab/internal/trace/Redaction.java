package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes copies of redacted values out of steps. That waits for a whole run, since a value may be
 * chosen long before it is stored.
 */
public final class Redaction {
  private Redaction() {}

  static List<TraceStep> scrub(List<TraceStep> steps, Secrets secrets) {
    return steps.stream().map(step -> scrub(step, secrets)).toList();
  }

  private static boolean hidesSomething(Value value) {
    return value.equals(Secrets.HIDDEN)
        || value.parts().stream().anyMatch(Redaction::hidesSomething);
  }

  public static TraceStep scrub(TraceStep step, Secrets secrets) {
    TraceStep.Cause cause = step.cause();
    TraceStep.Effect effect = step.effect();
    Map<String, Value> changes = new LinkedHashMap<>(effect.changes());
    changes.replaceAll((field, value) -> secrets.scrub(value));
    List<Value> choices = cause.choices().stream().map(secrets::scrub).toList();
    return new TraceStep(
        new TraceStep.Cause(
            cause.node(),
            cause.action(),
            cause.sender(),
            cause.message() == null ? null : secrets.scrub(cause.message()),
            choices,
            choices.stream().anyMatch(Redaction::hidesSomething) ? cause.options() : List.of(),
            cause.restart()),
        new TraceStep.Effect(
            changes,
            effect.sends().stream()
                .map(send -> new TraceStep.Send(send.to(), secrets.scrub(send.message())))
                .toList(),
            effect.thrown() == null ? null : secrets.scrub(effect.thrown()),
            effect.hash()));
  }
}
