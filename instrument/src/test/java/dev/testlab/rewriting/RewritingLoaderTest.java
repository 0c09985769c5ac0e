package dev.testlab.rewriting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.load.RewritingLoader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Rewritten code asks its scope, and has statics of its own, with no engine around it. */
class RewritingLoaderTest {
  private static final Scope SCOPE =
      proxy(
          Scope.class,
          (self, method, arguments) ->
              switch (method.getName()) {
                case "now" -> Instant.ofEpochMilli(42);
                case "draw" -> arguments[1];
                default -> throw new AssertionError(method);
              });

  private static final RewritingLoader.Listener LISTENER =
      proxy(
          RewritingLoader.Listener.class,
          (self, method, arguments) ->
              method.getName().equals("begin") ? (Runnable) () -> {} : null);

  static final class Counter implements Supplier<Integer> {
    static int count;

    @Override
    public Integer get() {
      return ++count;
    }
  }

  static final class Readings implements Supplier<List<Long>> {
    @Override
    public List<Long> get() {
      LongSupplier reference = System::currentTimeMillis;
      return List.of(
          Instant.now().toEpochMilli(),
          reference.getAsLong(),
          ThreadLocalRandom.current().nextLong(7),
          new Random(5).nextLong());
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Supplier<?> build(Program program) throws ReflectiveOperationException {
    return (Supplier<?>) program.build(program.newLoader(LISTENER, null));
  }

  @Test
  void eachLoaderHasFreshStatics() throws ReflectiveOperationException {
    Program program = Program.ofClass(Counter.class);
    Supplier<?> first = build(program);
    assertThat(List.of(first.get(), first.get(), build(program).get())).isEqualTo(List.of(1, 2, 1));
  }

  @Test
  void theScopeAnswersForClocksAndUnseededDrawsOnly() throws ReflectiveOperationException {
    Supplier<?> readings = build(Program.ofClass(Readings.class));
    Scope outer = Scopes.swap(SCOPE);
    try {
      assertThat(readings.get()).isEqualTo(List.of(42L, 42L, 6L, new Random(5).nextLong()));
    } finally {
      Scopes.swap(outer);
    }
  }

  @Test
  void aLambdaIsRebuiltWithCopiesOfWhatItCaptured() throws ReflectiveOperationException {
    List<String> log = new ArrayList<>(List.of("before"));
    Supplier<List<String>> appending =
        () -> {
          log.add("after");
          return log;
        };
    assertThat(build(Program.ofInstance(appending)).get()).isEqualTo(List.of("before", "after"));
    assertThat(log).containsExactly("before");
  }
}
