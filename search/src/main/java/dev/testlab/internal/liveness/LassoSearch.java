package dev.testlab.internal.liveness;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Builds the whole unreduced graph on one thread, and looks for a violation of each liveness
 * property in it. The graph is examined whenever it has grown fourfold, so a lasso near the start
 * is found even in a model without end.
 */
final class LassoSearch {
  private static final int FIRST_LOOK = 4_096;

  final Map<String, Counterexample> found = new LinkedHashMap<>();

  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private final StateGraph graph;
  private Stop bound = Stop.STATES;
  private int next;
  private int depth = -1;
  private int levelEnd;
  private long look = FIRST_LOOK;

  LassoSearch(Semantics semantics, Settings settings, Control control) {
    this.semantics = semantics.fork(control::isStopped);
    this.settings = settings;
    this.control = control;
    this.graph = new StateGraph(this.semantics);
  }

  Stop advance(long budget) {
    try {
      if (next == 0) {
        InitialStates initial = new InitialStates(semantics);
        for (int number = 0; number < initial.count() && !control.isStopped(); number++) {
          graph.addInitial(initial.starts(number));
        }
      }
      return expand(Search.pauseAt(next, budget));
    } catch (Cancelled e) {
      return requireNonNull(control.reason());
    } catch (OutOfMemoryError e) {
      control.stop(Stop.MEMORY);
      return Stop.MEMORY;
    }
  }

  private Stop expand(long pauseAt) {
    for (; next < graph.size(); next++) {
      if (next == levelEnd) {
        depth++;
        levelEnd = graph.size();
      }
      if (next == look) {
        look *= 4;
        examine();
      }
      if (control.isStopped() || (!found.isEmpty() && !settings.keepGoing())) {
        return Objects.requireNonNullElse(control.reason(), Stop.VIOLATION);
      } else if (next == pauseAt) {
        return Stop.PAUSED;
      }
      bound = depth >= settings.maxDepth() && !graph.isPartial() ? Stop.DEPTH : bound;
      graph.expand(next, depth >= settings.maxDepth() ? 0 : settings.maxStates());
    }
    examine();
    return Objects.requireNonNullElse(control.reason(), graph.isPartial() ? bound : Stop.COMPLETE);
  }

  private void examine() {
    List<PropertySpec> properties = semantics.definition.properties();
    for (int property = 0; property < properties.size(); property++) {
      if (properties.get(property).kind().isLiveness()
          && !found.containsKey(properties.get(property).name())) {
        LassoFinder.find(graph, property).ifPresent(run -> found.put(run.invariant(), run));
      }
    }
  }
}
