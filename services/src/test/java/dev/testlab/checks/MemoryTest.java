package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.runner.Verdict;
import dev.testlab.services.App;
import dev.testlab.services.Call;
import dev.testlab.services.Database;
import dev.testlab.services.Services;
import dev.testlab.services.Work;
import java.sql.SQLException;
import java.text.DecimalFormat;
import java.text.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.concurrent.ConcurrentMapCache;

/**
 * Calls share their app's objects and statics, and each access to what one of them changes is a
 * step.
 */
class MemoryTest {
  /** Returns the outcomes that a model's calls can have together. */
  private static Set<String> outcomes(Model model) {
    return Checks.endings(model, on("h2"));
  }

  private static <S> void twice(Setup setup, Supplier<S> factory, Work<S, Object> work) {
    App<S> app = Services.of(setup).app("app", r -> factory.get());
    Checks.collect(
        setup,
        List.of(Checks.outcomeOf(app.call("a", work)), Checks.outcomeOf(app.call("b", work))));
  }

  static final class Counter {
    static final AtomicIntegerFieldUpdater<Counter> UPDATER =
        AtomicIntegerFieldUpdater.newUpdater(Counter.class, "updated");
    static int total;
    final Lock lock = new ReentrantLock();
    final AtomicInteger atomic = new AtomicInteger();
    final long[] slots = new long[1];
    final Map<String, Integer> map = new ConcurrentHashMap<>();
    final List<Box> boxes = new CopyOnWriteArrayList<>();
    final Map<String, Integer> plain = new HashMap<>();
    final List<Integer> guarded = Collections.synchronizedList(new ArrayList<>());
    final Format format = new DecimalFormat();
    int count;
    volatile int updated;
    boolean isBusy;

    static synchronized int addToTotal() {
      return ++total;
    }

    Object add(String how) {
      return switch (how) {
        case "field" -> ++count;
        case "static" -> ++total;
        case "array" -> ++slots[0];
        case "atomic" -> atomic.incrementAndGet();
        case "get and set" -> {
          int next = atomic.get() + 1;
          atomic.set(next);
          yield next;
        }
        case "updater" -> UPDATER.incrementAndGet(this);
        case "get and updater" -> {
          int next = updated + 1;
          UPDATER.set(this, next);
          yield next;
        }
        case "merge" -> map.merge("k", 1, Integer::sum);
        case "compute" -> map.compute("k", (key, old) -> ++count);
        case "compute two keys" ->
            map.compute(Thread.currentThread().getName(), (key, old) -> ++count);
        case "get and put" -> {
          int sum = map.getOrDefault("k", 0) + 1;
          map.put("k", sum);
          yield sum;
        }
        case "monitor" -> {
          synchronized (this) {
            yield ++count;
          }
        }
        default -> {
          lock.lock();
          try {
            yield ++count;
          } finally {
            lock.unlock();
          }
        }
      };
    }
  }

  static final class Box {
    int value;
  }

  @ParameterizedTest
  @CsvSource({
    "field, true",
    "static, true",
    "array, true",
    "get and set, true",
    "get and put, true",
    "atomic, false",
    "merge, false",
    "updater, false",
    "get and updater, true",
    "compute, false",
    "compute two keys, true",
    "monitor, false",
    "lock, false"
  })
  void anUpdateIsLostJustWhereAJvmCanLoseIt(String how, boolean canBeLost) {
    Set<String> outcomes =
        outcomes(setup -> twice(setup, Counter::new, counter -> counter.add(how)));
    assertThat(outcomes)
        .containsExactlyInAnyOrderElementsOf(
            canBeLost ? List.of("[1, 1]", "[1, 2]", "[2, 1]") : List.of("[1, 2]", "[2, 1]"));
  }

  @Test
  void aChangeThatIsUndoneAtOnceIsSeen() {
    assertThat(
            outcomes(
                setup ->
                    twice(
                        setup,
                        Counter::new,
                        counter -> {
                          boolean saw = counter.map.putIfAbsent("k", 1) != null;
                          counter.map.remove("k");
                          return saw;
                        })))
        .contains("[true, false]", "[false, true]", "[false, false]");
  }

