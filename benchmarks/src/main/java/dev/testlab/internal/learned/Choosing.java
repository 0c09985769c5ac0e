package dev.testlab.internal.learned;

import dev.testlab.benchmarks.Searches;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * The choice of a reduced set, in the states of some runs of a model. It is in this package to
 * reach the chooser.
 */
@State(Scope.Thread)
public class Choosing {
  private static final int RUNS = 20;

  private final SetChooser chooser;
  private final List<int[]> states = new ArrayList<>();
  private final List<Move[]> steps = new ArrayList<>();

  public Choosing() {
    Semantics semantics = Searches.semanticsOf("checkout", Map.of());
    Plan plan =
        new Plan(
            EnumSet.of(Reduction.IDLE, Reduction.DPOR),
            false,
            semantics,
            Searches.settings(1),
            Tuning.DEFAULT);
    Automaton automaton = new Automaton(semantics);
    Prober.Failures failures = new Prober.Failures(new HashSet<>(), Set.of());
    Control control = new Control(Long.MAX_VALUE);
    Round learning = new Round(plan, control, failures, automaton, null, null);
    new LevelSearch(() -> new ReducedSpace(semantics, learning), Searches.settings(1), control)
        .finish();
    Prober prober = learning.newProber(semantics);
    automaton.takeLessons();
    boolean hasMore;
    do {
      hasMore = automaton.closeFurther(plan, prober);
    } while (hasMore);
    chooser = new SetChooser(automaton.facts(plan), plan, prober);
    for (int run = 0; run < RUNS; run++) {
      addRun(semantics, run);
    }
  }

  private void addRun(Semantics semantics, int run) {
    int[] state = semantics.initial(new InitialStates(semantics).starts(0));
    for (List<Move> moves = semantics.moves(state, event -> true);
        !moves.isEmpty();
        moves = semantics.moves(state, event -> true)) {
      states.add(state);
      steps.add(
          moves.stream()
              .map(move -> semantics.step(move.from, move.event))
              .distinct()
              .toArray(Move[]::new));
      state =
          semantics.successor(
              state, moves.get(Math.floorMod(Hashes.of(run, states.size()), moves.size())));
    }
  }

  @Benchmark
  public int reducedSet() {
    int reduced = 0;
    for (int i = 0; i < states.size(); i++) {
      reduced += chooser.choose(states.get(i), 0, steps.get(i), steps.get(i).length) ? 1 : 0;
    }
    return reduced;
  }
}
