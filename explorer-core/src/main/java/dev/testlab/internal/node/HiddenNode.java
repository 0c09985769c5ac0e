package dev.testlab.internal.node;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import org.jspecify.annotations.Nullable;

/**
 * Holds what belongs to no node of the model: the partition in force, or the true time. It has no
 * handler.
 */
final class HiddenNode extends CopiedNode {
  HiddenNode(Nodes nodes, NodeClass placeholder, Codec codec) {
    super(nodes, placeholder, codec);
  }

  @Override
  public @Nullable Local withoutHandler(Local from, Event event) {
    return switch (event.kind) {
      case PARTITION, HEAL -> nodes.faults.cuts.after(from, event);
      case WAIT -> nodes.table.withClock(from, event.number);
      default -> null;
    };
  }
}
