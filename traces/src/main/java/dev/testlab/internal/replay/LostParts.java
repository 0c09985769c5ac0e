package dev.testlab.internal.replay;

import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.model.World;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what a trace names and its model no longer has. A failure that needed such a part may be
 * gone only from the model, so its absence is no fix.
 */
final class LostParts {
  private LostParts() {}

  static Optional<String> parameter(StepTable table, Trace trace) {
    Set<String> names = table.definition.parameters().keySet();
    return trace.parameters().keySet().stream()
        .filter(name -> !names.contains(name) && !name.startsWith(Variant.PREFIX))
        .findFirst()
        .map(
            name ->
                "the model no longer has the parameter "
                    + name
                    + ", which the trace sets to "
                    + trace.parameters().get(name));
  }

  static Optional<String> node(StepTable table, Trace trace) {
    return Stream.concat(trace.start().stream(), trace.steps().stream())
        .map(step -> step.cause().node())
        .filter(node -> table.indexOf(node) < 0)
        .findFirst()
        .map(node -> "the model no longer has the node " + node);
  }

  /** The model must have each of the trace's nodes. */
  static Optional<String> fault(StepTable table, Trace trace) {
    int[] spent = new int[table.layout.messages];
    for (int i = 0; i < trace.steps().size(); i++) {
      if (!spend(table, trace.steps().get(i).cause(), spent)) {
        return Optional.of(
            "the model no longer allows the fault of step "
                + (i + 1)
                + " ("
                + trace.steps().get(i).show()
                + ")");
      }
    }
    return Optional.empty();
  }

  private static boolean spend(StepTable table, TraceStep.Cause cause, int[] spent) {
    int node = table.indexOf(cause.node());
    int interruptions = cause.restart() == null ? 0 : cause.restart().count();
    Event.Kind kind =
        cause.action().hasSender() ? Event.Kind.MESSAGE : Event.Kind.valueOf(cause.action().name());
    boolean strikes = kind == Event.Kind.RESTART || kind == Event.Kind.CRASH;
    return (!strikes || table.restart(node).kind == kind)
        && (interruptions == 0 || table.layout.isInterruptible(node))
        && cause.choices().stream()
            .allMatch(choice -> allows(table.definition.world(), node, choice.show()))
        && table.layout.trySpend(spent, kind, node, cause.action().fault(), interruptions);
  }

  /**
   * The faults of clocks and disks are choices, which no handler comes to once the model lacks
   * them.
   */
  private static boolean allows(World world, int node, String choice) {
    TimeRules time = world.time;
    if (choice.startsWith(TimeRules.PAUSE)) {
      return time != null && time.pauses > 0;
    } else if (choice.equals(TimeRules.AHEAD)) {
      return time != null && time.skew > 0;
    } else if (choice.equals(TimeRules.FAST) || choice.equals(TimeRules.SLOW)) {
      return time != null && time.drift > 0;
    }
    return !choice.endsWith(World.CORRUPT) || world.diskFaultsOf(node).corruptions() > 0;
  }
}
