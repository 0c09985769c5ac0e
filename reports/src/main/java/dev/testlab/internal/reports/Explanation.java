package dev.testlab.internal.reports;

import dev.testlab.internal.explain.Why;
import dev.testlab.internal.model.World;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.trace.TraceStep;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the model adds to a trace.
 *
 * @param replay how the trace itself goes in the model
 * @param handlers by node
 * @param watched the nodes that the violated property reads
 * @param keepsMessages whether the network is a set that delivery never shrinks
 */
public record Explanation(
    @Nullable Replay replay,
    @Nullable Why why,
    Map<String, Handler> handlers,
    Set<String> watched,
    boolean keepsMessages) {
  /** For a trace whose model is not at hand. */
  public static final Explanation NONE = new Explanation(null, null, Map.of(), Set.of(), false);

  /**
   * Where a node's code is. A line is 0 if it is not known.
   *
   * @param source the path of its file from the root of the sources
   */
  public record Handler(String className, String source, int startLine, int messageLine) {
    public int lineOf(TraceStep step) {
      Action action = step.cause().action();
      return action == Action.START || action == Action.RESTART || action == Action.RECOVER
          ? startLine
          : messageLine;
    }
  }

  /**
   * Returns, for example, {@code Replica (Checkout.java:78)}; or nothing for a step that runs none
   * of the user's code.
   */
  String handlerOf(TraceStep step) {
    if (step.cause().node().equals(World.SERVICES)) {
      return step.cause().line();
    }
    Handler handler = handlers.get(step.cause().node());
    if (handler == null
        || List.of(Action.DROP, Action.CUT, Action.CRASH).contains(step.cause().action())) {
      return "";
    }
    int line = handler.lineOf(step);
    if (line == 0 && handler.messageLine() > 0) {
      // The class has line numbers, so it has no onStart.
      return "";
    }
    return handler.className()
        + " ("
        + handler.source().replaceAll(".*/", "")
        + (line > 0 ? ":" + line : "")
        + ")";
  }
}
