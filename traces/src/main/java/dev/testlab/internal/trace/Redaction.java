package dev.testlab.internal.trace;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes copies of redacted values out of steps. That waits for a whole run, since a value may be
 * chosen long before it is stored.
 */
public final class Redaction {
  /** Each more piece of an exception's text multiplies the ways to match it. */
  private static final int MAX_PIECES = 4;

  private Redaction() {}

  static List<TraceStep> scrub(List<TraceStep> steps, Secrets secrets) {
    return steps.stream().map(step -> scrub(step, secrets)).toList();
  }

  /**
   * Remembers what a replayed step shows where the record hides it, so that no replay reveals it.
   */
  public static void learn(TraceStep recorded, TraceStep actual, Secrets secrets) {
    TraceStep.Effect then = recorded.effect();
    TraceStep.Effect now = actual.effect();
    learn(
        Stream.ofNullable(recorded.cause().message()).toList(),
        Stream.ofNullable(actual.cause().message()).toList(),
        secrets);
    learn(recorded.cause().choices(), actual.cause().choices(), secrets);
    then.changes()
        .forEach((field, value) -> learn(value, now.changes().getOrDefault(field, value), secrets));
    for (TraceStep.Send sent : then.sends()) {
      if (!hidesSomething(sent.message())) {
        continue;
      }
      now.sends().stream()
          .filter(other -> Likeness.fits(sent.message(), other.message()))
          .forEach(other -> learn(sent.message(), other.message(), secrets));
    }
    if (then.thrown() != null && now.thrown() != null) {
      String pattern =
          Stream.of(then.thrown().split(Pattern.quote(Secrets.HIDDEN.show()), MAX_PIECES))
              .map(Pattern::quote)
              .collect(joining("(.*?)"));
      Matcher hidden = Pattern.compile(pattern, Pattern.DOTALL).matcher(now.thrown());
      IntStream.rangeClosed(1, hidden.matches() ? hidden.groupCount() : 0)
          .forEach(group -> secrets.remember(hidden.group(group)));
    }
  }

  private static void learn(List<Value> recorded, List<Value> actual, Secrets secrets) {
    for (int i = 0; i < Math.min(recorded.size(), actual.size()); i++) {
      learn(recorded.get(i), actual.get(i), secrets);
    }
  }

  private static void learn(Value recorded, Value actual, Secrets secrets) {
    if (recorded.equals(Secrets.HIDDEN) && !actual.equals(Secrets.HIDDEN)) {
      secrets.remember(actual.show());
    } else if (recorded instanceof Value.Struct one && actual instanceof Value.Struct other) {
      one.fields()
          .forEach(
              (name, field) -> learn(field, other.fields().getOrDefault(name, field), secrets));
    } else {
      learn(recorded.parts(), actual.parts(), secrets);
    }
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