  @Test
  void anObjectIsSharedFromTheMomentThatItIsPublished() {
    assertThat(
            outcomes(
                setup -> {
                  App<Counter> app = Services.of(setup).app("app", r -> new Counter());
                  app.run(
                      "writer",
                      counter -> {
                        Box box = new Box();
                        counter.boxes.add(box);
                        box.value = 1;
                      });
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              app.call(
                                  "reader",
                                  counter ->
                                      counter.boxes.isEmpty() ? -1 : counter.boxes.get(0).value))));
                }))
        .containsExactly("[-1]", "[0]", "[1]");
  }

  @Test
  void twoAppsShareNoStatic() {
    assertThat(
            outcomes(
                setup -> {
                  Services services = Services.of(setup);
                  List<View<String>> seen = new ArrayList<>();
                  for (String name : List.of("x", "y")) {
                    seen.add(
                        Checks.outcomeOf(
                            services
                                .app(name, r -> new Counter())
                                .call("in-" + name, counter -> Counter.addToTotal())));
                  }
                  Checks.collect(setup, seen);
                }))
        .containsExactly("[1, 1]");
  }

  @Test
  void aCrashLosesTheMemory() {
    assertThat(
            outcomes(
                setup -> {
                  App<Counter> app = Services.of(setup).app("app", r -> new Counter()).crashes(1);
                  Call<Object> first = app.call("a", counter -> counter.add("static"));
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(first),
                          Checks.outcomeOf(
                              app.call("b", counter -> counter.add("static")).after(first))));
                }))
        .containsExactly("[1, 1]", "[1, 2]", "[1, CRASHED]", "[CRASHED, 1]");
  }

  @Test
  void aPropertyThatReadsWhatAnAppChangesIsAnError() {
    Model model =
        setup -> {
          Call<Object> call =
              Services.of(setup)
                  .app("app", r -> new Counter())
                  .call("a", counter -> counter.add("static"));
          setup.always("none", call.outcome(), outcome -> Counter.total == 0);
        };
    assertThat(Checks.expect(Verdict.ERROR, model, on("h2")).message()).contains("Counter.total");
  }

  @Test
  void locksTakenInOppositeOrdersAreADeadlock() {
    Checks.violated(
        "no_deadlock",
        setup -> {
          App<List<Box>> app = Services.of(setup).app("app", r -> List.of(new Box(), new Box()));
          for (int first : List.of(0, 1)) {
            app.call(
                "from-" + first,
                boxes -> {
                  synchronized (boxes.get(first)) {
                    synchronized (boxes.get(1 - first)) {
                      return first;
                    }
                  }
                });
          }
        },
        on("h2"));
  }

  @Test
  void aLoopThatPollsIsFiniteAndOneThatGivesUpIsFollowedToItsEnd() {
    for (int tries : List.of(Integer.MAX_VALUE, 20)) {
      assertThat(
              outcomes(
                  setup -> {
                    App<Counter> app = Services.of(setup).app("app", r -> new Counter());
                    app.run("setter", counter -> counter.isBusy = true);
                    Checks.collect(
                        setup,
                        List.of(
                            Checks.outcomeOf(
                                app.call(
                                    "poller",
                                    counter -> {
                                      for (int left = tries; left > 0; left--) {
                                        if (counter.isBusy) {
                                          return "saw";
                                        }
                                        Thread.sleep(10);
                                      }
                                      return "gave up";
                                    }))));
                  }))
          .containsExactlyElementsOf(
              tries == 20 ? List.of("[gave up]", "[saw]") : List.of("[saw]"));
    }
  }

  @Test
  void workOnAnotherThreadIsScheduledLikeACall() {
    assertThat(
            outcomes(
                setup -> {
                  App<Counter> app = Services.of(setup).app("app", r -> new Counter());
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              app.call(
                                  "a",
                                  counter -> {
                                    CompletableFuture<Object> other =
                                        CompletableFuture.supplyAsync(() -> counter.add("field"));
                                    return counter.add("field") + " and " + other.join();
                                  }))));
                }))
        .containsExactly("[1 and 1]", "[1 and 2]", "[2 and 1]");
  }

  @Test
  void aPoolOfOneThreadRunsItsTasksInOrder() {
    record Worker(ExecutorService pool, Counter counter) {}
    assertThat(
            outcomes(
                setup -> {
                  App<Worker> app =
                      Services.of(setup)
                          .app(
                              "app",
                              r -> new Worker(Executors.newSingleThreadExecutor(), new Counter()));
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              app.call(
                                  "a",
                                  worker -> {
                                    Future<Object> first =
                                        worker.pool().submit(() -> worker.counter().add("field"));
                                    Future<Object> second =
                                        worker.pool().submit(() -> worker.counter().add("field"));
                                    return second.get() + " after " + first.get();
                                  }))));
                }))
        .containsExactly("[2 after 1]");
  }

  @Test
  void aLibrarysStateThatMattersMakesTheHistoryTheState() {
    Model model =
        setup ->
            twice(
                setup,
                () -> new ConcurrentMapCache("seen"),
                cache -> cache.putIfAbsent("k", "v") == null);
    assertThat(outcomes(model)).containsExactly("[false, true]", "[true, false]");
  }

  @Test
  void aLibrarysCacheCanGetAValueThatIsStaleByThen() {
    record Prices(DataSource source, Cache cache) {

      String readAndStore() throws SQLException {
        String known = cache.get("price", String.class);
        if (known == null) {
          known = Checks.sql(source, "select n from t");
          cache.put("price", known);
        }
        return known;
      }
    }
    assertThat(
            outcomes(
                setup -> {
                  Database db =
                      Services.of(setup)
                          .database("db", "create table t (n int)", "insert into t values (1)");
                  App<Prices> app =
                      Services.of(setup)
                          .app(
                              "app",
                              r -> new Prices(r.dataSource(db), new ConcurrentMapCache("prices")));
                  Call<?> reader = app.call("reader", Prices::readAndStore);
                  Call<?> writer =
                      app.run(
                          "writer",
                          prices -> {
                            Checks.sql(prices.source(), "update t set n = 2");
                            prices.cache().evict("price");
                          });
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              app.call("later", Prices::readAndStore)
                                  .after(reader)
                                  .after(writer))));
                }))
        .containsExactly("[1]", "[2]");
  }

  static final class Host {
    static final UUID ID = UUID.randomUUID();
  }

  @Test
  void anIdInAStaticIsRefusedWhereAnotherProcessWouldHaveAnother() {
    IntFunction<Model> model =
        crashes ->
            setup ->
                Services.of(setup)
                    .app("app", r -> new Host())
                    .crashes(crashes)
                    .call("a", host -> Host.ID);
    Checks.verified(model.apply(0), on("h2"));
    assertThat(Checks.expect(Verdict.ERROR, model.apply(1), on("h2")).message())
        .contains("MemoryTest$Host draws an id, at MemoryTest.java:");
  }

  @Test
  void aWatchedLibraryHasStepsToo() {
    assertThat(
            outcomes(
                setup -> {
                  Services.of(setup).watch("org.springframework.cache");
                  twice(
                      setup,
                      () -> new ConcurrentMapCache("seen"),
                      cache -> {
                        boolean isNew = cache.get("k") == null;
                        cache.put("k", "v");
                        return isNew;
                      });
                }))
        .contains("[true, true]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "guarded", "format"})
  void whatIsNotThreadSafeIsVerifiedOnlyUnderALock(String field) {
    Work<Counter, Object> use =
        counter ->
            switch (field) {
              case "plain" -> counter.plain.merge("k", 1, Integer::sum);
              case "guarded" ->
                  counter.guarded.add(1) && counter.guarded.stream().allMatch(one -> one == 1);
              default -> counter.format.format(1);
            };
    Function<Work<Counter, Object>, Model> model =
        work ->
            setup -> {
              App<Counter> app = Services.of(setup).app("app", r -> new Counter());
              app.call("a", work);
              app.call("b", work);
            };
    assertThat(Checks.expect(Verdict.ERROR, model.apply(use), on("h2")).message())
        .contains("Counter." + field, "not thread-safe");
    Checks.verified(
        model.apply(
            counter -> {
              synchronized (counter.guarded) {
                return use.run(counter);
              }
            }),
        on("h2"));
  }
}
