package dev.testlab.checks;

import dev.testlab.checks.Subject.Fault;
import dev.testlab.checks.Subject.Gate;
import dev.testlab.runner.Step;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Runs every schedule of a service from the start: on real threads, a fresh app and a fresh
 * database, through the stock driver. It caches nothing, and shares no code with the engine.
 */
final class Oracle {
  /** A fresh database for one schedule. */
  interface Backend extends AutoCloseable {
    Connection connect() throws SQLException;

    void release(Connection connection) throws SQLException;

    boolean isWaiting(Connection connection, Thread thread) throws SQLException;

    /** Returns those that wait in a cycle which the engine would break at a random moment. */
    List<Connection> deadlocked(List<Connection> waiting) throws SQLException;

    /** Makes a statement that waits fail. */
    void cancel(Connection connection, Thread thread) throws SQLException, InterruptedException;

    @Override
    void close() throws SQLException;
  }

  /**
   * Stock H2 sometimes waits in a busy loop, which the oracle can neither tell from work nor end.
   */
  static final class BusyWait extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  final Set<String> endings = new TreeSet<>();
  int schedules;
  boolean hasWait;

  /**
   * Whether two statements waited at once, or one in a busy loop, so that it may have missed
   * endings.
   */
  boolean hasRace;

  private final List<int[]> choices = new ArrayList<>();
  private int depth;

  Oracle(Subject program, Callable<Backend> backends, int maxSchedules) throws Exception {
    do {
      depth = 0;
      schedules++;
      try (Backend backend = backends.call()) {
        Schedule schedule = new Schedule(program, backend);
        try {
          schedule.run();
        } catch (BusyWait e) {
          hasRace = true;
          schedule.giveUp();
        }
      }
      choices.subList(depth, choices.size()).clear();
      while (!choices.isEmpty()
          && ++choices.get(choices.size() - 1)[0] >= choices.get(choices.size() - 1)[1]) {
        choices.remove(choices.size() - 1);
      }
    } while (!choices.isEmpty() && schedules < maxSchedules);
  }

  private int choose(int count) {
    if (depth == choices.size()) {
      choices.add(new int[] {0, count});
    }
    return Math.min(choices.get(depth++)[0], count - 1);
  }

