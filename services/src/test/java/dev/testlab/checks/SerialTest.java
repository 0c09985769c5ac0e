package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static dev.testlab.checks.Checks.sql;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.services.App;
import dev.testlab.services.Database;
import dev.testlab.services.Services;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code asIfSerial} takes for a race, and what for none. */
class SerialTest extends EngineTestBase {
  @Test
  void asIfSerialFindsALostUpdateAndLetsAnAbortPass() {
    IntFunction<Model> model =
        isolation ->
            setup -> {
              Database db =
                  Services.of(setup)
                      .database(
                          "db",
                          TABLE,
                          ROWS,
                          "create table log (id serial primary key, who varchar(9), made timestamp"
                              + " default now())");
              App<DataSource> app = appOn(setup, db);
              for (String name : List.of("a", "b")) {
                app.run(
                    name,
                    source -> {
                      try (Connection connection = source.getConnection()) {
                        connection.setTransactionIsolation(isolation);
                        connection.setAutoCommit(false);
                        sql(connection, "insert into log (who) values ('" + name + "')");
                        sql(
                            connection,
                            "update t set v = 1 + "
                                + sql(connection, "select v from t where k = 1")
                                + " where k = 1");
                        connection.commit();
                      }
                    });
              }
              Services.of(setup).asIfSerial("serial");
            };
    Checks.violated("serial", model.apply(TRANSACTION_READ_COMMITTED), on(engine));
    Checks.verified(model.apply(TRANSACTION_REPEATABLE_READ), on(engine));
  }

  private static void addOne(DataSource source) {
    Checks.unchecked(
        source,
        "update t set v = 1 + "
            + Checks.unchecked(source, "select v from t where k = 1")
            + " where k = 1");
  }

  @Test
  void tasksThatCallsLeaveToAPoolMustNotRace() {
    record Worker(DataSource source, ExecutorService pool) {}
    IntFunction<Model> model =
        threads ->
            setup -> {
              Database db = table(setup);
              App<Worker> app =
                  Services.of(setup)
                      .app(
                          "app",
                          r -> new Worker(r.dataSource(db), Executors.newFixedThreadPool(threads)));
              for (String name : List.of("a", "b")) {
                app.run(name, worker -> worker.pool().execute(() -> addOne(worker.source())));
              }
              Services.of(setup).asIfSerial("serial");
            };
    assertThat(Checks.violated("serial", model.apply(2), on(engine)).toString())
        .contains("what serial runs end with = table t [[1, 2], [2, 0]]");
    Checks.verified(model.apply(1), on(engine));
  }

  @Test
  void twoJobsOfAnAppMustNotRace() {
    Checks.violated(
        "serial",
        setup -> {
          Database db = table(setup);
          Services.of(setup)
              .app(
                  "app",
                  r -> {
                    ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
                    for (int job = 0; job < 2; job++) {
                      var unused =
                          pool.scheduleWithFixedDelay(
                              () -> addOne(r.dataSource(db)), 1, 1, TimeUnit.SECONDS);
                    }
                    return pool;
                  })
              .ticks(1);
          Services.of(setup).asIfSerial("serial");
        },
        on(engine));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "timestamp | now() + interval '10' day | timestamp '#' + interval '30' day",
        "bigint | 960000000000 | # + 100"
      })
  void aLostUpdateOfWhatLooksLikeAGeneratedTimeCounts(String type, String first, String next) {
    Checks.violated(
        "serial",
        setup -> {
          Database db =
              Services.of(setup)
                  .database(
                      "db",
                      "create table t (v " + type + ")",
                      "insert into t values (" + first + ")");
          App<DataSource> app = appOn(setup, db);
          for (String name : List.of("a", "b")) {
            app.call(
                name,
                source ->
                    sql(
                        source,
                        "update t set v = " + next.replace("#", sql(source, "select v from t"))));
          }
          Services.of(setup).asIfSerial("serial");
        },
        on(engine));
  }
}
