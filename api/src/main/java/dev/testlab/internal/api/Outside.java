package dev.testlab.internal.api;

import java.util.List;

/** The view of what is known of a node besides its fields. */
public interface Outside {
  /** The value of that view. */
  record Seen(boolean isUp, List<Object> effects) {}

  Object node();
}
