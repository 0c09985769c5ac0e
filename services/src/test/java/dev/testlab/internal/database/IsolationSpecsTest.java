package dev.testlab.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.testlab.internal.database.DatabaseState.Operation;
import dev.testlab.internal.database.DatabaseState.Result;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Samples;
import dev.testlab.internal.jvm.Variant;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Drives every order of five of PostgreSQL's own isolation specs through the database layer. */
@Tag("ci")
class IsolationSpecsTest {
  private record Spec(
      String name, int orders, int failing, String schema, List<List<String>> sessions) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Spec> specs() {
    return Stream.of(
        new Spec(
            "simple-write-skew",
            6,
            4,
            "create table fruit (i int primary key, t text); insert into fruit values (5, 'apple'),"
                + " (7, 'pear'), (11, 'banana')",
            List.of(
                List.of("update fruit set t = 'apple' where t = 'pear'"),
                List.of("update fruit set t = 'pear' where t = 'apple'"))),
        new Spec(
            "receipt-report",
            210,
            6,
            "create table today (k text primary key, day int); insert into today values ('receipt',"
                + " 22); create table receipt (n int primary key, day int); insert into receipt"
                + " values (1, 22), (2, 22)",
            List.of(
                List.of(
                    "insert into receipt values (3, (select day from today where k = 'receipt'))"),
                List.of("update today set day = 23 where k = 'receipt'"),
                List.of(
                    "select * from today where k = 'receipt' -- read only",
                    "select * from receipt where day = 22 -- read only"))),
        new Spec(
            "two-ids",
            90,
            16,
            "create table x (id int); create table y (id int); insert into x values (1); insert"
                + " into y values (1)",
            List.of(
                List.of("update x set id = id + 1"),
                List.of("update y set id = (select id + 1 from x)"),
                List.of("select id from y"))),
        new Spec(
            "referential-integrity",
            35,
            33,
            "create table parent (i int primary key); create table child (i int); insert into"
                + " parent values (1)",
            List.of(
                List.of("select i from parent where i = 1", "insert into child values (1)"),
                List.of(
                    "select i from parent where i = 1",
                    "select i from child where i = 1",
                    "delete from parent where i = 1"))),
        new Spec(
            "total-cash",
            20,
            18,
            "create table account (id text primary key, cash int); insert into account values"
                + " ('checking', 600), ('savings', 600)",
            List.of(
                List.of(
                    "update account set cash = cash - 200 where id = 'checking'",
                    "select sum(cash) from account"),
                List.of(
                    "update account set cash = cash - 200 where id = 'savings'",
                    "select sum(cash) from account"))));
  }

  @ParameterizedTest
  @MethodSource("specs")
  void asManyOrdersFailAsInPostgresOwnTests(Spec spec) throws Exception {
    assumeTrue(Servers.hasPostgres(), "PostgreSQL is not installed");
    try (RealDatabase database =
        RealDatabase.create(
            "postgresql",
            "",
            List.of(),
            new Jvm(null, Variant.PLAIN, Samples.ORIGIN, false, null))) {
      assertThat(database.setUp(this, statement(spec.schema(), SqlRequest.Mode.DEFAULT)).summary())
          .doesNotContain("fails");
      int[] slots = new int[spec.sessions().size()];
      Arrays.fill(slots, DatabaseState.NO_SLOT);
      List<Boolean> failures = new ArrayList<>();
      addOrders(spec, database, database.first(), new int[slots.length], slots, false, failures);
      assertThat(failures)
          .hasSize(spec.orders())
          .filteredOn(Boolean::booleanValue)
          .hasSize(spec.failing());
    }
  }

  private static SqlRequest statement(String sql, SqlRequest.Mode mode)
      throws NoSuchMethodException {
    return new SqlRequest(
        SqlRequest.Kind.STATEMENT,
        mode,
        List.of(
            new Invocation(Connection.class.getMethod("createStatement"), List.of()),
            new Invocation(Statement.class.getMethod("execute", String.class), List.of(sql))),
        false);
  }

  private static void addOrders(
      Spec spec,
      RealDatabase database,
      DatabaseState state,
      int[] taken,
      int[] slots,
      boolean hasFailed,
      List<Boolean> failures)
      throws Exception {
    boolean isOver = true;
    for (int session = 0; session < slots.length; session++) {
      List<String> statements = spec.sessions().get(session);
      if (taken[session] <= statements.size()) {
        isOver = false;
        SqlRequest.Mode mode =
            new SqlRequest.Mode(
                false,
                Connection.TRANSACTION_SERIALIZABLE,
                statements.get(0).endsWith("read only"));
        SqlRequest request =
            taken[session] < statements.size()
                ? statement(statements.get(taken[session]), mode)
                : new SqlRequest(SqlRequest.Kind.COMMIT, mode, List.of(), false);
        Result result =
            database.results(state, new Operation(slots[session], request, 0, 0), () -> {}).get(0);
        SQLException error = result.replies().get(result.slot()).error();
        int[] further = taken.clone();
        int[] open = slots.clone();
        further[session]++;
        open[session] = result.slot();
        addOrders(
            spec,
            database,
            result.next(),
            further,
            open,
            hasFailed || (error != null && error.getSQLState().equals("40001")),
            failures);
      }
    }
    failures.addAll(isOver ? List.of(hasFailed) : List.of());
  }
}
