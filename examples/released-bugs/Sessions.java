import dev.testlab.*;
import dev.testlab.services.*;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.session.*;
import org.springframework.session.jdbc.JdbcOperationsSessionRepository;

/** Spring Session 1031: a request saves a new attribute of a session that another has deleted. */
public class Sessions implements Model {
  static <S extends Session> void addAttribute(SessionRepository<S> sessions) {
    S session = sessions.findById("s1");
    if (session != null) {
      session.setAttribute("cart", "book");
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
    App<SessionRepository<?>> app = services.app("app", r -> new JdbcOperationsSessionRepository(
        new JdbcTemplate(r.dataSource(db)), new DataSourceTransactionManager(r.dataSource(db))));
    app.run("log-out", sessions -> sessions.deleteById("s1"));
    Call<Void> save = app.run("add", Sessions::addAttribute);
    setup.always("saving_does_not_throw", save.outcome(), outcome -> outcome.thrown() == null);
  }
}
