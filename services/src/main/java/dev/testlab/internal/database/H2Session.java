package dev.testlab.internal.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A session of H2. Its thread stops in {@link H2Hooks} where H2 would wait. */
final class H2Session extends Session {
  private static final int SPINS = 2_000;
  private static final int MAX_LOOKS = 100;

  Moment moment = Moment.START;
  int draws;
  int failedRetries;

  private final H2 engine;
  private int id;

  /** The monitor that the statement waits on, while it is held. */
  private volatile @Nullable Object heldOn;

  private volatile boolean mustFail;
  private int retries;
  private int looks;

  H2Session(H2 engine) throws SQLException {
    super(engine.connect());
    this.engine = engine;
    this.id = idOf(connection);
  }

  private static int idOf(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select session_id()")) {
      row.next();
      return row.getInt(1);
    }
  }

  @Override
  int id() {
    return id;
  }

  @Override
  protected void setMoment(@Nullable Moment given) {
    H2Hooks.SESSION.set(this);
    moment = given != null ? given : Moment.START;
    draws = 0;
    failedRetries = 0;
    retries = 0;
    looks = 0;
    mustFail = false;
  }

  /** The caller holds {@code monitor}. Returns false if the wait is to fail. */
  boolean awaitTurn(Object monitor) throws InterruptedException {
    retries = 0;
    heldOn = monitor;
    while (heldOn != null) {
      monitor.wait();
    }
    return !mustFail;
  }

  /**
   * H2 also retries once after a wait that is over, so only the second retry in a row is a wait.
   */
  boolean mayRetry() {
    return !mustFail && (++retries < 2 || hold());
  }

  /**
   * H2 does not sleep for a transaction that has rolled a statement back: it looks again at once.
   */
  boolean mayLookAgain() {
    return ++looks % MAX_LOOKS != 0 || hold();
  }

  private boolean hold() {
    synchronized (this) {
      try {
        boolean goesOn = !mustFail && awaitTurn(this);
        retries = 1;
        return goesOn;
      } catch (InterruptedException e) {
        return false;
      }
    }
  }

  @Override
  boolean settle(boolean isAlone, Runnable requireTime) {
    for (int spins = 0; !running.isDone() && heldOn == null; spins++) {
      // Most statements end sooner than a parked thread would wake.
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else {
        requireTime.run();
        LockSupport.parkNanos(20_000);
      }
    }
    return running.isDone();
  }

  @Override
  Set<Integer> blockers() throws SQLException {
    return engine
        .texts(
            "select blocker_id from information_schema.sessions where blocker_id is not null and"
                + " session_id = "
                + id)
        .stream()
        .map(Integer::valueOf)
        .collect(Collectors.toSet());
  }

  @Override
  void letGo() {
    Object monitor = heldOn;
    if (monitor != null) {
      synchronized (monitor) {
        heldOn = null;
        monitor.notifyAll();
      }
    }
  }

  @Override
  void interrupt() {
    mustFail = true;
    for (int tries = 0; tries < 100 && !settle(false, () -> {}); tries++) {
      letGo();
    }
  }

  @Override
  boolean holdsAdvisoryLocks() {
    return false;
  }

  /** Closing the old connection would close the rows that earlier replies keep. */
  @Override
  protected void forget() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("rollback");
    }
    connection = engine.connect();
    id = idOf(connection);
  }
}
