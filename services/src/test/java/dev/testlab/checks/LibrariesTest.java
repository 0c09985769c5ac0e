package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.testlab.Model;
import dev.testlab.View;
import dev.testlab.services.App;
import dev.testlab.services.Call;
import dev.testlab.services.Database;
import dev.testlab.services.Outcome;
import dev.testlab.services.Services;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jdbi.v3.core.Jdbi;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Through each library, two deposits lose one unless they lock the row or compare its version. */
@Tag("ci")
@org.junit.jupiter.params.ParameterizedClass
@ValueSource(strings = {"h2", "postgresql"})
class LibrariesTest {
  private static final String READ = "select balance from account where id = 1";
  private static final String WRITE = "update account set balance = ? where id = 1";

  @org.junit.jupiter.params.Parameter String engine;

  private static Runnable depositWith(String library, DataSource source, String read) {
    return switch (library) {
      case "jdbi" -> {
        Jdbi jdbi = Jdbi.create(source);
        yield () ->
            jdbi.useTransaction(
                handle ->
                    handle.execute(WRITE, handle.createQuery(read).mapTo(int.class).one() + 1));
      }
      case "jooq" ->
          () ->
              DSL.using(source, SQLDialect.POSTGRES)
                  .transaction(
                      inner ->
                          inner
                              .dsl()
                              .execute(WRITE, inner.dsl().fetchSingle(read).get(0, int.class) + 1));
      case "hikari" -> {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(source);
        yield depositWith("spring", pool, read);
      }
      default -> {
        JdbcTemplate jdbc = new JdbcTemplate(source);
        TransactionTemplate transaction =
            new TransactionTemplate(new DataSourceTransactionManager(source));
        yield () ->
            transaction.executeWithoutResult(
                status -> jdbc.update(WRITE, jdbc.queryForObject(read, int.class) + 1));
      }
    };
  }

  private static void migrate(String tool, DataSource source) {
    if (tool.equals("flyway")) {
      Flyway.configure().dataSource(source).locations("bank").load().migrate();
      return;
    }
    try (Connection connection = source.getConnection()) {
      new liquibase.Liquibase(
              "bank/V1__account.sql",
              new liquibase.resource.ClassLoaderResourceAccessor(),
              new liquibase.database.jvm.JdbcConnection(connection))
          .update("");
    } catch (SQLException | liquibase.exception.LiquibaseException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Model bank(String tool, Function<DataSource, Runnable> deposit) {
    return setup -> {
      Services services = Services.of(setup);
      Database db = services.database("db").prepare(source -> migrate(tool, source));
      App<Runnable> app = services.app("bank", r -> deposit.apply(r.dataSource(db)));
      View<List<Boolean>> done =
          View.all(
              Stream.of("a", "b")
                  .map(name -> app.run(name, Runnable::run).outcome().map(Outcome::returned))
                  .toList());
      setup.atEnd(
          "none_lost",
          View.of(
              done,
              db.number(READ),
              (returned, balance) -> Collections.frequency(returned, true) == balance),
          holds -> holds);
    };
  }

  @ParameterizedTest
  @CsvSource({"spring, liquibase", "hikari, flyway", "jdbi, flyway", "jooq, flyway"})
  void aLockOnTheRowKeepsEveryDeposit(String library, String tool) {
    Checks.violated(
        "none_lost", bank(tool, source -> depositWith(library, source, READ)), on(engine));
    assertThat(
            Checks.verified(
                    bank(tool, source -> depositWith(library, source, READ + " for update")),
                    on(engine))
                .toString())
        .doesNotContain("whole history");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "hikari", "Testlab's"})
  void aPoolHandsOnWhatACallLeavesInItsSession(String pool) {
    boolean isH2 = engine.equals("h2");
    Set<String> seen =
        Checks.endings(
            setup -> {
              Database db = Services.of(setup).database("db");
              App<DataSource> app =
                  Services.of(setup)
                      .app(
                          "app",
                          r -> {
                            if (!pool.equals("hikari")) {
                              return pool.equals("none") ? r.dataSource(db) : r.pool(db);
                            }
                            HikariDataSource hikari = new HikariDataSource();
                            hikari.setDataSource(r.dataSource(db));
                            return hikari;
                          });
              Call<String> first =
                  app.call(
                      "a",
                      source ->
                          Checks.sql(
                              source, isH2 ? "set @tenant = 'ann'" : "set app.tenant = 'ann'"));
              Call<Boolean> second =
                  app.call(
                      "b",
                      source ->
                          Checks.sql(
                                  source,
                                  isH2
                                      ? "select @tenant"
                                      : "select current_setting('app.tenant', true)")
                              .equals("ann"));
              Checks.collect(setup, List.of(Checks.outcomeOf(second.after(first))));
            },
            on(engine));
    assertThat(seen)
        .containsExactlyElementsOf(
            pool.equals("none") ? List.of("[false]") : List.of("[false]", "[true]"));
  }

  @Entity
  @Table(name = "account")
  static class Account {
    @Id long id;
    int balance;
    @Version Instant changed;
  }

  @Entity
  @Table(name = "entry")
  static class Entry {
    @Id @GeneratedValue Long id;
    int amount;
  }

  @Test
  void aVersionThatIsATimeKeepsEveryDepositAndThePoolOfIdsNeedsNoHistory() {
    Model model =
        bank(
            "flyway",
            source -> {
              Configuration configuration =
                  new Configuration()
                      .addAnnotatedClass(Account.class)
                      .addAnnotatedClass(Entry.class);
              configuration.getProperties().put("hibernate.connection.datasource", source);
              SessionFactory factory = configuration.buildSessionFactory();
              return () ->
                  factory.inTransaction(
                      session -> {
                        session.persist(new Entry());
                        session.find(Account.class, 1L).balance++;
                      });
            });
    assertThat(Checks.verified(model, on(engine)).toString()).doesNotContain("whole history");
  }
}
