import dev.testlab.*;
import dev.testlab.services.*;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.session.config.SessionRepositoryCustomizer;
import org.springframework.session.jdbc.JdbcIndexedSessionRepository;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Session 1213: two requests add the same attribute to a session, and the loser throws a duplicate key. */
public class Attributes implements Model {
  /** The fix is a customizer, which applications on PostgreSQL add. */
  @SuppressWarnings("unchecked")
  static JdbcIndexedSessionRepository repositoryOn(DataSource source) {
    JdbcIndexedSessionRepository sessions = new JdbcIndexedSessionRepository(
        new JdbcTemplate(source), new TransactionTemplate(new DataSourceTransactionManager(source)));
    try {
      Class<?> fix = Class.forName("org.springframework.session.jdbc.PostgreSqlJdbcIndexedSessionRepositoryCustomizer");
      ((SessionRepositoryCustomizer<JdbcIndexedSessionRepository>) fix.getConstructor().newInstance()).customize(sessions);
    } catch (ReflectiveOperationException beforeTheFix) {
      // This version has none.
    }
    return sessions;
  }

  static <S extends Session> void fillCart(SessionRepository<S> sessions, String item) {
    S session = sessions.findById("s1");
    if (session != null) {
      session.setAttribute("cart", item);
      sessions.save(session);
    }
  }

  public void define(Setup setup) {
    Services services = Services.of(setup);
    Database db = services.database("db",
        "create table spring_session (primary_id varchar(36) primary key, session_id varchar(36) unique, creation_time bigint, "
            + "last_access_time bigint, max_inactive_interval int, expiry_time bigint, principal_name varchar(100))",
        "create table spring_session_attributes (session_primary_id varchar(36) references spring_session on delete cascade, "
            + "attribute_name varchar(200), attribute_bytes bytea, primary key (session_primary_id, attribute_name))",
        "insert into spring_session values ('p1', 's1', 0, 0, -1, 0, null)");
    App<JdbcIndexedSessionRepository> app = services.app("app", r -> repositoryOn(r.dataSource(db))).crashes(setup.param("crashes", 0));
    if (setup.param("logOut", false)) {
      app.run("log-out", sessions -> sessions.deleteById("s1"));
    }
    for (int number = 1; number <= setup.param("requests", 2); number++) {
      String item = "item-" + number;
      Call<Void> add = app.run(item, sessions -> fillCart((SessionRepository<?>) sessions, item));
      setup.always(item + "_is_saved", add.outcome(), outcome -> outcome.thrown() == null);
    }
  }
}
