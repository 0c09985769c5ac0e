package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.Register;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.learned.Audit;
import dev.testlab.internal.learned.Condition;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the tests bite: with any one side condition switched off, a search goes wrong. */
class SideConditionsTest {
  private static final int MAX_SEED = 200_000;

  /**
   * For each condition, a seed that needs it. These only save time: if a change to the generator
   * has moved one, the test looks for another.
   */
  private static final Map<Condition, Integer> SEEDS =
      new EnumMap<>(
          Map.ofEntries(
              Map.entry(Condition.ONLY_A_QUIET_ROUND_VERIFIES, 1),
              Map.entry(Condition.ABSENT_MESSAGE_ADDS_SENDERS, 13),
              Map.entry(Condition.INBOX_HAS_TIMERS, 13),
              Map.entry(Condition.STALE_LOOKS_AHEAD, 20),
              Map.entry(Condition.KEY_CANNOT_RETURN, 29),
              Map.entry(Condition.IDLE_NEEDS_NO_AT_END, 32),
              Map.entry(Condition.RUNNING_INCLUDES_FAULTS, 32),
              Map.entry(Condition.KEY_IS_INVISIBLE, 67),
              Map.entry(Condition.COMMUTING_COMPARES_SENDS, 73),
              Map.entry(Condition.OWED_MESSAGES_NEED_EVERY_ORDER, 518),
              Map.entry(Condition.KEY_SPENDS_NO_BUDGET, 277),
              Map.entry(Condition.THROWING_COMMUTES_WITH_NOTHING, 267),
              Map.entry(Condition.CONFLICTS_INCLUDE_AWAKENED_MESSAGES, 441),
              Map.entry(Condition.IDLE_NEEDS_UNORDERED_NETWORK, 495),
              Map.entry(Condition.CONFLICTS_WALK_AHEAD, 1277),
              Map.entry(Condition.KEY_IS_INVISIBLE_ON_THE_WALK, 2074),
              Map.entry(Condition.KEY_KEEPS_ONE_NODE_TRUTH, 2074),
              Map.entry(Condition.AUTOMATON_IS_CLOSED_UNDER_PERMUTATIONS, 4264),
              Map.entry(Condition.AUTOMATON_IS_CLOSED_UNDER_SWAPS, 5241),
              Map.entry(Condition.COMMUTING_COMPARES_EVERY_OUTCOME, 5530),
              Map.entry(Condition.IDLE_EVENT_ADDS_CONFLICTS, 6064),
              Map.entry(Condition.SKIPPED_STEPS_ARE_LEARNED, 96344),
              Map.entry(Condition.COMMUTING_KEEPS_IDLENESS, 20337),
              Map.entry(Condition.QUEUED_MESSAGE_ADDS_HEAD, 20463),
              Map.entry(Condition.NOTHING_COMMUTES_PAST_THE_CAP, 5241)));

  /** Likewise, among the programs with every feature. */
  private static final Map<Condition, Integer> EXTENDED_SEEDS =
      Map.of(Condition.REPORTS_COMMUTE_WITH_NOTHING, 53334, Condition.PARTITIONS_NEED_IDLE, 25422);

  /** Likewise, among those with assumptions and liveness. */
  private static final Map<Condition, Integer> FOLLOWED_SEEDS =
      Map.of(Condition.A_SET_IS_UNSEEN_ON_THE_WAY, 2702);

  /** The fuzzer meets these too rarely. */
  private static final Map<Condition, Model> TRAPS =
      Map.of(
          Condition.COMMUTING_COMPARES_FIFO_ORDER,
          SideConditionsTest::relayKeepsOrder,
          Condition.COMMUTING_COMPARES_RESTARTS,
          SideConditionsTest::onlyARestartEvensThemOut,
          Condition.A_SET_WITH_A_REPORT_IS_GIVEN_UP,
          SideConditionsTest::aWriteReturnsFirst,
          Condition.A_SET_CANNOT_RETURN,
          setup -> waitsFor(setup, Juggler::new),
          Condition.KEY_IS_BOUND_TO_HAPPEN,
          setup -> waitsFor(setup, Watchdog::new));

  /** Models that are falsely declared symmetric, by the index of the odd node. */
  private static final Map<Condition, IntFunction<Model>> FALSE_SYMMETRIES =
      Map.of(
          Condition.ANALYSIS_TRUSTS_ONLY_SYMMETRIC_STEPS, odd -> setup -> twins(setup, odd, true),
          Condition.KEY_IS_INVISIBLE_IN_EVERY_MIRROR, odd -> setup -> twins(setup, odd, false));

  private static final Address<String> SOURCE = Address.of("source");
  private static final Address<String> MIDDLE = Address.of("middle");
  private static final Address<String> SINK = Address.of("sink");

