package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Local;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ordinary node, always freshly decoded from canonical bytes, so that nothing but the content of
 * its fields can reach a handler.
 */
class CopiedNode implements NodeKind {
  final Nodes nodes;
  private final NodeClass nodeClass;
  private final Codec codec;

  CopiedNode(Nodes nodes, NodeClass nodeClass, Codec codec) {
    this.nodes = nodes;
    this.nodeClass = nodeClass;
    this.codec = codec;
  }

  @Override
  public Object view(Local local) {
    return nodeClass.decode(local.fields, codec, null);
  }

  @Override
  public Body begin(
      Local from, Event event, HandlerRun context, @Nullable Object @Nullable [] live) {
    return new Body() {
      private @Nullable Object node;

      private Object node() {
        node = node != null ? node : live != null ? live[from.node] : view(from);
        return requireNonNull(node);
      }

      @Override
      public @Nullable Throwable receive(Object message) {
        return call(node(), message);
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

      private @Nullable Throwable call(Object target, @Nullable Object message) {
        List<@Nullable Object> before = nodeClass.constants.valuesIn(target);
        Snapshot constants = live != null ? null : nodeClass.changes.beforeHandler(target);
        Throwable thrown = context.call(target, message);
        if (constants != null) {
          nodeClass.changes.afterHandler(target, constants);
        }
        nodeClass.requireKept(target, before, codec);
        return thrown;
      }

      @Override
      public byte[] durable() {
        return nodeClass.encodeDurable(node(), codec);
      }

      @Override
      public Local finish(Event[] timers, Extras extras) {
        if (live != null) {
          live[from.node] = node;
        }
        return nodes.table.local(from.node, nodeClass.encode(node(), codec), timers, extras, null);
      }
    };
  }
}
