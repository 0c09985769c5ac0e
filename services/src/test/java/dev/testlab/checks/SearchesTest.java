package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static dev.testlab.checks.Checks.sql;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.internal.database.Servers;
import dev.testlab.runner.Options;
import dev.testlab.runner.ReplayResult;
import dev.testlab.runner.Result;
import dev.testlab.runner.Testlab;
import dev.testlab.runner.Verdict;
import dev.testlab.services.App;
import dev.testlab.services.Call;
import dev.testlab.services.Database;
import dev.testlab.services.Dependency;
import dev.testlab.services.Services;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** All that works for nodes works for services. */
@Tag("ci")
class SearchesTest {
  /** Charges once for each call that finds the order new, or else for the one that claims it. */
  public static final class Shop implements Model {
    @Override
    public void define(Setup setup) {
      boolean claims = setup.param("claims", false);
      Services services = Services.of(setup);
      Database db =
          services.database(
              "db",
              "create table orders (status varchar(9))",
              "insert into orders values ('new')",
              "create table charges (n int)");
      App<DataSource> app =
          services.app("shop", r -> r.dataSource(db)).crashes(setup.param("crashes", 0));
      for (int call = 1; call <= setup.param("calls", 2); call++) {
        app.run(
            "pay-" + call,
            source -> {
              if (claims
                  ? sql(source, "update orders set status = 'paid' where status = 'new'")
                      .equals("1")
                  : sql(source, "select status from orders").equals("new")) {
                sql(source, "insert into charges values (1)");
                sql(source, "update orders set status = 'paid'");
              }
            });
      }
      setup.always("once", db.number("select count(*) from charges"), n -> n <= 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"exhaustive", "stateless", "random", "pct"})
  void eachStrategyFindsTheShortestRun(String strategy) {
    Result result = Checks.violated("once", new Shop(), on("h2").strategy(strategy));
    assertThat(result.failures().get(0).schedule())
        .extracting(step -> step.node())
        .containsOnly("pay-1", "pay-2")
        .hasSize(4);
    assertThat(result.toString())
        .contains("why: passes if pay-", "at Checks.java:", "table charges [] → [[1]]", "H2 2.");
  }

  @Test
  void aTraceIsFixedOnlyOnceTheBugIs() {
    Path trace =
        Checks.violated("once", new Shop(), on("h2")).failures().get(0).trace().orElseThrow();
    assertThat(Testlab.replay(trace, new Shop(), on("h2").param("claims", true)).status())
        .isEqualTo(ReplayResult.Status.FIXED);
    assertThat(Testlab.replay(trace, new Shop(), on("h2").param("calls", 3)).status())
        .isEqualTo(ReplayResult.Status.REPRODUCED);
  }

  @Test
  void aCheckpointCarriesASearchOn(@TempDir Path folder) {
    Options options = on("h2").param("claims", true).param("crashes", 1).param("calls", 3);
    long states = Checks.verified(new Shop(), options).states();
    Checks.expect(Verdict.INCOMPLETE, new Shop(), options.checkpoint(folder).maxStates(states / 2));
    Result resumed = Checks.verified(new Shop(), options.checkpoint(folder));
    assertThat(resumed.states()).isEqualTo(states);
    assertThat(resumed.toString()).contains("resumed");
  }

  /**
   * A search that resumes takes its earliest steps again, and those that lead to its frontier. The
   * race needs timeouts and lies between the two.
   */
  @Test
  void aSearchThatResumesKnowsOfARaceBeforeItsCheckpoint(@TempDir Path folder) {
    record Racer(Runnable port, List<Integer> failures) {
      void run() {
        try {
          port.run();
        } catch (IllegalStateException e) {
          failures.add(1);
        }
      }
    }
    Model model =
        setup -> {
          Services services = Services.of(setup);
          Dependency<Runnable> port =
              services
                  .<Runnable>dependency("port", Idle::new)
                  .timeouts(2, IllegalStateException::new);
          App<Racer> app =
              services.app("app", r -> new Racer(r.port(Runnable.class, port), new ArrayList<>()));
          Call<Void> one = app.run("a", Racer::run);
          Call<Void> other = app.run("b", Racer::run);
          for (String name : List.of("x", "y", "z")) {
            Call<Void> earlier = app.run(name, racer -> sleep(9));
            one.after(earlier);
            other.after(earlier);
          }
          app.run("last", racer -> sleep(racer.failures().isEmpty() ? 150 : 0))
              .after(one)
              .after(other);
        };
    Options options = on("h2").checkpoint(folder);
    Checks.expect(Verdict.INCOMPLETE, model, options.maxStates(1_100));
    assertThat(Checks.expect(Verdict.ERROR, model, options).message()).contains("not thread-safe");
  }

  private static void sleep(int times) throws InterruptedException {
    for (int left = times; left > 0; left--) {
      Thread.sleep(1);
    }
  }

  static final class Idle implements Runnable {
    @Override
    public void run() {}
  }

  @Test
  void behindAUrlNothingIsTouchedOrLeftAndNoPasswordGetsOut() throws Exception {
    Options options = on("postgresql");
    Servers.run("postgres", "create database existing");
    Servers.run(
        "existing", "create table orders (status text); insert into orders values ('mine')");
    String scratch = "select datname from pg_database where datname like 'testlab%'";
    List<String> ofOtherTests = Servers.run("postgres", scratch);
    String abandoned = "testlab_" + "0".repeat(32);
    Servers.run("postgres", "create database " + abandoned);
    Servers.run(
        "postgres", "comment on database " + abandoned + " is 'scratch database of Testlab'");
    String url = Servers.url("existing");
    Result result = Checks.violated("once", new Shop(), options.database(url));
    assertThat(result + Files.readString(result.failures().get(0).trace().orElseThrow()))
        .contains("PostgreSQL")
        .doesNotContain(url.replaceFirst(".*password=", ""));
    assertThat(Servers.run("existing", "select status from orders")).containsExactly("mine");
    assertThat(Servers.run("postgres", scratch)).isSubsetOf(ofOtherTests);
  }

  @Test
  void aDatabaseThatCannotBeReachedIsNoVerdict() throws IOException {
    try (ServerSocket closing = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:postgresql://127.0.0.1:" + closing.getLocalPort() + "/db?password=hunter2";
      closing.close();
      assertThat(Checks.expect(Verdict.ERROR, new Shop(), on("h2").database(url)).toString())
          .contains("cannot be reached")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void aDatabaseThatDiesIsNoVerdict() {
    Model model =
        setup -> {
          Database db = Services.of(setup).database("db");
          Services.of(setup)
              .app("app", r -> r.dataSource(db))
              .call("a", source -> sql(source, "select pg_terminate_backend(pg_backend_pid())"))
              .mayAlwaysFail();
        };
    assertThat(Checks.expect(Verdict.ERROR, model, on("postgresql")).message())
        .contains("the database has failed");
  }
}
