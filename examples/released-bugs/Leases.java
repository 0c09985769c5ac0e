import dev.testlab.*;
import dev.testlab.services.*;
import java.time.*;
import java.util.*;
import net.javacrumbs.shedlock.core.*;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.springframework.jdbc.core.JdbcTemplate;

/** ShedLock 1986: a's lease ends, b takes the lock, and a's unlock frees it for c. */
public class Leases implements Model {
  static final Duration LEASE = Duration.ofMinutes(1);

  /** The lock is certainly its holder's from {@code from} to {@code until}. */
  record Held(Instant from, Instant until) {}

  static Held take(LockProvider provider, boolean unlocks) throws InterruptedException {
    Instant asked = Instant.now();
    Optional<SimpleLock> lock = provider.lock(new LockConfiguration(asked, "job", LEASE, Duration.ZERO));
    if (unlocks && lock.isPresent()) {
      Thread.sleep(2 * LEASE.toMillis());
      lock.get().unlock();
    }
    return lock.isEmpty() || unlocks ? null : new Held(Instant.now(), asked.plus(LEASE));
  }

  public void define(Setup setup) {
    Services services = Services.of(setup);
    Database db = services.database("db",
        "create table shedlock (name varchar(64) primary key, lock_until timestamp, locked_at timestamp, locked_by varchar(64))");
    db.disconnects(setup.param("disconnects", 0));
    setup.time().pauses(setup.param("pauses", 0), LEASE.dividedBy(2), LEASE.multipliedBy(2));
    List<Call<Held>> calls = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      App<LockProvider> app = services.<LockProvider>app("host-" + name, r -> new JdbcTemplateLockProvider(
          JdbcTemplateLockProvider.Configuration.builder()
              .withJdbcTemplate(new JdbcTemplate(r.dataSource(db)))
              .withLockedByValue(name)
              .build())).crashes(setup.param("crashes", 0));
      calls.add(app.call(name, provider -> take(provider, name.equals("a"))).attempts(setup.param("attempts", 1)));
    }
    calls.get(2).after(calls.get(1));
    setup.always("one_holder",
        View.of(calls.get(1).outcome().map(Outcome::value), calls.get(2).outcome().map(Outcome::value),
            (b, c) -> b == null || c == null || !c.from().isBefore(b.until())),
        holds -> holds);
  }
}
