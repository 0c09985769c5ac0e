package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.heap.Snapshot;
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
  private final LiveRun.@Nullable LiveNodes live;
  private @Nullable Object node;

  /** With {@code live} nodes nothing is decoded, and the step works on those. */
  CopiedBody(
      StepTable table,
      Codec codec,
      HandlerContext context,
      Local from,
      LiveRun.@Nullable LiveNodes live) {
    this.live = live;
    this.table = table;
    this.codec = codec;
    this.context = context;
    this.from = from;
    this.nodeClass = table.nodeClasses[from.node];
  }

  @Override
  public @Nullable Throwable receive(Object message) {
    node = before();
    return call(node, message);
  }

  @Override
  public @Nullable Throwable boot(byte @Nullable [] durable, boolean starts) {
    Object built = starts ? nodeClass.create(context, codec) : nodeClass.create();
    node = live != null ? built : nodeClass.decode(nodeClass.encode(built, codec), codec, null);
    if (durable != null) {
      nodeClass.restoreDurable(node, durable, codec);
    }
    return starts ? call(node, null) : null;
  }

  private Object before() {
    return live != null
        ? requireNonNull(live.byNode[from.node])
        : nodeClass.decode(from.fields, codec, null);
  }

  private @Nullable Throwable call(Object target, @Nullable Object message) {
    List<@Nullable Object> before = nodeClass.valuesOf(target, nodeClass.constants);
    Snapshot constants = live != null ? null : nodeClass.changes.beforeHandler(target);
    Throwable thrown = context.call(target, message);
    if (constants != null) {
      nodeClass.changes.afterHandler(target, constants);
    }
    nodeClass.requireKept(target, before, codec);
    return thrown;
  }

  @Override
  public byte[] durableBefore() {
    return nodeClass.encodeDurable(before(), codec);
  }

  @Override
  public Local finish(Event[] timers, Extras extras) {
    if (live != null) {
      live.byNode[from.node] = node;
    }
    return table.local(
        from.node, nodeClass.encode(requireNonNull(node), codec), timers, extras, null);
  }
}
