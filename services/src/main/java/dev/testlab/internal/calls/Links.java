package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.database.SqlRequest;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jdbc.AppConnection;
import dev.testlab.internal.jdbc.AppDataSource;
import dev.testlab.internal.jdbc.Catalog;
import dev.testlab.internal.jdbc.Channel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The data sources and ports of one running copy of an app. */
public final class Links {
  private final Host host;
  private final boolean isFirstBuild;
  private final Map<List<Object>, DataSource> dataSources = new HashMap<>();

  /** The connections that have had a session in this run. */
  private final Set<AppConnection> used = Collections.newSetFromMap(new IdentityHashMap<>());

  /** What a thread outside Testlab's control has tried to do. */
  volatile @Nullable String intrusion;

  volatile boolean isClosed;

  Links(Host host, boolean isFirstBuild) {
    this.host = host;
    this.isFirstBuild = isFirstBuild;
  }

  /** Tells whether this is the build that may change the schema. */
  public boolean isFirstBuild() {
    return isFirstBuild;
  }

  public DataSource dataSource(int database, boolean isPool) {
    return dataSources.computeIfAbsent(
        List.of(database, isPool), unused -> AppDataSource.of(new ToDatabase(database), isPool));
  }

  public <P> P port(Class<P> type, int dependency) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getDeclaringClass() != Object.class
                ? call(dependency, method, arguments == null ? new Object[0] : arguments)
                : switch (method.getName()) {
                  case "equals" -> proxy == arguments[0];
                  case "hashCode" -> type.getName().hashCode();
                  default -> type.getSimpleName() + " of Testlab";
                };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private @Nullable Object call(int dependency, Method method, Object[] arguments)
      throws Throwable {
    TaskThread thread = current(() -> "calls " + method.getName() + " on a port");
    byte[] encoded = thread.encode(arguments, "the arguments of " + method.getName());
    PortReply reply = (PortReply) thread.ask(new Request.Port(dependency, method, encoded));
    afterReply(thread);
    Object value = reply.bytes() == null ? host.timeout(dependency) : thread.decode(reply.bytes());
    if (reply.isThrown()) {
      throw ((Throwable) requireNonNull(value)).fillInStackTrace();
    }
    return value;
  }

  /** A library may store the reply in its cache, after another call has changed both. */
  private void afterReply(TaskThread thread) {
    if (!thread.app.isBuilding() && host.jvm().learned.has(App.HISTORY)) {
      thread.scope.memory.step(
          new Request.Local("goes on with the reply", Request.Local.Kind.ACCESS, 0), () -> true);
    }
  }

  private TaskThread current(Supplier<String> what) {
    if (Thread.currentThread() instanceof TaskThread thread && thread.app.links == this) {
      return thread;
    }
    String line = Scopes.line();
    if (!isClosed && intrusion == null) {
      intrusion =
          "the thread "
              + Thread.currentThread().getName()
              + ", which Testlab does not control, "
              + what.get()
              + (line.isEmpty() ? "" : " (at " + line + ")")
              + "; hand that work to an executor or a future of the app";
    }
    throw new IllegalStateException("this thread is no call of a running app");
  }

  void forgetSessions() {
    used.forEach(AppConnection::forgetSession);
    used.clear();
  }

  private final class ToDatabase implements Channel {
    private final int database;

    ToDatabase(int database) {
      this.database = database;
    }

    @Override
    public SqlReply send(AppConnection connection, SqlRequest request) {
      boolean onlyEnds =
          request.kind == SqlRequest.Kind.ROLLBACK || request.kind == SqlRequest.Kind.CLOSE;
      if (onlyEnds
          && (isClosed
              || (Thread.currentThread() instanceof TaskThread thread
                  ? thread.isEnded
                  : connection.isPooled))) {
        // So that libraries can clean up after a run that is given up, a pool also on its own
        // threads.
        return SqlReply.DONE;
      }
      TaskThread thread = current(() -> "runs " + request.show(true));
      boolean isFirst = connection.session == null;
      if (isFirst) {
        thread.connections.removeIf(other -> other.session == null);
        List<@Nullable String> taken =
            thread.connections.stream().<@Nullable String>map(other -> other.session).toList();
        connection.session =
            IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> thread.getName() + "/" + number)
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
        thread.connections.add(connection);
        used.add(connection);
      }
      SqlReply reply =
          (SqlReply)
              thread.ask(
                  new Request.Sql(
                      database, requireNonNull(connection.session), isFirst, request, connection));
      if (!reply.keepsSession()) {
        connection.session = null;
      }
      afterReply(thread);
      return reply;
    }

    @Override
    public Catalog catalog() {
      return host.catalog(database);
    }

    @Override
    public ClassLoader appLoader() {
      return requireNonNull(host.jvm().loader());
    }

    @Override
    public Error refuse(String what) {
      return current(() -> what).refuse(what);
    }
  }
}
