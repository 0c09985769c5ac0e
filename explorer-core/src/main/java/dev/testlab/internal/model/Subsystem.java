package dev.testlab.internal.model;

import dev.testlab.NodeRef;
import dev.testlab.Setup;
import java.util.List;
import java.util.function.Function;

/** What another module has declared in a model. It runs as one node, {@link World#SERVICES}. */
public interface Subsystem {
  /** A {@link Setup} that takes a subsystem. */
  interface Host {
    /** Returns the model's subsystem, which {@code create} builds from its node the first time. */
    Subsystem subsystem(Function<NodeRef<Object>, Subsystem> create);
  }

  /** Adds its crashes and its own properties, once the model has declared all else. */
  void finish(Setup setup);

  /** Returns the packages of libraries whose memory it watches like that of the user's classes. */
  List<String> watchedPackages();

  /** Returns the users' functions that it holds. */
  List<Object> functions();

  /**
   * Returns the name of the engine for its databases, given what the user asked for, if anything.
   */
  String engine(String asked, ClassLoader classPath);
}
