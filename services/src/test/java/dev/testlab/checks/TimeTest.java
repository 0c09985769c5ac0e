package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static dev.testlab.checks.Checks.sql;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.services.App;
import dev.testlab.services.Database;
import dev.testlab.services.Services;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock, and generated ids. */
class TimeTest extends EngineTestBase {
  @Test
  void generatedTimesIncreaseAndGeneratedIdsDiffer() {
    Checks.verified(
        setup -> {
          Database db =
              Services.of(setup)
                  .database(
                      "db",
                      "create table e (id uuid default gen_random_uuid() primary key, n serial,"
                          + " made timestamp default now(), sent timestamp, token varchar(40))");
          App<DataSource> app = appOn(setup, db);
          for (String name : List.of("a", "b")) {
            app.call(
                name,
                source ->
                    sql(
                        source,
                        "insert into e (sent, token) values ('"
                            + Timestamp.from(Instant.now())
                            + "', '"
                            + UUID.randomUUID()
                            + "')"));
          }
          setup.atEnd(
              "both",
              db.number("select count(distinct token) + count(distinct sent) from e"),
              n -> n == 4);
          setup.always(
              "in_order",
              db.number("select count(*) from e x, e y where x.n < y.n and x.made >= y.made"),
              n -> n == 0);
        },
        on(engine));
  }

  @Test
  void aReadingOfTheClockThatChangesNothingCostsNoStates() {
    IntFunction<Model> model =
        reads ->
            setup -> {
              App<DataSource> app = appOn(setup, table(setup));
              for (String name : List.of("a", "b")) {
                app.call(
                    name,
                    source -> {
                      long began = reads > 0 ? System.nanoTime() : 0;
                      String changed = sql(source, "update t set v = v + 1");
                      return reads > 0 && System.nanoTime() < began ? "" : changed;
                    });
              }
            };
    assertThat(Checks.verified(model.apply(1), on(engine)).states())
        .isEqualTo(Checks.verified(model.apply(0), on(engine)).states());
  }

  @ParameterizedTest
  @ValueSource(strings = {"now()", "the app's"})
  void aPauseEndsALease(String clock) {
    IntFunction<Model> model =
        pauses ->
            setup -> {
              if (pauses >= 0) {
                setup.time().pauses(pauses, Duration.ofMinutes(5));
              }
              Database db =
                  Services.of(setup)
                      .database(
                          "db",
                          "create table lease (ends timestamp, takers int)",
                          "insert into lease values ('1990-01-01', 0)");
              App<DataSource> app = appOn(setup, db);
              for (String name : List.of("a", "b")) {
                app.call(
                    name,
                    source -> {
                      String now =
                          clock.equals("now()")
                              ? clock
                              : "timestamp '" + Timestamp.from(Instant.now()) + "'";
                      return sql(
                          source,
                          "update lease set ends = "
                              + now
                              + " + interval '1' minute, takers = takers + 1 where ends < "
                              + now);
                    });
              }
              setup.always("one_taker", db.number("select takers from lease"), n -> n <= 1);
            };
    assertThat(Checks.verified(model.apply(-1), on(engine)).toString())
        .contains("setup.time() adds pauses");
    Checks.verified(model.apply(0), on(engine));
    Checks.violated("one_taker", model.apply(1), on(engine));
  }

  @Test
  void aRetryDrawsAnotherId() {
    Checks.violated(
        "once",
        setup -> {
          Database db =
              Services.of(setup)
                  .database("db", "create table p (id varchar(40) primary key)")
                  .disconnects(1);
          appOn(setup, db)
              .call(
                  "pay",
                  source -> sql(source, "insert into p values ('" + UUID.randomUUID() + "')"))
              .attempts(2);
          setup.always("once", db.number("select count(*) from p"), n -> n <= 1);
        },
        on(engine));
  }

  @Test
  void aPeriodicTaskGetsToFinishWhatACallLeaves() {
    Function<String, Model> model =
        relay ->
            setup -> {
              Database db = table(setup);
              App<DataSource> app =
                  Services.of(setup)
                      .app(
                          "app",
                          r -> {
                            var unused =
                                Executors.newScheduledThreadPool(1)
                                    .scheduleWithFixedDelay(
                                        () -> Checks.unchecked(r.dataSource(db), relay),
                                        1,
                                        1,
                                        TimeUnit.SECONDS);
                            return r.dataSource(db);
                          });
              app.call("order", source -> sql(source, "update t set v = 1"));
              setup.atEnd("relayed", db.number("select count(*) from t where v = 2"), n -> n == 2);
            };
    assertThat(
            Checks.verified(model.apply("update t set v = 2 where v = 1"), on(engine)).toString())
        .contains("the periodic tasks of app are limited to ticks(2)");
    Checks.violated("relayed", model.apply("update t set v = 2 where v = 1 and k = 1"), on(engine));
  }
}
