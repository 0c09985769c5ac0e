package dev.testlab.checks;

import dev.testlab.Setup;
import dev.testlab.services.App;
import dev.testlab.services.Database;
import dev.testlab.services.Services;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test on each engine. */
@Tag("ci")
@ParameterizedClass
@ValueSource(strings = {"h2", "postgresql"})
abstract class EngineTestBase {
  static final String TABLE = "create table t (k int primary key, v int)";
  static final String ROWS = "insert into t values (1, 0), (2, 0)";

  @Parameter String engine;

  static App<DataSource> appOn(Setup setup, Database db) {
    return Services.of(setup).app("app", r -> r.dataSource(db));
  }

  static Database table(Setup setup) {
    return Services.of(setup).database("db", TABLE, ROWS);
  }
}
