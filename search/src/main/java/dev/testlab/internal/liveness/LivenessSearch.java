package dev.testlab.internal.liveness;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.semantics.Cancelled;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Checks the liveness properties on the whole unreduced graph, on one thread, and then hands over
 * to a search for all the others. The graph is examined whenever it has grown fourfold, so a lasso
 * near the start is found even in a model without end.
 */
public final class LivenessSearch implements Strategy {
  private static final int FIRST_LOOK = 4_096;

  /** A safety violation is shorter and plainer, so the other search first gets this many states. */
  private static final long HEAD_START = 200_000;

  private final Strategy others;

  public LivenessSearch(Strategy others) {
    this.others = others;
  }

  @Override
  public Coverage search(StepTable table, Settings settings, Control control) {
    if (!table.definition.hasLiveness()) {
      return others.search(table, settings, control);
    }
    Coverage safety =
        others.search(
            table, settings.withMaxStates(Math.min(HEAD_START, settings.maxStates())), control);
    if (control.isStopped() || (!safety.counterexamples().isEmpty() && !settings.keepGoing())) {
      return safety.stop() == Stop.COMPLETE
          ? safety.endedBy(requireNonNull(control.reason()))
          : safety;
    }
    Map<String, Counterexample> found = new LinkedHashMap<>();
    Stop stop = searchGraph(table, settings, control, found);
    boolean goesOn = (found.isEmpty() || settings.keepGoing()) && !control.isStopped();
    if (goesOn && safety.stop() == Stop.STATES && settings.maxStates() > HEAD_START) {
      safety = others.search(table, settings, control);
    }
    safety.counterexamples().forEach(run -> found.put(run.invariant(), run));
    List<Counterexample> runs =
        found.values().stream()
            .sorted(Comparator.comparingInt(run -> run.steps().size()))
            .limit(settings.keepGoing() ? Long.MAX_VALUE : 1)
            .toList();
    Coverage.Means means = safety.means();
    return safety
        .endedBy(stop == Stop.COMPLETE ? safety.stop() : stop)
        .with(
            runs,
            new Coverage.Means(
                means.reductions(), means.rounds(), false, means.executions(), means.notes()));
  }

  private static Stop searchGraph(
      StepTable table, Settings settings, Control control, Map<String, Counterexample> found) {
    StateGraph graph = new StateGraph(new Semantics(table, control::isStopped));
    try {
      InitialStates initial = new InitialStates(graph.semantics);
      for (int number = 0; number < initial.count() && !control.isStopped(); number++) {
        graph.addInitial(initial.starts(number));
      }
      Stop bound = Stop.STATES;
      for (int next = 0, depth = 0, levelEnd = graph.size(), look = FIRST_LOOK;
          next < graph.size();
          next++) {
        if (next == levelEnd) {
          depth++;
          levelEnd = graph.size();
        }
        if (next == look) {
          look = (int) Math.min(Integer.MAX_VALUE, 4L * look);
          examine(graph, found);
        }
        if (control.isStopped() || (!found.isEmpty() && !settings.keepGoing())) {
          return Objects.requireNonNullElse(control.reason(), Stop.VIOLATION);
        }
        bound = depth >= settings.maxDepth() && !graph.isPartial() ? Stop.DEPTH : bound;
        graph.expand(next, depth >= settings.maxDepth() ? 0 : settings.maxStates());
      }
      examine(graph, found);
      return Objects.requireNonNullElse(
          control.reason(), graph.isPartial() ? bound : Stop.COMPLETE);
    } catch (Cancelled e) {
      return requireNonNull(control.reason());
    } catch (OutOfMemoryError e) {
      control.stop(Stop.MEMORY);
      return Stop.MEMORY;
    }
  }

  private static void examine(StateGraph graph, Map<String, Counterexample> found) {
    List<PropertySpec> properties = graph.semantics.table.definition.properties();
    for (int property = 0; property < properties.size(); property++) {
      if (properties.get(property).kind().isLiveness()
          && !found.containsKey(properties.get(property).name())) {
        LassoFinder.find(graph, property).ifPresent(run -> found.put(run.invariant(), run));
      }
    }
  }
}
