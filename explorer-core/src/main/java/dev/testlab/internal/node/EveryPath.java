package dev.testlab.internal.node;

import dev.testlab.internal.codec.Combinations;
import dev.testlab.internal.table.Chooser;
import dev.testlab.internal.table.RestartPoint;
import java.util.List;

/** Takes a handler down each of its paths in turn. A restart inside it is one more choice. */
public final class EveryPath implements Chooser {
  private final Combinations combinations = new Combinations();
  private int choices;

  @Override
  public int choose(List<?> options) {
    choices++;
    return combinations.choose(options.size());
  }

  @Override
  public boolean restartsAt(RestartPoint point) {
    return combinations.choose(2) == 1;
  }

  /** Moves to the next path, or returns false after the last. */
  public boolean advance() {
    choices = 0;
    return combinations.advance();
  }

  void reset() {
    choices = 0;
    combinations.reset();
  }

  int choicesOnThisPath() {
    return choices;
  }
}
