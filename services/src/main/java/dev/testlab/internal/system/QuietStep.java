package dev.testlab.internal.system;

import dev.testlab.internal.node.Simulation;
import dev.testlab.internal.node.Turn;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A step that is no part of the search. It takes no fault, and has no trace to keep secrets from.
 */
record QuietStep(ToIntFunction<List<String>> chooser, Runnable timeCheck)
    implements Simulation.Step {
  @Override
  public int choose(List<String> options) {
    return options.size() == 1 || options.get(0).equals(Turn.NO_FAULT)
        ? 0
        : chooser.applyAsInt(options);
  }

  @Override
  public void noteSecret(Object value) {}

  @Override
  public void noteCode() {}

  @Override
  public void requireTime() {
    timeCheck.run();
  }
}