  @ParameterizedTest
  @EnumSource(Condition.class)
  void isNeeded(Condition condition) {
    if (FALSE_SYMMETRIES.containsKey(condition)) {
      assertThat(falselyVerified(FALSE_SYMMETRIES.get(condition), Set.of())).isZero();
      assertThat(falselyVerified(FALSE_SYMMETRIES.get(condition), Set.of(condition))).isPositive();
      return;
    }
    int known =
        SEEDS.getOrDefault(
            condition,
            EXTENDED_SEEDS.getOrDefault(condition, FOLLOWED_SEEDS.getOrDefault(condition, 0)));
    IntStream others = IntStream.range(0, TRAPS.containsKey(condition) ? 0 : MAX_SEED);
    OptionalInt seed =
        IntStream.concat(IntStream.of(known), others)
            .filter(tried -> goesWrongWithout(condition, tried))
            .findFirst();
    assertThat(seed).isPresent();
    check(condition, seed.getAsInt(), Set.of());
  }

  /** Only the failure that the condition guards against counts, and any other fails the test. */
  private static boolean goesWrongWithout(Condition condition, int seed) {
    try {
      check(condition, seed, Set.of(condition));
      return false;
    } catch (AssertionError | ModelError wrongAnswer) {
      assertThat(wrongAnswer).hasMessageFindingMatch("at seed \\d+ gave|the audit failed");
    } catch (IndexOutOfBoundsException ofAnEventThatTheInboxLacks) {
      assertThat(condition)
          .isIn(
              Condition.AUTOMATON_IS_CLOSED_UNDER_PERMUTATIONS,
              Condition.SKIPPED_STEPS_ARE_LEARNED);
    }
    return true;
  }

  private static void check(Condition condition, int seed, Set<Condition> switchedOff) {
    if (TRAPS.containsKey(condition)) {
      audit(TRAPS.get(condition), switchedOff);
      return;
    }
    ReductionFuzzer fuzzer =
        (SEEDS.containsKey(condition)
                ? ReductionFuzzer.Family.PLAIN
                : EXTENDED_SEEDS.containsKey(condition)
                    ? ReductionFuzzer.Family.EXTENDED
                    : ReductionFuzzer.Family.FOLLOWED)
            .of(seed);
    if (condition == Condition.NOTHING_COMMUTES_PAST_THE_CAP) {
      for (Set<Reduction> reductions :
          List.of(
              Set.of(Reduction.DPOR), Set.of(Reduction.IDLE, Reduction.STALE, Reduction.DPOR))) {
        Tuning usual = fuzzer.tuning(switchedOff);
        fuzzer.search(
            reductions,
            ReducedSearch.of(
                reductions,
                new Tuning(
                    usual.roundStates(),
                    usual.growth(),
                    usual.walksPerBatch(),
                    -1,
                    0,
                    switchedOff)),
            1);
      }
    } else {
      fuzzer.assertReductionsAgree(switchedOff);
    }
  }

  private static long falselyVerified(IntFunction<Model> models, Set<Condition> switchedOff) {
    return IntStream.range(0, 4)
        .filter(
            variant -> {
              Semantics semantics =
                  Semantics.of(
                      () ->
                          Definition.of(
                              models.apply(variant % 2), Map.of("bad", variant < 2 ? "a" : "b")),
                      new Watch());
              try {
                Strategy reduced =
                    ReducedSearch.of(
                        EnumSet.allOf(Reduction.class),
                        new Tuning(0, 0, 0, 1_000, 20, switchedOff));
                return reduced
                    .search(semantics, EngineRun.everything(1, false), new Control(Long.MAX_VALUE))
                    .counterexamples()
                    .isEmpty();
              } catch (ModelError refused) {
                return false;
              }
            })
        .count();
  }

  static final class Twin implements Node<String> {
    @Constant final boolean failsOnPoke;

    int ticks;
    final Set<String> seen = new HashSet<>();

    Twin(boolean failsOnPoke) {
      this.failsOnPoke = failsOnPoke;
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      if (message.equals("poke")) {
        assert !(failsOnPoke && ticks == 6);
      } else if (!message.equals("tick")) {
        seen.add(message);
      } else if (++ticks < 6) {
        context.send(context.self(), "tick");
      } else {
        List.of("a", "b").forEach(last -> context.send(context.self(), last));
      }
    }
  }

  static final class Picker implements Node<String> {
    @Override
    public void onStart(Context<String> context) {
      Address<String> picked = context.choose(List.of(MIDDLE, SINK));
      List.of("tick", "poke").forEach(message -> context.send(picked, message));
    }

    @Override
    public void onMessage(String message, Context<String> context) {}
  }

  /**
   * One of two twins is picked to work. Deep in its run, one twin fails, or is the only one that a
   * property reads.
   */
  private static void twins(Setup setup, int odd, boolean handlerIsOdd) {
    String bad = setup.param("bad", "");
    var source = setup.node(SOURCE, Picker::new);
    var twins =
        List.of(
            setup.node(MIDDLE, () -> new Twin(handlerIsOdd && odd == 0)),
            setup.node(SINK, () -> new Twin(handlerIsOdd && odd == 1)));
    setup.symmetric(twins);
    setup.always(
        "fine",
        View.of(source, twins.get(odd).map(twin -> twin.seen), (unused, seen) -> seen),
        seen -> handlerIsOdd || !seen.equals(Set.of(bad)));
  }

