package dev.testlab.internal.semantics;

import dev.testlab.internal.model.TimeRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** How a node's clock moves in the run of a handler. */
final class NodeClock {
  /** What a clock shows at the start. Some code takes 0 for "never". */
  private static final Instant ORIGIN = Instant.ofEpochSecond(946_684_800);

  /** A clock at or past this has been left out by {@link Superset}, and must not be read. */
  static final long LEFT_OUT = 1L << 61;

  private NodeClock() {}

  /** On virtual time a clock takes one of the extremes of skew and drift, or neither. */
  static void start(HandlerContext context, TimeRules rules) {
    if (rules.skew > 0) {
      long skew = rules.skew * context.pick(List.of("clock on time", TimeRules.AHEAD));
      context.edit().skew = skew;
      context.edit().clock = skew;
    }
    if (rules.drift > 0) {
      int pace = context.pick(List.of("clock steady", TimeRules.FAST, TimeRules.SLOW));
      context.edit().drift = pace == 0 ? 0 : pace == 1 ? rules.drift : -rules.drift;
    }
  }

  /**
   * Without true time, a clock that only timers moved would never see a lease run out that nobody
   * waits for.
   */
  static void mayPause(HandlerContext context, TimeRules rules, boolean isSystemClock) {
    if (context.extras().pauses < rules.pauses) {
      List<String> options = new ArrayList<>(List.of("no pause"));
      rules.pauseLengths.forEach(
          length -> options.add(TimeRules.PAUSE + StepDescriber.duration(length.toMillis())));
      int picked =
          isSystemClock ? context.scope.pick(OpenChoice.among(options)) : context.pick(options);
      if (picked > 0) {
        context.edit().pauses++;
        context.edit().clock += rules.pauseLengths.get(picked - 1).toMillis();
      }
    }
  }

  static Instant read(Extras extras) {
    return ORIGIN.plusMillis(extras.clock);
  }
}
