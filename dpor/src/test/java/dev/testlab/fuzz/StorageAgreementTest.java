package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.fuzz.ProgramGenerator.Sample;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Engine;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Storage;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Watch;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A search that spills, or that is stopped and resumed, against one that does neither; and that one
 * against the naive explorer. The seed picks the program, the memory, the width and the threads.
 */
class StorageAgreementTest {
  @TempDir Path folder;
  private int spills;
  private int resumes;

  /** How a leg ends before the search does. */
  private enum Break {
    BUDGET,
    STOP,
    /** Leaves no time to save, like a kill. */
    CRASH
  }

  private static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Test
  void spillingChangesNothing() {
    forSmallPrograms(0, 40, Trial::assertSpillingAgrees);
    assertThat(spills).isGreaterThan(60);
  }

  @Test
  void resumingChangesNothing() {
    forSmallPrograms(1_000, 1_016, Trial::assertResumingAgrees);
    assertThat(resumes).isGreaterThan(25);
  }

  /** The search is stopped at every few offers of a turn, of which most come while it learns. */
  @Test
  void learningIsKeptBetweenRounds() {
    forSmallPrograms(3_000, 3_000 + Effort.of(20, 1_000), Trial::assertLearningIsKept);
    assertThat(resumes).isGreaterThan(20);
  }

  @Test
  @Tag("long")
  void manySmallProgramsAgree() {
    forSmallPrograms(10_000, 12_000, Trial::assertSpillingAgrees);
    forSmallPrograms(20_000, 22_000, Trial::assertResumingAgrees);
  }

  @Test
  @Tag("long")
  void programsLargeEnoughForManyThreadsAgree() {
    forLargePrograms(0, 12);
  }

  private void forSmallPrograms(long from, long to, Consumer<Trial> check) {
    for (long seed = from; seed < to; seed++) {
      int maxStates = seed % 8 < 2 ? 400 : 100;
      check.accept(
          new Trial(
              seed % 2 == 0
                  ? ProgramGenerator.sample(seed, 10, maxStates)
                  : seed % 4 == 1
                      ? ProgramGenerator.followed(seed, 10, maxStates)
                      : ProgramGenerator.extended(seed, 10, maxStates),
              seed % 3 == 0 ? 3 : 1));
    }
  }

  private void forLargePrograms(long from, long to) {
    for (long seed = from; seed < to; seed++) {
      Trial trial = new Trial(ProgramGenerator.sample(seed, 10_000, 30_000), 4);
      trial.assertSpillingAgrees();
      trial.assertResumingAgrees();
    }
  }

  private final class Trial {
    private final Sample sample;
    private final long seed;
    private final int threads;
    private final SplittableRandom random;
    private final Strategy reduced;
    private final EngineRun engine;
    private final EngineRun.Report unreduced;

    Trial(Sample sample, int threads) {
      this.sample = sample;
      this.seed = sample.program().seed();
      this.threads = threads;
      this.random = new SplittableRandom(31 * seed);
      this.engine = new EngineRun(sample.program());
      this.unreduced = UnreducedAgreementTest.assertAgreement(sample, engine, 1, false);
      Set<Reduction> reductions = EnumSet.allOf(Reduction.class);
      reductions.removeIf(reduction -> random.nextInt(5) == 0);
      this.reduced =
          seed % 5 == 0
              ? ReducedSearch.auto(ReductionFuzzer.stingy(seed))
              : ReducedSearch.of(reductions, ReductionFuzzer.tuning(seed, Set.of()));
    }

    /** From a table of four keys to one of about a third of the states. */
    private long littleMemory() {
      int states = sample.truth().states();
      return random.nextLong(states < 1_000 ? 1 : states / 4, 4L * states);
    }

    private Settings settings(boolean isWide, boolean keepGoing, long maxStates, int maxDepth) {
      return new Settings(threads, false, isWide, keepGoing, maxStates, maxDepth, Long.MAX_VALUE);
    }

