package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static dev.testlab.checks.Checks.sql;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.View;
import dev.testlab.runner.Result;
import dev.testlab.runner.Verdict;
import dev.testlab.services.App;
import dev.testlab.services.Call;
import dev.testlab.services.Database;
import dev.testlab.services.Dependency;
import dev.testlab.services.Services;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What statements, locks and the built-in properties do. */
class DatabaseTest extends EngineTestBase {
  /** Each call is one transaction. */
  private Set<String> endings(List<String> schema, List<List<String>> calls) {
    return Checks.endings(
        setup -> {
          App<DataSource> app =
              appOn(setup, Services.of(setup).database("db", schema.toArray(String[]::new)));
          List<View<String>> outcomes = new ArrayList<>();
          for (List<String> statements : calls) {
            outcomes.add(
                Checks.outcomeOf(
                    app.call(
                        "call-" + outcomes.size(),
                        source ->
                            Checks.transaction(source, TRANSACTION_READ_COMMITTED, statements))));
          }
          Checks.collect(setup, outcomes);
        },
        on(engine));
  }

  @Test
  void anInsertWaitsForAnotherOfTheSameUniqueKey() {
    List<String> insert = List.of("insert into u values ('a')");
    assertThat(endings(List.of("create table u (k varchar(9) unique)"), List.of(insert, insert)))
        .containsExactly("[23505, [1]]", "[[1], 23505]");
  }

  @Test
  void aRunCanBeGivenUpWhileAnInsertWaitsForAPrimaryKey() {
    String insert = "insert into t values (3, 0)";
    assertThat(
            endings(
                List.of(TABLE),
                List.of(
                    List.of("insert into t values (4, 0)", insert),
                    List.of(insert, "insert into t values (5, 0)"))))
        .containsExactly("[23505, [1, 1]]", "[[1, 1], 23505]");
  }

  @Test
  void twoWaitersThatOneRollbackWakesGoOnInEachOrder() {
    Model model =
        setup -> {
          App<DataSource> app =
              appOn(
                  setup, Services.of(setup).database("db", "create table u (k varchar(9) unique)"));
          app.call(
              "first",
              source ->
                  Checks.transaction(
                      source,
                      TRANSACTION_READ_COMMITTED,
                      List.of("insert into u values ('a')", "rollback")));
          app.call("a", source -> sql(source, "insert into u values ('a')"));
          app.call("b", source -> sql(source, "insert into u values ('a')"));
        };
    Checks.verified(model, on(engine));
  }

  @Test
  void eachSideOfADeadlockCanBeItsVictim() {
    List<String> updates =
        List.of("update t set v = 1 where k = 1", "update t set v = 1 where k = 2");
    String state = engine.equals("h2") ? "40001" : "40P01";
    assertThat(
            endings(
                List.of(TABLE, ROWS), List.of(updates, List.of(updates.get(1), updates.get(0)))))
        .containsExactlyInAnyOrder(
            "[[1, 1], [1, 1]]", "[" + state + ", [1, 1]]", "[[1, 1], " + state + "]");
  }

  @Test
  void aSequenceSurvivesARollback() {
    assertThat(
            endings(
                List.of("create sequence s"),
                List.of(
                    List.of("select nextval('s')", "rollback"), List.of("select nextval('s')"))))
        .containsExactly("[[1], [2]]", "[[2], [1]]");
  }

