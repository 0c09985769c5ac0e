package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.KeyValueStore;
import dev.testlab.Model;
import dev.testlab.Register;
import dev.testlab.Specification;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearizabilityTest extends ExplorerTestBase {
  /** Runs one history, told as {@code a:put=1 b:get b:=1 a:= a:abort}, by passing a baton. */
  private boolean isLinearizable(String history) {
    List<String> entries = List.of(history.split(" "));
    Script.Handler perform =
        (self, message, context) -> {
          int place = (Integer) message;
          String what = entries.get(place).substring(2);
          if (what.startsWith("=")) {
            context.complete(what.equals("=") ? null : what.substring(1));
          } else if (what.equals("abort")) {
            context.abort();
          } else {
            context.invoke(
                what.equals("get")
                    ? new KeyValueStore.Get("k")
                    : what.equals("remove")
                        ? new KeyValueStore.Remove("k")
                        : new KeyValueStore.Put("k", what.substring(4)));
          }
          if (place + 1 < entries.size()) {
            context.send(entries.get(place + 1).startsWith("a") ? A : B, place + 1);
          }
        };
    Result result =
        explore(
            setup -> {
              setup.linearizable("linearizable", KeyValueStore::new);
              Script.node(setup, A, Script.sends(A, 0), perform);
              Script.node(setup, B, Script.QUIET, perform);
            });
    assertThat(result.verdict()).as(result.toString()).isIn(Verdict.VERIFIED, Verdict.VIOLATED);
    return result.verdict() == Verdict.VERIFIED;
  }

  @ParameterizedTest
  @CsvSource({
    "a:put=1 b:get b:=1 a:=, true",
    "a:put=1 b:get b:= a:=, true",
    "a:put=1 a:= b:get b:=, false",
    "a:put=1 b:get b:=1 b:get b:=, false",
    "a:put=1 a:= a:remove a:= b:get b:=, true",
    "a:put=1 a:put=2 a:= b:get b:=2 b:get b:=1, true",
    "a:put=1 a:put=2 a:= b:get b:=1 a:put=2 a:= b:get b:=1, false",
    "a:put=1 b:get b:=1 a:abort, false",
    "a:put=1 a:abort b:get b:=, true"
  })
  void aHistory(String history, boolean expected) {
    assertThat(isLinearizable(history)).isEqualTo(expected);
  }

  @Test
  void manyOperationsGivenUpDoNotMultiplyTheWork() {
    assertThat(
            isLinearizable(
                IntStream.range(0, 40).mapToObj(value -> "a:put=" + value).collect(joining(" "))
                    + " b:get b:=7 b:get b:=3 b:get b:=7"))
        .isFalse();
  }

  /** A store that is checked as a whole, as the oracle of the one that is checked by key. */
  static final class WholeStore implements Specification<KeyValueStore.Operation> {
    final KeyValueStore store = new KeyValueStore();

    @Override
    public Object apply(KeyValueStore.Operation operation) {
      return store.apply(operation);
    }
  }

  /** Two clients make random operations on two keys, give some up, and make up their results. */
  private static Model randomHistory(long seed, Supplier<Specification<?>> specification) {
    Script.Handler perform =
        (self, timer, context) -> {
          SplittableRandom random =
              new SplittableRandom(
                  1_000 * seed + 10L * self.count + context.self().name().hashCode() % 10);
          // Equal keys that are of different classes.
          List<Integer> name = List.of(random.nextInt(2));
          Object key = random.nextBoolean() ? name : new ArrayList<>(name);
          if (self.held != null && random.nextInt(5) > 0) {
            context.complete(
                self.held.equals("get") && random.nextBoolean() ? random.nextInt(2) : null);
            self.held = null;
          } else {
            self.held = random.nextBoolean() ? "get" : "put";
            context.invoke(
                self.held.equals("get")
                    ? new KeyValueStore.Get(key)
                    : new KeyValueStore.Put(key, random.nextInt(2)));
          }
          if (++self.count < 3 + seed % 3) {
            context.setTimer(timer);
          }
        };
    return setup -> {
      setup.linearizable("linearizable", specification);
      Stream.of(A, B).forEach(client -> Script.node(setup, client, Script.arms("go"), perform));
    };
  }

  @Test
  void checkingByKeyAgreesWithCheckingTheWholeStore() {
    Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
    for (long seed = 0; seed < (Boolean.getBoolean("tests.ci") ? 150 : 15); seed++) {
      Result whole = explore(randomHistory(seed, WholeStore::new));
      Result byKey = explore(randomHistory(seed, KeyValueStore::new));
      assertThat(byKey.verdict()).as("seed %d", seed).isEqualTo(whole.verdict());
      assertThat(byKey.failures().stream().map(Failure::steps).toList())
          .as("seed %d", seed)
          .isEqualTo(whole.failures().stream().map(Failure::steps).toList());
      verdicts.add(whole.verdict());
    }
    assertThat(verdicts).containsExactly(Verdict.VERIFIED, Verdict.VIOLATED);
  }

  /** As one object, the 2⁴⁰ sets of the writes that were given up would all have to be kept. */
  @Test
  void operationsGivenUpOnOtherKeysCostNothing() {
    assertVerified(
        setup -> {
          setup.linearizable("linearizable", KeyValueStore::new);
          Script.node(
              setup,
              A,
              Script.arms("go"),
              (self, timer, context) -> {
                IntStream.range(0, 40)
                    .forEach(key -> context.invoke(new KeyValueStore.Put(key, "new")));
                context.invoke(new KeyValueStore.Get(7));
                context.complete("new");
              });
        });
  }

  /** Each subset of the operations leaves another object. */
  static final class Flags implements Specification<Integer> {
    int bits;

    @Override
    public Object apply(Integer flag) {
      bits |= 1 << flag;
      return null;
    }
  }

  @Test
  void tooManyWaysToLinearizeAreAnErrorThatNamesTheCause() {
    assertError(
        setup -> {
          setup.linearizable("linearizable", Flags::new);
          Script.node(
              setup,
              A,
              Script.arms("go"),
              (self, timer, context) -> {
                IntStream.range(0, 30).forEach(context::invoke);
                context.complete(null);
              });
        },
        "29 given up",
        "KeyedSpecification");
  }

  static final class Counter implements Specification<String> {
    int count;

    @Override
    public Object apply(String operation) {
      return List.of(++count);
    }
  }

  @Test
  void aUsersOwnSpecificationSeesTheOrderOfStepsAtDifferentNodes() {
    Model model =
        setup -> {
          for (Address<Object> client : List.of(A, B)) {
            Script.node(
                setup,
                client,
                Script.arms("go"),
                (self, message, context) -> {
                  context.invoke("increment");
                  context.complete(new ArrayList<>(List.of(client.equals(A) ? 1 : 2)));
                });
          }
          setup.linearizable("counts", Counter::new);
        };
    assertThat(assertViolatedEverywhere(model, "counts", 1).toString())
        .contains("invokes increment", "returns [2]");
  }

  @Test
  void mistakesAreErrors() {
    assertError(
        Script.alone((self, context) -> context.invoke("x"), Script.IGNORE, node -> true),
        "add setup.linearizable");
    Function<Script.Handler, Model> model =
        handler ->
            setup -> {
              Script.node(setup, A, Script.arms("go"), handler);
              setup.linearizable("linearizable", () -> new Register(0));
            };
    assertError(
        model.apply((self, message, context) -> context.complete(1)), "has none that is open");
  }
}