    void assertSpillingAgrees() {
      Settings all = settings(random.nextBoolean(), true, Long.MAX_VALUE, Integer.MAX_VALUE);
      assertThat(spilling(UnreducedSearch.STRATEGY, all))
          .as("seed %d", seed)
          .returns(summary(unreduced, true), report -> summary(report, true))
          .returns(unreduced.views(), EngineRun.Report::views);

      EngineRun.Report report = spilling(reduced, all);
      assertSameVerdicts(report);
      assertThat(report.viewLog()).as("seed %d", seed).isEqualTo(unreduced.viewLog());
      assertThat(report.coverage().states())
          .as("seed %d", seed)
          .isEqualTo(engine.search(reduced, all).coverage().states());

      int depth = random.nextInt(sample.truth().statesByDepth().size() + 1);
      Settings shallow = settings(!all.wide(), random.nextBoolean(), Long.MAX_VALUE, depth);
      assertThat(summary(spilling(UnreducedSearch.STRATEGY, shallow), true))
          .as("seed %d", seed)
          .isEqualTo(summary(engine.search(UnreducedSearch.STRATEGY, shallow), true));

      long states = unreduced.coverage().states();
      long budget = random.nextBoolean() ? states - random.nextInt(2) : random.nextLong(states);
      if (budget > 0) {
        assertThat(spilling(UnreducedSearch.STRATEGY, all.withMaxStates(budget)).coverage())
            .as("seed %d", seed)
            .returns(budget, Coverage::states)
            .returns(budget < states ? Stop.STATES : Stop.COMPLETE, Coverage::stop);
      }
    }

    private EngineRun.Report spilling(Strategy strategy, Settings settings) {
      EngineRun.Report report;
      try (Storage storage = Storage.temporary(folder, littleMemory())) {
        report = engine.search(strategy, settings, control(storage, Engine.LOCAL));
        spills += storage.notes(Stop.COMPLETE).size();
      }
      assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith(".testlab-spill"));
      return report;
    }

    void assertResumingAgrees() {
      Settings all = settings(random.nextBoolean(), true, Long.MAX_VALUE, Integer.MAX_VALUE);
      EngineRun.Report report = inLegs(UnreducedSearch.STRATEGY, all, true);
      assertThat(summary(report, true)).as("seed %d", seed).isEqualTo(summary(unreduced, true));
      assertThat(report.views()).as("seed %d", seed).isEqualTo(unreduced.views());

      Settings bounded =
          settings(
              !all.wide(),
              random.nextBoolean(),
              Long.MAX_VALUE,
              random.nextInt(2 * sample.truth().statesByDepth().size()));
      assertThat(summary(inLegs(UnreducedSearch.STRATEGY, bounded, true), true))
          .as("seed %d", seed)
          .isEqualTo(summary(engine.search(UnreducedSearch.STRATEGY, bounded), true));

      // A budget of states cuts rounds short, which changes what they learn and so the last count.
      boolean hasBudgets = random.nextBoolean();
      report = inLegs(reduced, all, hasBudgets);
      assertSameVerdicts(report);
      EngineRun.Report unbroken = engine.search(reduced, all);
      if (!hasBudgets
          && report
              .coverage()
              .means()
              .reductions()
              .equals(unbroken.coverage().means().reductions())) {
        assertThat(summary(report, false)).as("seed %d", seed).isEqualTo(summary(unbroken, false));
      }
    }

    void assertLearningIsKept() {
      Settings all = settings(false, true, Long.MAX_VALUE, Integer.MAX_VALUE);
      Strategy learner =
          ReducedSearch.of(EnumSet.allOf(Reduction.class), new Tuning(0, 0, 1, 200, 20, Set.of()));
      EngineRun.Report unbroken = engine.search(learner, all);
      for (int leg = 1; ; leg++) {
        EngineRun run = new EngineRun(sample.program());
        try (Storage storage =
            Storage.lasting(
                folder.resolve("learning"), Long.MAX_VALUE, Map.of(), Duration.ofDays(1))) {
          Control control = control(storage, Engine.LOCAL);
          AtomicLong offers = new AtomicLong(3L * leg * leg);
          control.shareTimeWith(
              () -> {
                if (offers.decrementAndGet() == 0) {
                  control.stop(Stop.INTERRUPT);
                }
              });
          storage.open(run.semantics, control);
          resumes += storage.resumed() == null ? 0 : 1;
          EngineRun.Report last = run.search(learner, all, control);
          if (last.coverage().stop().isFinal()) {
            storage.discard();
            assertSameVerdicts(last);
            if (last.coverage()
                .means()
                .reductions()
                .equals(unbroken.coverage().means().reductions())) {
              assertThat(summary(last, false))
                  .as("seed %d", seed)
                  .isEqualTo(summary(unbroken, false));
            }
            return;
          }
        } catch (Cancelled beforeTheSearchBegan) {
          assertThat(leg).isLessThan(100);
        }
      }
    }

