package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ordinary node, always freshly decoded from canonical bytes, so that nothing but the content of
 * its fields can reach a handler.
 */
final class CopiedBody implements Body {
  private final StepTable table;
  private final Codec codec;
  private final HandlerContext context;
  private final Local from;
  private final NodeClass nodeClass;
  private @Nullable Object node;

  CopiedBody(StepTable table, Codec codec, HandlerContext context, Local from) {
    this.table = table;
    this.codec = codec;
    this.context = context;
    this.from = from;
    this.nodeClass = table.nodeClasses[from.node];
  }

  @Override
  public @Nullable Throwable receive(Object message) {
    node = nodeClass.decode(from.fields, codec, null);
    return call(node, message);
  }

  @Override
  public @Nullable Throwable boot(byte @Nullable [] durable, boolean starts) {
    node = nodeClass.decode(nodeClass.encode(nodeClass.create(), codec), codec, null);
    if (durable != null) {
      nodeClass.restoreDurable(node, durable, codec);
    }
    return starts ? call(node, null) : null;
  }

  @Nullable Object node() {
    return node;
  }

  private @Nullable Throwable call(Object target, @Nullable Object message) {
    List<@Nullable Object> before = nodeClass.beforeHandler(target, codec);
    Throwable thrown = context.call(target, message);
    nodeClass.requireKept(target, before, codec);
    return thrown;
  }

  @Override
  public byte[] durableBefore() {
    return nodeClass.encodeDurable(nodeClass.decode(from.fields, codec, null), codec);
  }

  @Override
  public Local finish(Event[] timers, Extras extras) {
    return table.local(
        from.node, nodeClass.encode(requireNonNull(node), codec), timers, extras, null);
  }
}
