package dev.testlab.internal.semantics;

import dev.testlab.internal.codec.Odometer;
import java.util.List;

/** Takes a handler down each of its paths in turn. A restart inside it is one more choice. */
public final class EveryPath implements Chooser {
  private final Odometer odometer = new Odometer();
  private int choices;

  @Override
  public int choose(List<?> options) {
    choices++;
    return odometer.choose(options.size());
  }

  @Override
  public boolean restartsAt(RestartPoint point) {
    return odometer.choose(2) == 1;
  }

  /** Moves to the next path, or returns false after the last. */
  public boolean advance() {
    choices = 0;
    return odometer.advance();
  }

  void reset() {
    choices = 0;
    odometer.reset();
  }

  int choicesOnThisPath() {
    return choices;
  }
}
