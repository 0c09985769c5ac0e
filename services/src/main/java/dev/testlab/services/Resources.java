package dev.testlab.services;

import dev.testlab.internal.calls.Links;
import dev.testlab.internal.hooks.Clocks;
import dev.testlab.internal.model.InputException;
import java.time.Clock;
import javax.sql.DataSource;

/** What the factory of an app builds it from. */
public final class Resources {
  private final Links links;

  Resources(Links links) {
    this.links = links;
  }

  /** Each statement, commit and rollback through it is a step. A pool may be put around it. */
  public DataSource dataSource(Database database) {
    return links.dataSource(database.spec.index, false);
  }

  /**
   * Returns a data source that stands for a pool: a connection that is closed keeps its session's
   * settings and advisory locks, and any later one may get that session.
   */
  public DataSource pool(Database database) {
    return links.dataSource(database.spec.index, true);
  }

  /**
   * Returns an object of the interface {@code type}, each call of which is a step at the
   * dependency.
   */
  public <P> P port(Class<P> type, Dependency<? extends P> dependency) {
    if (!type.isInterface()) {
      throw new InputException(
          "a port must be an interface, and "
              + type.getName()
              + " is a class; put one in front of it, or let a subclass of it call a port");
    }
    return links.port(type, dependency.spec.index);
  }

  /** Returns the app's clock, which the system's clock also reads. */
  public Clock clock() {
    return Clocks.systemUTC();
  }

  /** Tells whether the app is built for the first time, which is when it may change the schema. */
  public boolean isFirstStart() {
    return links.isFirstBuild();
  }
}
