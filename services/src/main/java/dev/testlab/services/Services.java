package dev.testlab.services;

import static java.util.Objects.requireNonNull;

import dev.testlab.Setup;
import dev.testlab.internal.model.Subsystem;
import dev.testlab.internal.system.Declarations;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The apps, databases and dependencies of a model. Testlab runs the apps' own code, and tries every
 * order of their statements, commits, locks and calls of dependencies.
 *
 * <p>Each model of services also has the property {@code no_deadlock}, and for each call one that
 * it returns in some run.
 */
public final class Services {
  private final Setup setup;
  private final Declarations declared;

  private Services(Setup setup, Declarations declared) {
    this.setup = setup;
    this.declared = declared;
  }

  /** Returns the services of the model that {@code setup} declares. */
  public static Services of(Setup setup) {
    if (!(setup instanceof Subsystem.Host host)) {
      throw new IllegalArgumentException("Services.of needs the very Setup that define was given");
    }
    return new Services(setup, (Declarations) host.subsystem(Declarations::new));
  }

  /** Declares a database. The {@code statements} make its schema and its first rows. */
  public Database database(String name, String... statements) {
    return new Database(declared, declared.database(name, List.of(statements)));
  }

  /**
   * Declares a provider, a broker or the like, by a fake of it. The fake is copied like a node, and
   * serves one call at a time.
   */
  public <D> Dependency<D> dependency(String name, Supplier<D> fake) {
    return new Dependency<>(declared, declared.dependency(name, requireNonNull(fake, "fake")));
  }

  /**
   * Declares one process. The factory runs again after each crash. An app that is {@link
   * AutoCloseable} is closed when Testlab is done with it.
   */
  public <S> App<S> app(String name, Function<Resources, S> factory) {
    requireNonNull(factory, "factory");
    return new App<>(declared, declared.app(name, links -> factory.apply(new Resources(links))));
  }

  /**
   * Adds the property that each run without a fault ends like some run of the same calls one at a
   * time. A call that changed nothing may be left out of that run if it threw SQL state 40001 or
   * 40P01, or one of {@code aborts}.
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  public final void asIfSerial(String name, Class<? extends Throwable>... aborts) {
    declared.asIfSerial(name, List.of(aborts), setup);
  }

  /**
   * Counts the classes whose names start like this as your own, so that accesses to their fields
   * are steps. Others in a jar are taken to be thread-safe.
   */
  public Services watch(String... packages) {
    declared.require(
        Stream.of(packages).noneMatch(String::isBlank),
        "watch needs the name of a package or a class");
    declared.watched.addAll(List.of(packages));
    return this;
  }
}
