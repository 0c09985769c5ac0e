package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"}) // As users' code has them.
class ClocksAndDrawsTest extends ExplorerTestBase {
  private static Model once(Script.Handler handler, Predicate<Script> invariant) {
    return alone(arms("go"), handler, invariant);
  }

  static Stream<LongSupplier> clocks() {
    return Stream.of(
        System::currentTimeMillis,
        () -> System.nanoTime() / 1_000_000,
        () -> Instant.now().toEpochMilli(),
        () -> Clock.systemUTC().millis(),
        () -> new Date().getTime(),
        () -> Calendar.getInstance().getTimeInMillis(),
        () -> ZonedDateTime.now().toInstant().toEpochMilli());
  }

  @ParameterizedTest
  @MethodSource("clocks")
  void theSystemClockIsTheNodesOrMustNotMatter(LongSupplier millis) {
    assertVerified(
        setup -> {
          setup.time().pauses(0);
          alone(
                  (self, context) -> {
                    self.held = millis.getAsLong();
                    context.setTimer("go", Duration.ofSeconds(5));
                  },
                  (self, message, context) -> self.log.add(millis.getAsLong() - (long) self.held),
                  node -> node.log.stream().allMatch(passed -> passed.equals(5_000L)))
              .define(setup);
        });
    assertError(
        once((self, message, context) -> self.held = millis.getAsLong() / 86_400_000, node -> true),
        "system clock, which it reads at ClocksAndDrawsTest.java",
        "setup.time()");
  }

  @Test
  void aLoggedTimestampIsFine() {
    Probe log = new Probe();
    assertThat(
            assertVerified(once((self, message, context) -> log.note(Instant.now()), node -> true))
                .message())
        .contains("only samples were tried of the system clock");
    assertThat(log.all()).isNotEmpty();
  }

  @Test
  void anIdNeverRecursEvenAfterARestart() {
    assertVerified(
        setup -> {
          var node =
              Script.node(
                  setup,
                  A,
                  Script.sends(A, 1),
                  (self, message, context) -> context.effect(UUID.randomUUID()));
          setup.restarts(1, List.of(node));
          setup.always(
              "distinct", node.effects(UUID.class), ids -> Set.copyOf(ids).size() == ids.size());
          setup.sometimes("several", node.effects(UUID.class), ids -> ids.size() > 1);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void idsAreTriedInBothOrders(int forbidden) {
    assertViolated(
        alone(
            (self, context) -> {
              self.held = UUID.randomUUID().toString();
              context.setTimer("go");
            },
            (self, message, context) ->
                self.count =
                    Integer.signum(UUID.randomUUID().toString().compareTo((String) self.held)),
            node -> node.count != forbidden),
        "fine",
        1);
  }

  @Test
  void aTableOfIdsMayHaveAnyOrder() {
    Probe seen = new Probe();
    assertVerified(
        once(
            (self, message, context) -> {
              Map<UUID, Integer> numbers = new HashMap<>();
              List.of(1, 2, 3).forEach(number -> numbers.put(UUID.randomUUID(), number));
              self.log.addAll(numbers.values());
            },
            node -> node.log.isEmpty() || seen.note(node.log)));
    assertThat(seen.distinct()).hasSize(6);
  }

  @Test
  void aDrawOverAWholeRangeHasEveryRemainder() {
    Probe seen = new Probe();
    assertVerified(
        once(
            (self, message, context) -> self.count = Math.floorMod(new Random().nextInt(), 100),
            node -> seen.note(node.count)));
    assertThat(seen.distinct()).hasSize(100);
  }

  @SuppressWarnings("TimeInStaticInitializer") // That is the subject.
  static final class StartedAt {
    static final LocalDate DAY = LocalDate.now();
  }

  @Test
  void noDayMayMatterThatAnInitialiserOrAHandlerReads() {
    assertError(
        once(
            (self, message, context) -> self.held = StartedAt.DAY.getDayOfMonth() == 15,
            node -> true),
        "system clock",
        "ClocksAndDrawsTest.java");
    assertError(
        once(
            (self, message, context) -> self.held = MonthDay.now().equals(MonthDay.of(12, 25)),
            node -> true),
        "system clock");
  }

  @Test
  void anIdThatIsOnlyLoggedCostsNoStates() {
    Probe log = new Probe();
    Script.Handler forEver =
        (self, message, context) -> {
          log.note(UUID.randomUUID());
          context.setTimer(message);
        };
    assertThat(assertVerified(once(forEver, node -> true)).states()).isEqualTo(1);
  }

  static Stream<IntSupplier> dice() {
    return Stream.of(
        () -> new Random().nextInt(6),
        () -> ThreadLocalRandom.current().nextInt(0, 6),
        () -> new SecureRandom().nextInt(6),
        () -> (int) (Math.random() * 6),
        () -> Math.floorMod(new SplittableRandom().nextLong(), 6));
  }

  @ParameterizedTest
  @MethodSource("dice")
  void aSmallDrawTakesEachValue(IntSupplier die) {
    Probe seen = new Probe();
    assertVerified(
        once(
            (self, message, context) -> self.count = die.getAsInt(),
            node -> seen.note(node.count)));
    assertThat(seen.distinct()).containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
  }

  @Test
  void aWideDrawTakesBothEndsAndTheVerdictSaysSo() {
    Script.Handler draw = (self, message, context) -> self.count = new Random().nextInt(1_000_000);
    assertViolated(once(draw, node -> node.count < 999_999), "fine", 1);
    Result result = assertVerified(once(draw, node -> true));
    assertThat(result.states()).isEqualTo(1 + 102);
    assertThat(result.message()).contains("ClocksAndDrawsTest.java");
  }

  @Test
  void aJitteredDelayCountsAsItsShortestAndItsLongest() {
    Probe seen = new Probe();
    assertVerified(
        setup -> {
          setup.time().pauses(0);
          alone(
                  (self, context) -> {
                    self.held = context.now();
                    context.setTimer("go", Duration.ofMillis(100 + new Random().nextInt(50)));
                  },
                  (self, message, context) ->
                      self.log.add(Duration.between((Instant) self.held, context.now()).toMillis()),
                  node -> seen.note(node.log))
              .define(setup);
        });
    assertThat(seen.distinct()).containsExactlyInAnyOrder("[]", "[100]", "[149]");
  }

  @Test
  void aSeededGeneratorGivesItsOwnNumbers() {
    int first = new Random(7).nextInt(100);
    assertVerified(
        once(
            (self, message, context) -> self.log.add(new Random(7).nextInt(100)),
            node -> List.of(first).containsAll(node.log)));
  }
}