  @Test
  void equalRowsInAnotherOrderAreAnotherState() {
    assertThat(
            Checks.endings(
                setup -> {
                  App<DataSource> app =
                      appOn(
                          setup,
                          Services.of(setup).database("db", "create table u (k varchar(9))"));
                  Call<String> a =
                      app.call("a", source -> sql(source, "insert into u values ('a')"));
                  Call<String> b =
                      app.call("b", source -> sql(source, "insert into u values ('b')"));
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              app.call("scan", source -> sql(source, "select k from u"))
                                  .after(a)
                                  .after(b))));
                },
                on(engine)))
        .containsExactly("[a b]", "[b a]");
  }

  @Test
  void aCallCanPollWhileAnotherHoldsATransactionOpen() {
    Result result =
        Checks.verified(
            setup -> {
              App<DataSource> app = appOn(setup, table(setup));
              app.call(
                  "writer",
                  source ->
                      Checks.transaction(
                          source,
                          TRANSACTION_READ_COMMITTED,
                          List.of(
                              "update t set v = 1 where k = 1", "update t set v = 1 where k = 2")));
              app.run(
                  "poller",
                  source -> {
                    while (sql(source, "update t set v = 2 where k = 2 and v = 1").equals("0")) {
                      Thread.sleep(50);
                    }
                  });
            },
            on(engine));
    assertThat(result.toString()).contains("is taken never to give up");
  }

  @Test
  void aQueryTimeoutCanEndAWait() {
    assertThat(
            Checks.endings(
                setup -> {
                  App<DataSource> app = appOn(setup, table(setup));
                  app.call(
                      "holder",
                      source ->
                          Checks.transaction(
                              source, TRANSACTION_READ_COMMITTED, List.of("update t set v = 1")));
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              app.call(
                                  "waiter",
                                  source -> {
                                    try (Connection connection = source.getConnection();
                                        Statement statement = connection.createStatement()) {
                                      statement.setQueryTimeout(1);
                                      return statement.executeUpdate("update t set v = 2");
                                    }
                                  }))));
                },
                on(engine)))
        .containsExactlyInAnyOrder("[2]", engine.equals("h2") ? "[HYT00]" : "[57014]");
  }

  @Test
  void theStatementsOfAFactoryAreStepsAfterACrash() {
    assertThat(
            Checks.endings(
                setup -> {
                  Services services = Services.of(setup);
                  Database db = table(setup);
                  services
                      .app(
                          "app",
                          r -> {
                            try {
                              return sql(r.dataSource(db), "update t set v = v + 1 where k = 1");
                            } catch (SQLException e) {
                              throw new IllegalStateException(e);
                            }
                          })
                      .crashes(1)
                      .call("idle", app -> app);
                  Checks.collect(
                      setup,
                      List.of(
                          Checks.outcomeOf(
                              services
                                  .app("other", r -> r.dataSource(db))
                                  .call(
                                      "read",
                                      source -> sql(source, "select v from t where k = 1")))));
                },
                on(engine)))
        .containsExactly("[1]", "[2]");
  }

  @Test
  void aCrashCanTakeTheAnswerOfACallThatAnotherHasBuiltOn() {
    Model model =
        setup -> {
          Database db = table(setup);
          App<DataSource> app = appOn(setup, db).crashes(1);
          Call<String> writer =
              app.call("writer", source -> sql(source, "update t set v = 1 where k = 1"));
          Call<String> copier =
              app.call(
                  "copier",
                  source ->
                      sql(
                          source,
                          "update t set v = "
                              + sql(source, "select v from t where k = 1")
                              + " where k = 2"));
          Checks.collect(
              setup,
              List.of(
                  Checks.outcomeOf(writer),
                  Checks.outcomeOf(copier),
                  db.number("select v from t where k = 2")));
        };
    assertThat(Checks.endings(model, on(engine))).contains("[CRASHED, CRASHED, 1]");
  }

  @Test
  void aCallThatNeverReturnsIsVacuous() {
    assertThat(
            Checks.violated(
                    "typo_returns",
                    setup ->
                        appOn(setup, table(setup))
                            .call("typo", source -> sql(source, "select v from nowhere")),
                    on(engine))
                .toString())
        .contains("nowhere", "mayAlwaysFail");
  }

  @Test
  void anAssertionErrorIsAViolation() {
    Checks.violated(
        "no_exception_in_handler",
        setup ->
            appOn(setup, table(setup))
                .run(
                    "call",
                    source -> {
                      if (sql(source, "select v from t where k = 1").equals("0")) {
                        throw new AssertionError("zero");
                      }
                    }),
        on(engine));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select random()|random()",
        "create table more (k int)|changed the schema",
        "select 1; select 2|several statements",
        "set idle_in_transaction_session_timeout = 5|cannot control"
      })
  void whatCannotBeControlledIsRefused(String statement, String words) {
    assertThat(
            Checks.expect(
                    Verdict.ERROR,
                    setup ->
                        appOn(setup, table(setup)).call("call", source -> sql(source, statement)),
                    on(engine))
                .message())
        .contains(words);
  }

  @Test
  void aClientThatWasLeftUnfakedIsRefusedWithItsLine() {
    Model model =
        setup ->
            appOn(setup, table(setup))
                .run(
                    "call",
                    source -> {
                      try {
                        new Socket(InetAddress.getLoopbackAddress(), 0).close();
                      } catch (Throwable hidden) {
                        sql(source, "select 1");
                      }
                    });
    assertThat(Checks.expect(Verdict.ERROR, model, on(engine)).message())
        .contains("opens a socket", "DatabaseTest.java:");
  }

  @Test
  void redactedValuesReachNoTrace(@TempDir Path out) throws IOException {
    Result result =
        Checks.violated(
            "none",
            setup -> {
              Services services = Services.of(setup);
              Database db =
                  services
                      .database(
                          "db",
                          "create table card (id int, number varchar(30))",
                          "insert into card values (1, '4111-stored')")
                      .redact("card.number");
              Dependency<StringBuilder> wire =
                  services.dependency("wire", StringBuilder::new).redact("append.1");
              services
                  .app("app", r -> List.of(r.dataSource(db), r.port(Appendable.class, wire)))
                  .call(
                      "call",
                      both -> {
                        DataSource source = (DataSource) both.get(0);
                        ((Appendable) both.get(1)).append("4111-sent");
                        sql(source, "insert into card values (2, '4111-inserted')");
                        return sql(
                            source,
                            "delete from card where number = '"
                                + sql(source, "select number from card where id = 1")
                                + "'");
                      });
              setup.always("none", db.number("select min(id) from card"), id -> id == 1);
            },
            on(engine).out(out));
    assertThat(result + Files.readString(result.failures().get(0).trace().orElseThrow()))
        .contains("(redacted)")
        .doesNotContain("4111-");
  }

  @Test
  void anotherCallGetsBetweenTheStatementsOfABatch() {
    Set<String> endings =
        Checks.endings(
            setup -> {
              App<DataSource> app = appOn(setup, table(setup));
              List<View<String>> outcomes = new ArrayList<>();
              for (int first : List.of(1, 2)) {
                outcomes.add(
                    Checks.outcomeOf(
                        app.call(
                            "from-" + first,
                            source -> {
                              try (Connection connection = source.getConnection();
                                  PreparedStatement update =
                                      connection.prepareStatement(
                                          "update t set v = 1 where k = ?", new String[] {"k"})) {
                                connection.setAutoCommit(false);
                                for (int key : List.of(first, 3 - first)) {
                                  update.setInt(1, key);
                                  update.addBatch();
                                }
                                String seen = Arrays.toString(update.executeBatch());
                                for (ResultSet keys = update.getGeneratedKeys(); keys.next(); ) {
                                  seen += keys.getInt(1);
                                }
                                connection.commit();
                                return seen;
                              }
                            })));
              }
              Checks.collect(setup, outcomes);
            },
            on(engine));
    assertThat(endings)
        .contains(
            "[[1, 1]12, [1, 1]21]",
            engine.equals("h2") ? "[40001, [1, 1]21]" : "[40P01, [1, 1]21]");
  }

  @Test
  @SuppressWarnings("UnnecessaryMethodReference") // Then no line of this class runs on the thread.
  void aPortCanBeHandedToAnExecutorByReference() {
    Checks.verified(
        setup -> {
          Services services = Services.of(setup);
          Dependency<Runnable> bell = services.dependency("bell", () -> () -> {});
          services
              .app("app", r -> r.port(Runnable.class, bell))
              .call("call", port -> CompletableFuture.runAsync(port::run).join());
        },
        on(engine));
  }

  @Test
  void aStatementWaitsForATransactionThatHasHadAnError() {
    Checks.verified(
        setup -> {
          App<DataSource> app = appOn(setup, table(setup));
          app.call(
                  "failing",
                  source ->
                      Checks.transaction(
                          source,
                          TRANSACTION_READ_COMMITTED,
                          List.of(
                              "insert into t values (3, 0)",
                              "insert into t values (4, 0), (3, 0)")))
              .mayAlwaysFail();
          app.call("waiting", source -> sql(source, "insert into t values (3, 1)"));
        },
        on(engine));
  }

  static final class Room implements IntConsumer {
    int inside;

    @Override
    public void accept(int more) {
      inside += more;
    }
  }

  @Test
  void aDisconnectFreesALockWhileItsHolderGoesOn() {
    record Visitor(DataSource source, IntConsumer room) {
      void visit() throws SQLException {
        try (Connection connection = source.getConnection()) {
          connection.setAutoCommit(false);
          sql(connection, "select v from t where k = 1 for update");
          room.accept(1);
          room.accept(-1);
          connection.commit();
        }
      }
    }
    IntFunction<Model> model =
        disconnects ->
            setup -> {
              Database db = table(setup).disconnects(disconnects);
              Dependency<Room> room = Services.of(setup).dependency("room", Room::new);
              App<Visitor> app =
                  Services.of(setup)
                      .app(
                          "app",
                          r -> new Visitor(r.dataSource(db), r.port(IntConsumer.class, room)));
              app.run("a", Visitor::visit);
              app.run("b", Visitor::visit);
              setup.always("alone", room.state(), seen -> seen.inside <= 1);
            };
    Checks.verified(model.apply(0), on(engine));
    assertThat(Checks.violated("alone", model.apply(1), on(engine)).toString())
        .contains("its connection is cut");
  }
}
