package dev.testlab.internal.system;

import dev.testlab.NodeRef;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.calls.Links;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Subsystem;
import dev.testlab.internal.node.Nodes;
import dev.testlab.internal.node.Simulation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** All that a model has declared through {@code Services}. */
public final class Declarations implements Subsystem, Simulation.Source {
  static final String NO_DEADLOCK = "no_deadlock";
  static final String NOTHING_RUNS =
      "the services have no call, so nothing would run; add one with app.call(name, work)";

  public static final class DatabaseSpec {
    public final String name;
    public final int index;
    public final List<String> statements;
    public final List<Consumer<DataSource>> migrations = new ArrayList<>();
    public final List<String> seeds = new ArrayList<>();
    public final List<String> views = new ArrayList<>();

    /** Each is a table and a column. */
    public final List<List<String>> redacted = new ArrayList<>();

    public int disconnects;

    private DatabaseSpec(String name, int index, List<String> statements) {
      this.name = name;
      this.index = index;
      this.statements = statements;
    }
  }

  public static final class DependencySpec {
    public final String name;
    public final int index;
    final Supplier<?> fake;

    /** Each is a method, or a method, a dot and the number of an argument. */
    public final Set<String> redacted = new TreeSet<>();

    public int timeouts;
    public Supplier<? extends Exception> timeout = IllegalStateException::new;

    private DependencySpec(String name, int index, Supplier<?> fake) {
      this.name = name;
      this.index = index;
      this.fake = fake;
    }
  }

  public static final class AppSpec {
    public final String name;
    public final int index;
    final Function<Links, ?> factory;
    public int crashes;
    public int ticks = 2;

    private AppSpec(String name, int index, Function<Links, ?> factory) {
      this.name = name;
      this.index = index;
      this.factory = factory;
    }
  }

  /** What a call does with its app. */
  public interface Body {
    @Nullable Object run(Object app) throws Exception;
  }

  public static final class CallSpec {
    public final String name;
    public final int index;
    final AppSpec app;
    final Body body;
    public final List<CallSpec> after = new ArrayList<>();
    public int attempts = 1;
    public boolean mayAlwaysFail;

    private CallSpec(String name, int index, AppSpec app, Body body) {
      this.name = name;
      this.index = index;
      this.app = app;
      this.body = body;
    }

    String property() {
      return name + "_returns";
    }

    public boolean comesAfter(CallSpec other) {
      return after.stream().anyMatch(earlier -> earlier == other || earlier.comesAfter(other));
    }
  }

  final List<DatabaseSpec> databases = new ArrayList<>();
  final List<DependencySpec> dependencies = new ArrayList<>();
  final List<AppSpec> apps = new ArrayList<>();
  final List<CallSpec> calls = new ArrayList<>();
  public final List<String> watched = new ArrayList<>();

  /** Besides a failure to serialise, what lets a call be left out of a serial run. */
  final List<Class<? extends Throwable>> aborts = new ArrayList<>();

  boolean comparesWithSerial;

  private final NodeRef<Object> node;
  private final Set<String> names = new HashSet<>();
  private boolean isFinished;

  public Declarations(NodeRef<Object> node) {
    this.node = node;
  }

  public void require(boolean condition, String mistake) {
    if (isFinished || !condition) {
      throw new InputException(
          isFinished
              ? "services were declared after define returned; declare everything in define itself"
              : mistake);
    }
  }

  public void requireOpen() {
    require(true, "");
  }

  private String unique(String name) {
    require(
        !name.isBlank() && !name.contains("/"),
        "a database, dependency, app or call needs a name that is not blank and has no slash, not '"
            + name
            + "'");
    require(
        names.add(name),
        "two parts of the services are called " + name + "; give each its own name");
    return name;
  }

  private static <T> T add(List<T> list, T spec) {
    list.add(spec);
    return spec;
  }

  public DatabaseSpec database(String name, List<String> statements) {
    return add(databases, new DatabaseSpec(unique(name), databases.size(), statements));
  }

  public DependencySpec dependency(String name, Supplier<?> fake) {
    return add(dependencies, new DependencySpec(unique(name), dependencies.size(), fake));
  }

  public AppSpec app(String name, Function<Links, ?> factory) {
    return add(apps, new AppSpec(unique(name), apps.size(), factory));
  }

  public CallSpec call(String name, AppSpec app, Body body) {
    return add(calls, new CallSpec(unique(name), calls.size(), app, body));
  }

  public <V> View<V> view(Function<SystemState, V> reader) {
    return node.map(state -> reader.apply((SystemState) state));
  }

  public void asIfSerial(String name, List<Class<? extends Throwable>> thrown, Setup setup) {
    require(
        !comparesWithSerial, "asIfSerial is declared twice; name all its exceptions in one call");
    comparesWithSerial = true;
    aborts.addAll(thrown);
    setup.always(name, view(state -> state.isAsIfSerial), holds -> holds);
  }

  @Override
  public void finish(Setup setup) {
    require(!apps.isEmpty(), NOTHING_RUNS);
    int crashes = apps.stream().mapToInt(app -> app.crashes).sum();
    if (crashes > 0) {
      setup.restarts(crashes, List.of(node)).betweenHandlersOnly();
    }
    setup.always(NO_DEADLOCK, view(state -> state.isDeadlocked), isDeadlocked -> !isDeadlocked);
    for (CallSpec call : calls) {
      if (!call.mayAlwaysFail) {
        setup.sometimes(
            call.property(),
            view(state -> state.endingOf(call)),
            ending -> ending != null && ending.hasReturned());
      }
    }
    isFinished = true;
  }

  @Override
  public List<String> watchedPackages() {
    return List.copyOf(watched);
  }

  @Override
  public List<Object> functions() {
    List<Object> functions = new ArrayList<>();
    dependencies.forEach(
        dependency -> functions.addAll(List.of(dependency.fake, dependency.timeout)));
    apps.forEach(app -> functions.add(app.factory));
    calls.forEach(call -> functions.add(call.body));
    return functions;
  }

  @Override
  public String engine(String asked, ClassLoader classPath) {
    if (!asked.matches("h2|postgresql|")) {
      throw new InputException(
          "the database must be h2 or postgresql; give a URL with --database, where it is kept out"
              + " of traces");
    } else if (databases.isEmpty() || !asked.isEmpty()) {
      return databases.isEmpty() ? "" : asked;
    }
    return classPath.getResource("org/postgresql/Driver.class") != null ? "postgresql" : "h2";
  }

  @Override
  public Simulation open(Nodes nodes) {
    return new Simulator(new Parts(this, nodes));
  }
}
