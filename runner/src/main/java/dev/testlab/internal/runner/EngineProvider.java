package dev.testlab.internal.runner;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.search.Engine;
import java.util.ServiceLoader;

/** How the runner finds the Spark engine, on which it does not depend. */
public interface EngineProvider {
  /** In the place of a master's URL: take the one that spark-submit was given. */
  String SUBMITTED = "submitted";

  /** Fails with an {@link InputException} if the master cannot be used. */
  void connect(String master);

  Engine open(LoadedModel model, Request request);

  static EngineProvider find() {
    return ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "--spark needs the testlab-spark jar and Spark's own on the class path; the"
                        + " testlab launcher adds them"));
  }
}
