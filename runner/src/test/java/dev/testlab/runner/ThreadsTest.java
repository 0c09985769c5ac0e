package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"FutureReturnValueIgnored", "JdkObsolete"}) // As users' code has them.
class ThreadsTest extends ExplorerTestBase {
  static Stream<Executor> otherThreads() {
    return Stream.of(
        task -> new Thread(task).start(),
        CompletableFuture::runAsync,
        task -> ForkJoinPool.commonPool().execute(task),
        task -> Executors.newFixedThreadPool(2).submit(task),
        task -> Executors.newSingleThreadScheduledExecutor().schedule(task, 1, TimeUnit.HOURS),
        task ->
            new CompletableFuture<>()
                .orTimeout(1, TimeUnit.HOURS)
                .whenComplete((value, thrown) -> task.run()),
        task ->
            new Timer(true)
                .schedule(
                    new TimerTask() {
                      @Override
                      public void run() {
                        task.run();
                      }
                    },
                    1_000));
  }

  /** Returns each list of deeds that a node ends with. Its timer adds "timer". */
  private Set<String> endings(BiConsumer<Environment<Object>, List<Object>> start) {
    Probe seen = new Probe();
    assertVerified(
        setup ->
            setup.atEnd(
                "noted",
                setup
                    .opaque(A, environment -> new Doer(environment, start))
                    .map(doer -> List.copyOf(doer.deeds)),
                seen::note));
    // A view is also read on the way to an end.
    int longest =
        seen.all().stream().mapToInt(deeds -> deeds.split("\\w+", -1).length).max().orElseThrow();
    return seen.all().stream()
        .filter(deeds -> deeds.split("\\w+", -1).length == longest)
        .collect(Collectors.toSet());
  }

  static final class Doer implements Node<Object> {
    final List<Object> deeds = new ArrayList<>();

    Doer(Environment<Object> environment, BiConsumer<Environment<Object>, List<Object>> start) {
      start.accept(environment, deeds);
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      deeds.add(message);
    }
  }

  @ParameterizedTest
  @MethodSource("otherThreads")
  void aTaskIsAnEventInAnOpaqueNodeAndRefusedElsewhere(Executor threads) {
    assertThat(
            endings(
                (environment, deeds) -> {
                  threads.execute(() -> deeds.add("task"));
                  environment.setTimer("timer");
                }))
        .containsExactlyInAnyOrder("[task, timer]", "[timer, task]");
    assertError(
        alone(arms("go"), (self, message, context) -> threads.execute(() -> {}), node -> true),
        "hands work to another thread",
        "ThreadsTest.java",
        "setup.opaque");
  }

  private Set<String> endingsOfTwoTasks(Function<Environment<Object>, Executor> pool) {
    return endings(
        (environment, deeds) -> {
          Executor executor = pool.apply(environment);
          List.of(1, 2).forEach(task -> executor.execute(() -> deeds.add(task)));
        });
  }

  @Test
  void onlyAPoolWithSeveralThreadsReordersItsTasks() {
    assertThat(endingsOfTwoTasks(Environment::executor)).containsExactly("[1, 2]");
    assertThat(endingsOfTwoTasks(unused -> Executors.newSingleThreadExecutor()))
        .containsExactly("[1, 2]");
    assertThat(endingsOfTwoTasks(unused -> Executors.newCachedThreadPool()))
        .containsExactlyInAnyOrder("[1, 2]", "[2, 1]");
  }

  @Test
  void aWaitWithALimitMayTimeOut() {
    assertThat(
            endings(
                (environment, deeds) -> {
                  try {
                    deeds.add(CompletableFuture.supplyAsync(() -> "answer").get(1, TimeUnit.HOURS));
                  } catch (InterruptedException | ExecutionException | TimeoutException e) {
                    deeds.add(e.getClass().getSimpleName());
                  }
                }))
        .containsExactlyInAnyOrder("[answer]", "[TimeoutException]");
  }

  @Test
  void aParallelStreamMustChangeNothingShared() {
    assertVerified(
        alone(
            arms("go"),
            (self, message, context) -> self.count = IntStream.range(0, 5).parallel().sum(),
            node -> node.count % 10 == 0));
    assertError(
        alone(
            arms("go"),
            (self, message, context) -> List.of(1, 2).parallelStream().forEach(self.log::add),
            node -> true),
        "parallel stream");
  }
}
