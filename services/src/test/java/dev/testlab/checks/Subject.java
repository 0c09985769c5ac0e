package dev.testlab.checks;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** A service that the {@link Oracle} can run. */
interface Subject {
  enum Fault {
    CRASH,
    TIMEOUT,
    DISCONNECT
  }

  /** One start of the app. */
  interface Instance {
    String run(int call, Gate gate) throws Exception;
  }

  int callCount();

  int attempts();

  /** Each strikes at most once in a run. */
  Set<Fault> faults();

  /** Returns the queries that show how a run has ended. Each has two columns. */
  List<String> views();

  Instance start(Callable<Connection> connections, Provider provider);

  interface Provider {
    int charge(int amount);
  }

  final class Ledger implements Provider {
    final List<Integer> charged = new ArrayList<>();

    @Override
    public int charge(int amount) {
      charged.add(amount);
      return charged.size();
    }
  }

  /** Where the oracle takes control. Under Testlab it does nothing. */
  interface Gate {
    enum Step {
      MEMORY,
      LOCK,
      PORT,
      STATEMENT,
      COMMITTING,
      ROLLBACK
    }

    default <T> T step(Step step, Callable<T> action) throws Exception {
      return action.call();
    }

    default void unlock() {}

    default void close(Connection connection) throws SQLException {
      connection.close();
    }
  }
}