  private static void audit(Model model, Set<Condition> switchedOff) {
    Semantics semantics = Semantics.of(() -> Definition.of(model, Map.of()), new Watch());
    // A lasso that a first round has found would stand, so that round must be cut short.
    Tuning tuning =
        semantics.definition.hasLiveness()
            ? new Tuning(0, 0, 64, 1_000, 20, switchedOff)
            : new Tuning(1_000, 4, 0, 1_000, 20, switchedOff);
    Strategy reduced = ReducedSearch.of(Set.of(Reduction.DPOR), tuning);
    Audit.of(reduced)
        .search(semantics, EngineRun.everything(1, false), new Control(Long.MAX_VALUE));
  }

  /** Sends a and b to the middle on its {@code when}th start. */
  static final class Source implements Node<String> {
    @Constant final int when;
    @Durable int starts;

    Source(int when) {
      this.when = when;
    }

    @Override
    public void onStart(Context<String> context) {
      if (++starts == when) {
        List.of("a", "b").forEach(message -> context.send(MIDDLE, message));
      }
    }

    @Override
    public void onMessage(String message, Context<String> context) {}
  }

  static final class Relay implements Node<String> {
    final Set<String> seen = new HashSet<>();

    @Override
    public void onStart(Context<String> context) {
      List.of("a", "b").forEach(context::setTimer);
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      seen.add(message);
      context.send(SINK, message);
    }
  }

  static final class Last implements Node<String> {
    @Durable int handled;
    String last = "";

    @Override
    public void onStart(Context<String> context) {
      last = handled == 0 ? "" : context.choose(List.of("a", "b"));
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      handled++;
      last = message;
      context.send(SOURCE, "done");
    }
  }

  /** Both orders at the relay send the same messages, but the sink can tell them apart. */
  private static void relayKeepsOrder(Setup setup) {
    setup.network(Network.fifo());
    setup.node(SOURCE, () -> new Source(-1));
    setup.node(MIDDLE, Relay::new);
    var sink = setup.node(SINK, Last::new);
    List.of("a", "b")
        .forEach(
            message ->
                setup.atEnd("ends_with_" + message, sink, node -> node.last.equals(message)));
  }

  /** Reads 0, or writes, on one timer; its other timer conflicts with that and reports nothing. */
  static final class Racer implements Node<String> {
    @Constant final Register.Operation operation;
    boolean isOver;

    Racer(Register.Operation operation) {
      this.operation = operation;
    }

    @Override
    public void onStart(Context<String> context) {
      List.of("operate", "quit").forEach(context::setTimer);
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      if (!isOver && message.equals("operate")) {
        context.invoke(operation);
        context.complete(operation instanceof Register.Read ? 0 : null);
      }
      isOver = true;
    }
  }

  /** The read is stale only if the write comes first, which the reader's own set leaves out. */
  private static void aWriteReturnsFirst(Setup setup) {
    setup.node(MIDDLE, () -> new Racer(new Register.Read()));
    setup.node(SINK, () -> new Racer(new Register.Write(1)));
    setup.linearizable("linearizable", () -> new Register(0));
  }

  /**
   * Either order can end either way, but only by a restart, whose budget the source has spent by
   * then.
   */
  private static void onlyARestartEvensThemOut(Setup setup) {
    var middle = setup.node(MIDDLE, Last::new);
    setup.restarts(1, List.of(setup.node(SOURCE, () -> new Source(2)), middle));
    List.of("a", "b")
        .forEach(
            message ->
                setup.atEnd(
                    "never_ends_with_" + message, middle, node -> !node.last.equals(message)));
  }

  /** Has two messages in flight. Either order could go on for ever, and the other one finishes. */
  static final class Juggler implements Node<String> {
    String next = "a";

    @Override
    public void onStart(Context<String> context) {
      List.of("a", "b").forEach(message -> context.send(context.self(), message));
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      if (message.equals(next)) {
        next = next.equals("a") ? "b" : "a";
        context.send(context.self(), message);
      } else if (!next.isEmpty()) {
        next = "";
        context.send(SINK, "done");
      }
    }
  }

  /** Finishes when its alarm goes, which each tick puts off. */
  static final class Watchdog implements Node<String> {
    boolean isDone;

    @Override
    public void onStart(Context<String> context) {
      List.of("tick", "alarm").forEach(context::setTimer);
    }

    @Override
    public void onMessage(String timer, Context<String> context) {
      if (timer.equals("alarm")) {
        isDone = true;
        context.send(SINK, "done");
      } else if (!isDone) {
        context.cancelTimer("alarm");
        onStart(context);
      }
    }
  }

  static final class Waiter implements Node<String> {
    boolean isDone;

    @Override
    public void onStart(Context<String> context) {
      context.setTimer("begin");
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      isDone |= message.equals("done");
    }
  }

  /**
   * The worker's cycle is fair only once the waiter's timer has fired, which its own set leaves
   * out.
   */
  private static void waitsFor(Setup setup, Supplier<Node<String>> worker) {
    setup.node(MIDDLE, worker);
    setup.eventually("is_done", setup.node(SINK, Waiter::new), waiter -> waiter.isDone);
  }
}
