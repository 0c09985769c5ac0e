package dev.testlab.internal.reports;

import dev.testlab.internal.json.Json;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.trace.Trace;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The result of a replay, for people and for programs.
 *
 * @param ofPassingRun whether the trace is the passing run of a why, with no failure to reproduce
 */
public record ReplayReport(Replay replay, boolean ofPassingRun) {
  public static final String STALE_ADVICE =
      "The trace no longer fits the model, so it guards against nothing. If something was only"
          + " renamed, rename it in the trace too. Otherwise explore the model again: promote what"
          + " that finds, and delete this trace.";

  public String status() {
    if (ofPassingRun && replay.status() != Replay.Status.STALE) {
      return replay.status() == Replay.Status.FIXED ? "passed" : "failed";
    }
    return replay.status().name().toLowerCase(Locale.ROOT);
  }

  public String message() {
    return replay.divergence() == null
        ? Wording.of(replay.reason())
        : Wording.of(replay.reason()) + ". First difference: " + Wording.of(replay.divergence());
  }

  public String text() {
    Trace taken = replay.taken();
    StringBuilder text =
        new StringBuilder(status().toUpperCase(Locale.ROOT))
            .append(' ')
            .append(Text.printable(taken.invariant()))
            .append("\n\n");
    if (!taken.start().isEmpty()) {
      text.append(TraceTable.render(taken)).append('\n');
    }
    if (replay.divergence() != null) {
      text.append(Text.printable(Wording.of(replay.divergence()))).append('\n');
    }
    text.append(status())
        .append(": ")
        .append(Text.printable(Wording.of(replay.reason())))
        .append('\n');
    if (replay.status() == Replay.Status.STALE && !ofPassingRun) {
      text.append(STALE_ADVICE).append('\n');
    }
    return text.toString();
  }

  public String json() {
    Map<String, Object> root = new LinkedHashMap<>();
    root.put("status", status());
    root.put("invariant", replay.taken().invariant());
    root.put("message", message());
    root.put("steps", replay.taken().steps().size());
    return Json.write(root);
  }
}
