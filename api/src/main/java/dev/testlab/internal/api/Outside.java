package dev.testlab.internal.api;

import dev.testlab.NodeRef;
import dev.testlab.View;
import java.util.List;

/** The view of what is known of a node besides its fields. */
public record Outside(NodeRef<?> node) implements View<Outside.Seen> {
  /** The value of that view. */
  public record Seen(boolean isUp, List<Object> effects) {}
}
