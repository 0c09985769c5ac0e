package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.calls.App;
import dev.testlab.internal.calls.Host;
import dev.testlab.internal.calls.Links;
import dev.testlab.internal.calls.Reply;
import dev.testlab.internal.calls.Request;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.database.DatabaseState;
import dev.testlab.internal.database.RealDatabase;
import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.database.SqlRequest;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jdbc.AppConnection;
import dev.testlab.internal.jdbc.AppDataSource;
import dev.testlab.internal.jdbc.Catalog;
import dev.testlab.internal.jdbc.Channel;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Refusal;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.model.Excerpts;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.node.Nodes;
import dev.testlab.internal.system.Declarations.AppSpec;
import dev.testlab.internal.system.Declarations.CallSpec;
import dev.testlab.internal.system.Declarations.DatabaseSpec;
import dev.testlab.internal.table.Watch;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The real apps and databases of one model. They are created on first need, and closed with the
 * search.
 */
final class Parts {
  final Declarations declared;
  final Jvm jvm;
  final Codec codec;
  final Watch watch;
  final @Nullable TimeRules time;
  final List<App> apps = new ArrayList<>();
  final List<RealDatabase> databases = new ArrayList<>();
  final Words words;

  final Findings findings = new Findings();

  /** The state in which the first start of every app has left the databases and dependencies. */
  @Nullable SystemState first;

  private final String modelClass;
  private final String engine;
  private final List<Catalog> catalogs = new ArrayList<>();

  Parts(Declarations declared, Nodes nodes) {
    // The JVM looks for drivers once, with the context loader of whoever asks first. If that were a
    // model's, the user's other tests would find none.
    var unused = DriverManager.getDrivers();
    this.declared = declared;
    this.jvm = nodes.definition.jvm();
    this.codec = new Codec(nodes.shapes);
    this.watch = nodes.watch;
    this.time = nodes.definition.world().time;
    this.engine = nodes.definition.parameters().getOrDefault(Variant.DATABASE, "");
    this.modelClass = nodes.definition.model().getClass().getNestHost().getName();
    this.words = new Words(this);
    declared.apps.forEach(app -> apps.add(new App(new AppHost(app))));
  }

  /** The engine's own work calls users' constructors, which must not count as a step's. */
  @Nullable Object decode(byte[] bytes) {
    Scope outer = Scopes.swap(null);
    try {
      return codec.decode(bytes, null);
    } finally {
      Scopes.swap(outer);
    }
  }

  /** A class is initialised once, and not for each app and restart. The model's own is no app's. */
  void requireNoStaticIds() {
    boolean hasSeveralJvms = declared.apps.stream().mapToInt(app -> 1 + app.crashes).sum() > 1;
    jvm.staticIds()
        .forEach(
            (type, line) -> {
              if (hasSeveralJvms && !type.equals(modelClass)) {
                throw new ModelError(
                    "the static initialiser of "
                        + type
                        + " draws an id, at "
                        + line
                        + ". Each process would have its own, but Testlab cannot draw it again, so"
                        + " nothing can be verified; keep it in a field of an object that the app"
                        + " builds");
              }
            });
  }

  void createDatabases() {
    watch.closeAtEnd(this, this::close);
    for (DatabaseSpec spec : declared.databases) {
      RealDatabase database = RealDatabase.create(engine, watch.databaseUrl, spec.views, jvm);
      databases.add(database);
      catalogs.add(new Catalog(database));
      prepare(spec, sourceForSetUp(spec.index));
    }
  }

  private static void run(List<String> statements, DatabaseSpec spec, DataSource source) {
    for (String sql : statements) {
      try (Connection connection = source.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw new InputException(
            "a statement of the database "
                + spec.name
                + " failed: "
                + Excerpts.of(String.valueOf(e.getMessage())),
            e);
      }
    }
  }

  private static void prepare(DatabaseSpec spec, DataSource source) {
    run(spec.statements, spec, source);
    for (Consumer<DataSource> migration : spec.migrations) {
      try {
        migration.accept(source);
      } catch (ModelError e) {
        throw e;
      } catch (RuntimeException | LinkageError e) {
        requireDatabase(e);
        throw new InputException(
            "preparing the database " + spec.name + " threw " + Throwables.summary(e), e);
      }
    }
  }

