package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Watch;
import dev.testlab.runner.Options;
import dev.testlab.services.App;
import dev.testlab.services.Database;
import dev.testlab.services.Dependency;
import dev.testlab.services.Services;
import java.math.BigInteger;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Verifies a payment that is claimed before it is charged, beside 500 schedules of the oracle, and
 * counts the schedules that the search has covered. It prints times, and asserts none.
 */
@Tag("long")
class ClaimsBenchmark {
  private static final int ORACLE_SCHEDULES = 500;
  private static final List<String> SCHEMA =
      List.of(
          "create table orders (id varchar(20) primary key, status varchar(20))",
          "insert into orders values ('order-1', 'new')");

  record Claims(int callCount) implements Subject, Model {
    @Override
    public int attempts() {
      return 2;
    }

    @Override
    public Set<Fault> faults() {
      return Set.of(Fault.CRASH, Fault.TIMEOUT);
    }

    @Override
    public List<String> views() {
      return List.of("select id, status from orders");
    }

    @Override
    public Instance start(Callable<Connection> connections, Provider provider) {
      return (call, gate) -> {
        Connection connection = connections.call();
        try {
          String claimed =
              update(connection, "'charging' where status = 'new' and id = 'order-1'", gate);
          if (claimed.equals("1")) {
            gate.step(Gate.Step.PORT, () -> provider.charge(1) > 0);
            update(connection, "'paid' where id = 'order-1'", gate);
          }
          return claimed;
        } finally {
          gate.close(connection);
        }
      };
    }

    private static String update(Connection connection, String how, Gate gate) throws Exception {
      return gate.step(
          Gate.Step.COMMITTING, () -> Checks.sql(connection, "update orders set status = " + how));
    }

    @Override
    public void define(Setup setup) {
      Services services = Services.of(setup);
      Database db = services.database("db", SCHEMA.toArray(String[]::new));
      Dependency<Ledger> ledger =
          services.dependency("ledger", Ledger::new).timeouts(1, IllegalStateException::new);
      App<Instance> app =
          services
              .app(
                  "app",
                  r -> start(r.dataSource(db)::getConnection, r.port(Provider.class, ledger)))
              .crashes(1);
      for (int call = 1; call <= callCount; call++) {
        app.call("pay-" + call, instance -> instance.run(0, new Gate() {})).attempts(attempts());
      }
      setup.always("charged_at_most_once", ledger.state(), seen -> seen.charged.size() <= 1);
    }
  }

  @Test
  void schedulesCovered() {
    Watch watch = new Watch();
    try {
      Semantics semantics =
          Semantics.of(
              () -> Definition.of(Program.ofInstance(new Claims(3)), Map.of(), Map.of(), false),
              watch);
      Map<Long, BigInteger> known = new HashMap<>();
      BigInteger schedules =
          schedulesFrom(semantics.initial(semantics.starts(0)), semantics, known);
      assertThat(known).hasSize((int) Checks.verified(new Claims(3), on("h2")).states());
      System.out.printf("%,d schedules through %,d states%n", schedules, known.size());
    } finally {
      watch.closeAll();
    }
  }

  /** Counts the paths to a state that allows no step, not even a crash. */
  private static BigInteger schedulesFrom(
      int[] state, Semantics semantics, Map<Long, BigInteger> known) {
    long fingerprint = semantics.fingerprint(state, 0);
    if (!known.containsKey(fingerprint)) {
      BigInteger sum = BigInteger.ZERO;
      for (Move move : semantics.moves(state, event -> true)) {
        sum = sum.add(schedulesFrom(semantics.successor(state, move), semantics, known));
      }
      known.put(fingerprint, sum.max(BigInteger.ONE));
    }
    return known.get(fingerprint);
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2", "postgresql"})
  void besideTheOracle(String engine) throws Exception {
    Claims claims = new Claims(3);
    Options options = on(engine);
    for (int round = 1; round <= 3; round++) {
      long start = System.nanoTime();
      long states = Checks.verified(claims, options).states();
      long middle = System.nanoTime();
      Oracle oracle =
          new Oracle(
              claims,
              () -> engine.equals("h2") ? new Backends.H2(SCHEMA) : new Backends.Postgres(SCHEMA),
              ORACLE_SCHEDULES);
      assertThat(oracle.schedules).isEqualTo(ORACLE_SCHEDULES);
      System.out.printf(
          "%s, round %d: %d states verified in %.2f s; the oracle's %d schedules in %.2f s%n",
          engine,
          round,
          states,
          (middle - start) / 1e9,
          oracle.schedules,
          (System.nanoTime() - middle) / 1e9);
    }
  }
}