  private static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final class Schedule {
    private final Subject program;
    private final Backend backend;
    private final Subject.Ledger ledger = new Subject.Ledger();
    private final List<Actor> actors = new ArrayList<>();
    private final String[] outcomes;
    private final int[] attempts;

    /** Those whose statements wait in the database, and have outlived a crash. */
    private final Set<Actor> detached = new HashSet<>();

    /** The calls that are over, and whose answers the crash to come will take. */
    private final List<Integer> unanswered = new ArrayList<>();

    private Subject.Instance service;
    private volatile Actor lockOwner;
    private final Set<Fault> faultsLeft = new HashSet<>();

    /** An attempt of a call, or a late request if {@code call} is -1. */
    private final class Actor extends Thread implements Gate {
      final int call;
      final Semaphore go = new Semaphore(0);
      final Semaphore stops = new Semaphore(0);
      final Callable<?> work;
      volatile Connection connection;
      volatile Step step;
      volatile Callable<?> action;
      volatile Throwable instead;
      volatile String outcome;
      volatile boolean isAtGate;
      volatile boolean isVictim;
      boolean hasBegun;
      boolean inTransaction;
      boolean isCut;

      Actor(int call, Actor sender) {
        this.call = call;
        Subject.Instance app = service;
        Callable<?> request = sender == null ? null : sender.action;
        Step kind = sender == null ? null : sender.step;
        this.work = sender == null ? () -> app.run(call, this) : () -> step(kind, request);
        if (kind == Step.COMMITTING) {
          connection = sender.connection;
          sender.connection = null;
        }
        actors.add(this);
        start();
      }

      @Override
      public void run() {
        try {
          outcome = "=" + work.call();
        } catch (Throwable thrown) {
          outcome = isVictim ? "40P01" : Checks.nameOf(thrown);
        }
        stops.release();
      }

      @Override
      public <T> T step(Step kind, Callable<T> request) throws Exception {
        step = kind;
        action = request;
        isAtGate = true;
        stops.release();
        go.acquireUninterruptibly();
        Throwable thrown = instead;
        instead = null;
        if (thrown instanceof Error error) {
          throw error;
        } else if (thrown != null) {
          throw (Exception) thrown;
        }
        try {
          return request.call();
        } catch (SQLException e) {
          if (instead instanceof Killed killed) {
            throw killed;
          }
          throw e;
        }
      }

      @Override
      public void unlock() {
        lockOwner = null;
      }

      @Override
      public void close(Connection unused) {}

      /** Returns false if it is neither at its gate nor at its end after a short while. */
      boolean stopsSoon() throws InterruptedException {
        stops.drainPermits();
        return isAtGate
            || outcome != null
            || (stops.tryAcquire(500, TimeUnit.MICROSECONDS) && stopsSoon());
      }

      void awaitStop() throws InterruptedException {
        while (!isAtGate && outcome == null) {
          stops.acquire();
        }
      }

      void release(Throwable thrown) {
        instead = thrown;
        hasBegun = true;
        isAtGate = false;
        go.release();
      }
    }

    Schedule(Subject program, Backend backend) {
      this.program = program;
      this.backend = backend;
      faultsLeft.addAll(program.faults());
      this.outcomes = new String[program.callCount()];
      this.attempts = new int[outcomes.length];
      Arrays.fill(outcomes, "PENDING");
    }

    void run() throws Exception {
      build();
      for (int call = 0; call < outcomes.length; call++) {
        new Actor(call, null);
      }
      while (true) {
        settle();
        List<Actor> ready =
            actors.stream()
                .filter(
                    actor -> actor.isAtGate && (actor.step != Gate.Step.LOCK || lockOwner == null))
                .toList();
        if (!Arrays.asList(outcomes).contains("PENDING")) {
          endings.add(ending());
        } else if (ready.isEmpty() && unanswered.isEmpty()) {
          endings.add("no_deadlock");
        }
        boolean canCrash =
            faultsLeft.contains(Fault.CRASH) && (hasLiveCall() || !unanswered.isEmpty());
        List<Actor> idle = actors.stream().filter(this::canBeCut).toList();
        if (ready.isEmpty() && idle.isEmpty() && !canCrash) {
          break;
        }
        int choice = choose(ready.size() + idle.size() + (canCrash ? 1 : 0));
        if (choice < ready.size()) {
          take(ready.get(choice));
        } else if (choice < ready.size() + idle.size()) {
          cut(idle.get(choice - ready.size()));
        } else {
          crash();
        }
      }
      kill(List.copyOf(actors));
    }

    /** Ending the others frees the one that is in a busy loop. */
    void giveUp() throws Exception {
      kill(
          actors.stream()
              .filter(actor -> actor.isAtGate || actor.getState() != Thread.State.RUNNABLE)
              .toList());
      for (Actor actor : actors) {
        actor.awaitStop();
      }
      kill(List.copyOf(actors));
    }

    private void build() {
      service =
          program.start(
              () -> ((Actor) Thread.currentThread()).connection = backend.connect(), ledger);
    }

    private boolean hasLiveCall() {
      return actors.stream().anyMatch(actor -> actor.call >= 0);
    }

    private boolean canBeCut(Actor actor) {
      return faultsLeft.contains(Fault.DISCONNECT)
          && actor.isAtGate
          && actor.inTransaction
          && List.of(Gate.Step.MEMORY, Gate.Step.LOCK, Gate.Step.PORT).contains(actor.step);
    }

    private void cut(Actor actor) throws SQLException {
      faultsLeft.remove(Fault.DISCONNECT);
      actor.isCut = true;
      actor.connection.rollback();
    }

    private void take(Actor actor) throws Exception {
      boolean isSql = actor.step == Gate.Step.STATEMENT || actor.step == Gate.Step.COMMITTING;
      if (isSql && actor.isCut) {
        actor.release(new SQLException("cut", "08006"));
        return;
      }
      actor.inTransaction |= isSql && !actor.connection.getAutoCommit();
      Fault fault = isSql ? Fault.DISCONNECT : Fault.TIMEOUT;
      boolean canFail =
          actor.call >= 0 && (isSql || actor.step == Gate.Step.PORT) && faultsLeft.contains(fault);
      int fate = canFail ? choose(actor.step == Gate.Step.STATEMENT ? 2 : 4) : 0;
      if (fate == 0) {
        lockOwner = actor.step == Gate.Step.LOCK ? actor : lockOwner;
        actor.release(null);
        return;
      }
      faultsLeft.remove(fault);
      if (fate > 1) {
        Actor late = new Actor(-1, actor);
        settle();
        if (fate == 2) {
          late.release(null);
          settle();
        }
      }
      actor.release(isSql ? new SQLException("cut", "08006") : new IllegalStateException());
    }

    private void crash() throws Exception {
      faultsLeft.remove(Fault.CRASH);
      List<Actor> victims = new ArrayList<>(actors);
      victims.removeIf(actor -> actor.call < 0);
      List<Integer> again = new ArrayList<>();
      for (Actor actor : List.copyOf(victims)) {
        boolean mayBeSent = actor.step == Gate.Step.PORT || actor.step == Gate.Step.COMMITTING;
        boolean hasBegun = actor.hasBegun || choose(2) == 0;
        if (hasBegun && mayBeSent && choose(2) == 1) {
          if (actor.isAtGate) {
            new Actor(-1, actor);
          } else {
            // Its statement waits in the database, and stays there.
            detached.add(actor);
            victims.remove(actor);
          }
        }
        (hasBegun ? unanswered : again).add(actor.call);
      }
      for (int call : unanswered) {
        if (++attempts[call] < program.attempts()) {
          again.add(call);
        } else {
          outcomes[call] = "CRASHED";
        }
      }
      unanswered.clear();
      kill(victims);
      lockOwner = null;
      build();
      again.forEach(call -> new Actor(call, null));
    }

    private void kill(List<Actor> victims) throws Exception {
      for (Actor actor : victims) {
        actor.instead = new Killed();
        if (actor.isAtGate) {
          actor.release(actor.instead);
        } else {
          backend.cancel(actor.connection, actor);
        }
        actor.join();
      }
      for (Actor actor : victims) {
        actors.remove(actor);
        if (actor.connection != null) {
          backend.release(actor.connection);
        }
      }
    }

    /**
     * Waits until each thread is at its gate or has ended, or is seen twice to wait in the
     * database.
     */
    private void settle() throws Exception {
      for (List<Actor> before = null; ; ) {
        List<Actor> waiting = new ArrayList<>();
        boolean hasEnded = false;
        for (Actor actor : List.copyOf(actors)) {
          if (comesToWait(actor)) {
            waiting.add(actor);
          } else if (detached.contains(actor) && actor.isAtGate) {
            kill(List.of(actor));
            hasEnded = true;
          } else if (actor.outcome != null) {
            end(actor);
            hasEnded = true;
          }
        }
        hasWait |= !waiting.isEmpty();
        if (!hasEnded
            && (waiting.isEmpty() || (waiting.equals(before) && !breakDeadlock(waiting)))) {
          return;
        }
        before = hasEnded || waiting.equals(before) ? null : waiting;
      }
    }

    private boolean comesToWait(Actor actor) throws Exception {
      while (!actor.stopsSoon()) {
        if (actor.connection != null
            && actor.step != null
            && backend.isWaiting(actor.connection, actor)) {
          return true;
        }
      }
      return false;
    }

    private boolean breakDeadlock(List<Actor> waiting) throws Exception {
      List<Connection> cycle =
          backend.deadlocked(waiting.stream().map(actor -> actor.connection).toList());
      hasRace |= waiting.size() > 1 && cycle.isEmpty();
      if (!cycle.isEmpty()) {
        Connection chosen = cycle.get(choose(cycle.size()));
        Actor victim =
            waiting.stream().filter(actor -> actor.connection == chosen).findFirst().orElseThrow();
        victim.isVictim = true;
        backend.cancel(chosen, victim);
        victim.awaitStop();
      }
      return !cycle.isEmpty();
    }

    private void end(Actor actor) throws Exception {
      actor.join();
      actors.remove(actor);
      if (actor.connection != null) {
        backend.release(actor.connection);
      }
      if (actor.call < 0 || detached.contains(actor)) {
        return;
      } else if (faultsLeft.contains(Fault.CRASH) && hasLiveCall() && choose(2) == 1) {
        unanswered.add(actor.call);
      } else if (actor.outcome.startsWith("=") || ++attempts[actor.call] == program.attempts()) {
        outcomes[actor.call] = actor.outcome.replace("=", "");
      } else {
        new Actor(actor.call, null);
      }
    }

    private String ending() throws SQLException {
      List<Object> parts = new ArrayList<>();
      Connection connection = backend.connect();
      for (String view : program.views()) {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
          for (ResultSet result = statement.executeQuery(view); result.next(); ) {
            rows.add(List.of(result.getObject(1), result.getObject(2)));
          }
        }
        parts.add(rows);
      }
      backend.release(connection);
      parts.add(ledger.charged);
      parts.addAll(List.of(outcomes));
      return parts.toString();
    }
  }
}
