package dev.testlab.internal.explain;

import dev.testlab.internal.search.Statement;
import java.util.List;

/** The parts of a {@link Why}. */
public enum Phrase {
  PASSES,
  PASSES_FOR_A_WHILE,
  WITHOUT_STEP,
  GETS_WHAT_IS_LOST,
  NO_FAULT,
  OTHER_CHOICE,
  CHOOSING,
  BEFORE,
  GETS_BEFORE,
  CALL_GOES_FIRST,
  STEP,
  STEP_OF_NO_NODE,
  GETS,
  FIRES,
  HAS,
  FROM,
  AGAIN;

  Statement of(Object... facts) {
    return new Statement(this, List.of(facts));
  }
}
