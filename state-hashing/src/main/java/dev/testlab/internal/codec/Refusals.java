package dev.testlab.internal.codec;

import java.util.Random;

/** Why a value cannot be copied, and the way out. */
final class Refusals {
  private static final String WAYS_OUT =
      "If it never changes, keep it in a @Constant field of the node; otherwise register"
          + " setup.adapter(...) for it";

  private Refusals() {}

  static UnsupportedValueException closed(Class<?> type, Class<?> closedOwner) {
    if (Random.class.isAssignableFrom(type)) {
      return new UnsupportedValueException(
          "a " + type.getName() + "; draw with context.choose(...), which explores every value");
    }
    String parent = closedOwner == type ? "" : " (it extends " + closedOwner.getName() + ")";
    return new UnsupportedValueException(
        "a " + type.getName() + parent + ", whose fields are closed to reflection. " + WAYS_OUT);
  }

  /** For an odd object of a class that can otherwise be copied. {@code trait} follows "that". */
  static UnsupportedValueException unusual(Class<?> type, String trait) {
    return new UnsupportedValueException(
        "a " + type.getName() + " that " + trait + ". " + WAYS_OUT);
  }

  static UnsupportedValueException capturingLambda() {
    return new UnsupportedValueException(
        "a lambda that captures variables. If it never changes, keep it in a @Constant field of the"
            + " node; otherwise make it a record or a static class");
  }

  static UnsupportedValueException view(Class<?> type) {
    return new UnsupportedValueException(
        "a "
            + type.getName()
            + ", which is a view of another collection or a kind that Testlab cannot copy. Copy it"
            + " with List.copyOf, Set.copyOf, new ArrayDeque<>(...), new HashMap<>(...) or the"
            + " like");
  }
}