  /** A library may have wrapped the failure of the database itself. */
  private static void requireDatabase(Throwable thrown) {
    for (Throwable link : Throwables.chainOf(thrown)) {
      if (link instanceof ModelError error) {
        throw error;
      }
    }
  }

  /** Ends the set-up of a database. */
  DatabaseState fix(int database) {
    DatabaseSpec spec = declared.databases.get(database);
    run(spec.seeds, spec, sourceForSetUp(database));
    DatabaseState state = databases.get(database).first();
    catalogs.get(database).fix();
    words.requireRedactedColumns(database);
    return state;
  }

  private DataSource sourceForSetUp(int database) {
    return AppDataSource.of(new SetUp(databases.get(database), catalogs.get(database)), false);
  }

  private void close() {
    watch.forget(this);
    try {
      apps.forEach(app -> app.copies.close());
    } finally {
      databases.forEach(RealDatabase::close);
    }
  }

  private final class SetUp implements Channel {
    private final RealDatabase database;
    private final Catalog catalog;

    SetUp(RealDatabase database, Catalog catalog) {
      this.database = database;
      this.catalog = catalog;
    }

    @Override
    public synchronized SqlReply send(AppConnection connection, SqlRequest request) {
      if (first != null) {
        throw refuse("uses the data source that prepare was given; take Resources.dataSource");
      }
      SqlReply reply = database.setUp(connection, request);
      connection.session = reply.keepsSession() ? "prepare" : null;
      return reply;
    }

    @Override
    public Catalog catalog() {
      return catalog;
    }

    @Override
    public ClassLoader appLoader() {
      return requireNonNull(jvm.loader());
    }

    @Override
    public Error refuse(String what) {
      throw new InputException("the model " + what + Refusal.at());
    }
  }

  private final class AppHost implements Host {
    private final AppSpec app;

    AppHost(AppSpec app) {
      this.app = app;
    }

    @Override
    public String name() {
      return app.name;
    }

    @Override
    public Jvm jvm() {
      return jvm;
    }

    @Override
    public Codec codec() {
      return codec;
    }

    @Override
    public Watch watch() {
      return watch;
    }

    @Override
    public Object build(Links links) {
      Object built = app.factory.apply(links);
      if (built == null) {
        throw new InputException("its factory returned null");
      }
      return built;
    }

    private Stream<CallSpec> calls() {
      return declared.calls.stream().filter(call -> call.app == app);
    }

    @Override
    public Optional<Callable<@Nullable Object>> call(String name, Object service) {
      return calls()
          .filter(call -> call.name.equals(name))
          .findFirst()
          .map(call -> () -> call.body.run(service));
    }

    @Override
    public List<Object> functions() {
      return Stream.concat(Stream.of(app.factory), calls().map(call -> call.body)).toList();
    }

    @Override
    public Catalog catalog(int database) {
      return catalogs.get(database);
    }

    @Override
    public Exception timeout(int dependency) {
      return declared.dependencies.get(dependency).timeout.get();
    }

    @Override
    public Reply unrecorded(Request request) {
      if (request instanceof Request.Sql sql && first != null) {
        DatabaseState state = first.databases[sql.database()];
        DatabaseState.Result result =
            databases
                .get(sql.database())
                .results(
                    state,
                    new DatabaseState.Operation(DatabaseState.NO_SLOT, sql.sql(), 0, 0),
                    () -> {})
                .get(0);
        if (result.next() == state) {
          return Reply.of(requireNonNull(result.replies().get(result.slot())));
        }
      }
      throw ModelError.nondeterminism(
          "the factory of "
              + app.name
              + " is not deterministic: run again, it "
              + (request.isStep() ? "wants to " + words.of(request) : "does something else"));
    }

    @Override
    public void vacate(Object monitor) {
      apps.forEach(other -> other.copies.vacate(monitor));
    }
  }
}