    /** Each leg has a step table of its own. The result has the views of them all. */
    private EngineRun.Report inLegs(Strategy strategy, Settings settings, boolean hasBudgets) {
      Map<String, Set<List<Integer>>> views = new TreeMap<>();
      long states = sample.truth().states();
      for (long leg = 1, reach = states / 3 + 2; ; leg++, reach += reach / 3 + 1) {
        Break kind = List.of(Break.values()).get(random.nextInt(hasBudgets ? 0 : 1, 3));
        boolean savesOften = kind == Break.CRASH || random.nextInt(4) == 0;
        EngineRun run = new EngineRun(sample.program());
        try (Storage storage =
            Storage.lasting(
                folder.resolve("checkpoints"),
                random.nextBoolean() ? littleMemory() : Long.MAX_VALUE,
                Map.of(),
                savesOften ? Duration.ofNanos(1) : Duration.ofDays(1))) {
          Control control = control(storage, new Breaker(kind, random.nextLong(2 * reach)));
          storage.open(run.semantics, control);
          resumes += storage.resumed() == null ? 0 : 1;
          Settings budget = settings.withMaxStates(1 + random.nextLong(reach));
          try {
            EngineRun.Report last =
                run.search(strategy, kind == Break.BUDGET ? budget : settings, control);
            addAll(run.views(), views);
            if (last.coverage().stop().isFinal()) {
              storage.discard();
              return new EngineRun.Report(
                  last.coverage(), last.shortest(), last.reached(), views, Set.of());
            }
          } catch (Crash | Cancelled e) {
            addAll(run.views(), views);
          }
        } catch (RuntimeException e) {
          throw new AssertionError("leg " + leg + " at seed " + seed, e);
        }
        assertThat(leg).as("seed %d", seed).isLessThan(100);
      }
    }

    private void assertSameVerdicts(EngineRun.Report report) {
      assertThat(List.of(report.coverage().stop(), report.shortest().keySet(), report.reached()))
          .as("seed %d", seed)
          .containsExactly(Stop.COMPLETE, unreduced.shortest().keySet(), unreduced.reached());
    }
  }

  private static void addAll(
      Map<String, Set<List<Integer>>> views, Map<String, Set<List<Integer>>> all) {
    views.forEach(
        (name, some) -> all.computeIfAbsent(name, unused -> new HashSet<>()).addAll(some));
  }

  /** Under reductions a counterexample need not be the shortest, so only its property counts. */
  private static List<Object> summary(EngineRun.Report report, boolean withLengths) {
    Coverage coverage = report.coverage();
    return List.of(
        coverage.stop(),
        coverage.states(),
        coverage.transitions(),
        coverage.depth(),
        withLengths ? report.shortest() : report.shortest().keySet(),
        report.reached());
  }

  private static Control control(Storage storage, Engine engine) {
    return new Control(Long.MAX_VALUE, Set.of(), new Watch(), storage, engine);
  }

  /** Breaks a search off at one of the calls that it makes to its state spaces. */
  private static final class Breaker implements Engine {
    private final Break kind;
    private final AtomicLong callsLeft;

    Breaker(Break kind, long calls) {
      this.kind = kind;
      this.callsLeft = new AtomicLong(kind == Break.BUDGET ? Long.MAX_VALUE : calls);
    }

    @Override
    public Search walk(Graph graph, Settings settings, Control control) {
      Graph counted =
          new Graph() {
            @Override
            public StateSpace newSpace() {
              return counting(graph.newSpace(), control);
            }

            @Override
            public boolean isAbandoned(long states) {
              return graph.isAbandoned(states);
            }

            @Override
            public void save(PartWriter parts) {
              graph.save(parts);
            }
          };
      return Engine.LOCAL.walk(counted, settings, control);
    }

    private StateSpace counting(StateSpace space, Control control) {
      return (StateSpace)
          Proxy.newProxyInstance(
              StateSpace.class.getClassLoader(),
              new Class<?>[] {StateSpace.class},
              (proxy, method, arguments) -> {
                if (callsLeft.getAndDecrement() == 0) {
                  if (kind == Break.CRASH) {
                    throw new Crash();
                  }
                  control.stop(Stop.INTERRUPT);
                }
                try {
                  return method.invoke(space, arguments);
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
    }
  }
}
