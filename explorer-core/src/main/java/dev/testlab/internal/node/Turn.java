package dev.testlab.internal.node;

import dev.testlab.internal.codec.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A step that one call of a service can take. The engine has it as a timer.
 *
 * @param at the line of the user's code. It is no part of what a replay compares
 */
public record Turn(String call, String does, String at) {
  public static final String DOES = "does";
  public static final String AT = "at";

  /** The first option of each choice whose others are faults. */
  public static final String NO_FAULT = "no fault";

  /**
   * Its type is the call, so that a replay can still follow a call whose statements have changed.
   */
  Value value(boolean withLine) {
    Map<String, Value> fields = new LinkedHashMap<>();
    fields.put(DOES, new Value.Text(does));
    fields.put(AT, new Value.Text(withLine ? at : ""));
    return new Value.Struct(call, fields);
  }
}
