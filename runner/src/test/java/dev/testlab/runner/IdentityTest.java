package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;

import dev.testlab.Model;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"ReferenceEquality", "BoxedPrimitiveEquality"}) // That is the subject.
class IdentityTest extends ExplorerTestBase {
  record Key(String name) {}

  private static final Key NONE = new Key("none");
  private static final byte[] EMPTY = {};

  /** Compares a value that one step stored with one that a later step makes. */
  private static Model sameAfterAStep(
      Supplier<Object> stored, Supplier<Object> later, boolean expected) {
    return alone(
        (self, context) -> {
          self.held = stored.get();
          context.setTimer("compare");
        },
        (self, message, context) -> self.log.add(self.held == later.get()),
        node -> !node.log.contains(!expected));
  }

  static Stream<Supplier<Object>> values() {
    return Stream.of(
        () -> "literal",
        () -> "built".repeat(2),
        () -> 100,
        () -> Integer.valueOf("1000"),
        () -> NONE,
        () -> new Key("none"),
        () -> EMPTY,
        () -> BigDecimal.ZERO,
        () -> Instant.EPOCH,
        Optional::empty,
        List::of,
        () -> Locale.ROOT,
        () -> (short) 1,
        () -> 'c',
        () -> StandardCharsets.UTF_8,
        () -> ZoneOffset.UTC);
  }

  @ParameterizedTest
  @MethodSource("values")
  void comparingGivesWhatItDoesWithoutCopies(Supplier<Object> value) {
    Object first = value.get();
    boolean onThisJvm = first == value.get();
    assertVerified(sameAfterAStep(value, value, onThisJvm));
    assertViolated(sameAfterAStep(value, value, !onThisJvm), "fine", 1);
  }

  @Test
  void aValueThatEqualsASentinelIsNotIt() {
    assertVerified(sameAfterAStep(() -> new Key("none"), () -> NONE, false));
  }

  @Test
  void aStringInAMessageIsANewObject() {
    assertViolated(
        alone(
            (self, context) -> context.send(A, new Key("pay")),
            (self, message, context) -> self.held = ((Key) message).name() == "pay",
            node -> !Boolean.FALSE.equals(node.held)),
        "fine",
        1);
  }

  @Test
  @SuppressWarnings("unchecked")
  void compareAndSetMatchesALiteral() {
    assertVerified(
        alone(
            (self, context) -> {
              self.held = new AtomicReference<>("open");
              context.setTimer("close");
            },
            (self, message, context) ->
                self.log.add(((AtomicReference<String>) self.held).compareAndSet("open", "closed")),
            node -> !node.log.contains(false)));
  }

  @Test
  void anOutcomeMustNotDependOnAnIdentityHashCode() {
    assertError(
        alone(
            arms(DayOfWeek.MONDAY),
            (self, day, context) -> self.count = day.hashCode() % 2,
            node -> true),
        "identity hash code at IdentityTest.java");
  }
}
