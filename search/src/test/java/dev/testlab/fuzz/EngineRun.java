package dev.testlab.fuzz;

import dev.testlab.Model;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import dev.testlab.internal.table.Watch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs the engine on one program, any number of times over one step table, and reports in the naive
 * explorer's terms.
 */
final class EngineRun {
  /**
   * {@code views} has the properties over several nodes only: those of one node keep nothing but
   * their truth.
   */
  record Report(
      Coverage coverage,
      Map<String, Integer> shortest,
      Set<String> reached,
      Map<String, Set<List<Integer>>> views,
      Set<List<Integer>> viewLog) {}

  final Semantics semantics;
  final Program program;
  private final Map<String, Set<List<Integer>>> views = new ConcurrentHashMap<>();

  EngineRun(Program program) {
    this(program, false);
  }

  EngineRun(Program program, boolean virtualTime) {
    this.program = program;
    Model model =
        program.model(
            (check, view) ->
                views
                    .computeIfAbsent(check.name(), name -> ConcurrentHashMap.newKeySet())
                    .add(view));
    this.semantics =
        Semantics.of(() -> Definition.of(model, Map.of(), Map.of(), virtualTime), new Watch());
  }

  static Settings everything(int threads, boolean exact) {
    return new Settings(
        threads, exact, false, true, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
  }

  Report search(Strategy strategy, Settings settings) {
    return search(strategy, settings, new Control(Long.MAX_VALUE));
  }

  Report search(Strategy strategy, Settings settings, Control control) {
    views.clear();
    control.logsViews = true;
    Coverage coverage = strategy.search(semantics, settings, control);
    coverage.counterexamples().forEach(this::requireReal);
    Map<String, Integer> shortest = new TreeMap<>();
    coverage
        .counterexamples()
        .forEach(
            run ->
                shortest.put(
                    run.invariant(), isLiveness(run.invariant()) ? 0 : run.steps().size()));
    Set<String> reached = new TreeSet<>();
    for (int index = 0; index < program.checks().size(); index++) {
      if (program.checks().get(index).kind() == Program.Kind.SOMETIMES
          && coverage.reached().get(index)) {
        reached.add(program.checks().get(index).name());
      }
    }
    return new Report(
        coverage,
        shortest,
        reached,
        ofSeveralNodes(views),
        Objects.requireNonNullElse(control.statistics().views, Set.of()));
  }

  /** Returns the views of the last search, even if it threw. */
  Map<String, Set<List<Integer>>> views() {
    return ofSeveralNodes(views);
  }

  private boolean isLiveness(String invariant) {
    return program.checks().stream()
        .anyMatch(check -> check.name().equals(invariant) && check.isLiveness());
  }

  /** Follows a counterexample through the unreduced system. */
  void requireReal(Counterexample run) {
    requireReal(run, semantics);
  }

  /** Likewise, for one whose moves are those of another table. */
  void requireReal(Counterexample run, Semantics semantics) {

    Run<Move> taken = new Run<>(semantics.initial(run.starts()));
    Move last = run.starts().get(run.starts().size() - 1);
    for (Move move : run.steps()) {
      if (last.thrown != null || !semantics.canTake(taken.state, move)) {
        throw new AssertionError(
            "a step of the counterexample to "
                + run.invariant()
                + " cannot happen, at seed "
                + program.seed());
      }
      taken = semantics.then(taken, move);
      last = move;
    }
    Goal goal = new Goal(semantics, run.invariant());
    if (goal.property < 0 ? last.thrown == null : !goal.isMet(taken)) {
      throw new AssertionError(
          "the counterexample to "
              + run.invariant()
              + " does not violate it, at seed "
              + program.seed());
    }
  }

  Map<String, Set<List<Integer>>> ofSeveralNodes(Map<String, Set<List<Integer>>> all) {
    Map<String, Set<List<Integer>>> kept = new TreeMap<>();
    for (Program.Check check : program.checks()) {
      if (check.nodes().size() > 1) {
        kept.put(check.name(), new HashSet<>(all.getOrDefault(check.name(), Set.of())));
      }
    }
    return kept;
  }
}
