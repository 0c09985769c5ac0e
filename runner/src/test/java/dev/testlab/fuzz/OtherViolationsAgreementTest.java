package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.explore.OtherViolations;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.trace.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the search past known violations to a search of every pair of a state and the kinds of step
 * that led to it, on seeded random programs.
 */
class OtherViolationsAgreementTest {
  private record Place(List<Integer> state, Set<String> kinds) {}

  /** Returns the kinds of step of each run that violates a safety property. */
  private static Map<String, Set<Set<String>>> violatingRuns(Semantics semantics) {
    Map<String, Set<Set<String>>> found = new HashMap<>();
    StepKinds kinds = new StepKinds(semantics);
    List<PropertySpec> properties = semantics.definition.properties();
    Deque<Place> places = new ArrayDeque<>();
    InitialStates initial = new InitialStates(semantics);
    for (int way = 0; way < initial.count(); way++) {
      places.add(
          new Place(
              IntStream.of(semantics.initial(initial.starts(way))).boxed().toList(), Set.of()));
    }
    for (Set<Place> seen = new HashSet<>(places); !places.isEmpty(); ) {
      Place place = places.remove();
      int[] state = place.state().stream().mapToInt(Integer::intValue).toArray();
      for (int property = 0; property < properties.size(); property++) {
        if (!properties.get(property).kind().isLiveness() && semantics.violates(property, state)) {
          found
              .computeIfAbsent(properties.get(property).name(), unused -> new HashSet<>())
              .add(place.kinds());
        }
      }
      for (Move move : semantics.moves(state, event -> true)) {
        Set<String> more = new HashSet<>(place.kinds());
        more.addAll(kinds.of(move));
        Place next =
            new Place(IntStream.of(semantics.successor(state, move)).boxed().toList(), more);
        if (move.thrown == null && seen.add(next)) {
          places.add(next);
        }
      }
    }
    return found;
  }

  /** Returns how many violations the first search had not found. */
  private static int assertAgrees(long seed) {
    EngineRun engine =
        new EngineRun(
            (seed % 2 == 0
                    ? ProgramGenerator.sample(seed, 5, 80)
                    : ProgramGenerator.extended(seed, 5, 80))
                .program());
    Strategy reduced =
        engine.semantics.definition.hasLiveness()
            ? ReducedSearch.auto()
            : ReducedSearch.of(
                EnumSet.allOf(Reduction.class), ReductionFuzzer.tuning(seed, Set.of()));
    Settings settings = EngineRun.everything(1, false);
    List<Trace> traces =
        new ArrayList<>(
            engine.search(reduced, settings).coverage().counterexamples().stream()
                .map(run -> Traces.traceOf(engine, run))
                .toList());
    if (traces.isEmpty()) {
      return 0;
    }
    Semantics semantics = engine.semantics.fork(() -> false);
    OtherViolations.Result others =
        new OtherViolations(semantics, reduced, settings, new Control(Long.MAX_VALUE), 1_000)
            .search(traces);
    others.violations().forEach(violation -> traces.add(violation.trace()));
    Map<String, List<Set<String>>> reported = new HashMap<>();
    for (Trace trace : traces) {
      Replayer replayer = new Replayer(semantics, trace);
      assertThat(replayer.replay().status())
          .as("seed %d", seed)
          .isEqualTo(Replay.Status.REPRODUCED);
      reported
          .computeIfAbsent(trace.invariant(), unused -> new ArrayList<>())
          .addAll(
              Stream.of(
                      replayer.counterexample(),
                      Shrinker.shrink(replayer.counterexample(), semantics, 100_000).run())
                  .map(new StepKinds(engine.semantics)::of)
                  .toList());
    }
    if (others.gap() != null) {
      assertThat(reported.values())
          .as("only a failure of no steps leaves a gap, at seed %d", seed)
          .anyMatch(all -> all.contains(Set.of()));
    }
    violatingRuns(semantics)
        .forEach(
            (invariant, runs) ->
                assertThat(runs)
                    .as("%s at seed %d, with %s reported", invariant, seed, reported)
                    .allMatch(run -> reported.get(invariant).stream().anyMatch(run::containsAll)));
    return others.violations().size();
  }

  @Test
  void everyViolatingRunHasTheKindsOfOneThatIsReported() {
    int programs = Effort.of(300, 50_000);
    assertThat(
            LongStream.range(0, programs)
                .parallel()
                .mapToInt(OtherViolationsAgreementTest::assertAgrees)
                .sum())
        .isGreaterThan(programs / 50);
  }
}
