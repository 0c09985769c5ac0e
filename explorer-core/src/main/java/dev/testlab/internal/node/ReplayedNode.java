package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Past;
import dev.testlab.internal.table.Route;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An opaque node. Its local holds only its past, and it gets its objects by going through that
 * again. Objects that a step leaves behind are kept for the next one, so a run in a straight line
 * replays nothing. All others are closed.
 */
final class ReplayedNode implements NodeKind {
  private static final int MAX_PASTS = 48;

  /** The confirmation of a trace runs each step this often. */
  private static final int MAX_TWINS = 20;

  private static final byte[] NO_PAST = {0};

  private final Nodes nodes;
  private final int index;
  private final Codec codec;
  private final @Nullable Doubts doubts;

  /** To be closed at the next {@link #release}. */
  private final List<OpaqueNode> used = new ArrayList<>();

  /** By the identity of their past, the oldest first. */
  private final Map<ByteBuffer, Deque<OpaqueNode>> resting = new LinkedHashMap<>();

  ReplayedNode(Nodes nodes, int index, Codec codec, @Nullable Doubts doubts) {
    this.nodes = nodes;
    this.index = index;
    this.codec = codec;
    this.doubts = doubts;
  }

  @Override
  public Body begin(
      Local from, Event event, HandlerRun context, @Nullable Object @Nullable [] live) {
    return new Body() {
      private @Nullable OpaqueNode node;
      private @Nullable Past past;

      @Override
      public @Nullable Throwable receive(Object message) {
        Object target = live != null ? live[index] : take(requireNonNull(from.past));
        return call((OpaqueNode) requireNonNull(target), from.past, message);
      }

      @Override
      public @Nullable Throwable boot(byte @Nullable [] durable, boolean starts) {
        node = null;
        past = null;
        return starts ? call(create(), null, null) : null;
      }

      private @Nullable Throwable call(
          OpaqueNode target, @Nullable Past before, @Nullable Object message) {
        Extras extras = context.freezeExtras();
        Throwable thrown = target.call(context, message);
        node = target;
        past = new Past(before, event, extras, context.picksOfCall(), context.outputsOfCall());
        return thrown;
      }

      @Override
      public Local finish(Event[] timers, Extras extras) {
        if (live != null) {
          if (live[index] instanceof OpaqueNode earlier) {
            used.add(earlier);
          }
          used.removeIf(other -> other == node);
          live[index] = node;
        } else if (node != null && past != null && canRest(node)) {
          rest(past, node);
        }
        byte[] fields = past == null ? NO_PAST : past.identity.array();
        return nodes.table.local(index, fields, timers, extras, past);
      }
    };
  }

  @Override
  public Object view(Local local) {
    OpaqueNode node = create();
    if (local.past == null) {
      Event start = nodes.table.start(index);
      return node.build(
          new HandlerRun(nodes, codec, start, local.extras, Route.ONLY.chooser(), doubts));
    }
    return replay(node, local.past, null).user();
  }

  @Override
  public void release() {
    used.forEach(OpaqueNode::close);
    used.clear();
  }

  /**
   * Objects that were kept have not seen this run's other answers, and their changes to statics are
   * undone.
   */
  private boolean keepsObjects() {
    return !(doubts != null && doubts.isVarying()) && !nodes.definition.jvm().shared.isChanging();
  }

  /** Nothing would end the threads of suspended tasks. */
  private boolean canRest(OpaqueNode node) {
    return keepsObjects() && !node.otherThreads.hasSuspendedTasks();
  }

  private OpaqueNode create() {
    OpaqueNode created = new OpaqueNode(nodes, index);
    used.add(created);
    return created;
  }

  private OpaqueNode take(Past wanted) {
    for (Past at = keepsObjects() ? wanted : null; at != null; at = at.before) {
      Deque<OpaqueNode> twins = resting.get(at.identity);
      OpaqueNode found = twins == null ? null : twins.pop();
      if (twins != null && twins.isEmpty()) {
        resting.remove(at.identity);
      }
      // The end of an earlier job on this table may have closed it.
      if (found != null && !found.isClosed()) {
        used.add(found);
        return replay(found, wanted, at);
      }
    }
    return replay(create(), wanted, null);
  }

  private void rest(Past past, OpaqueNode node) {
    Deque<OpaqueNode> twins = resting.computeIfAbsent(past.identity, unused -> new ArrayDeque<>());
    if (twins.size() < MAX_TWINS) {
      twins.push(node);
      used.remove(node);
    }
    if (resting.size() > MAX_PASTS) {
      used.addAll(requireNonNull(resting.remove(resting.keySet().iterator().next())));
    }
  }

  /** Takes {@code node} from the past {@code known}, or from nothing, to {@code wanted}. */
  private OpaqueNode replay(OpaqueNode node, Past wanted, @Nullable Past known) {
    Deque<Past> missing = new ArrayDeque<>();
    for (Past past = wanted; past != null && past != known; past = past.before) {
      missing.push(past);
    }
    for (Past past : missing) {
      HandlerRun context =
          new HandlerRun(
              nodes, codec, past.event, past.extras, new Route(past.picks, null).chooser(), doubts);
      Throwable thrown =
          node.call(context, past.before == null ? null : context.messageOf(past.event));
      if (thrown != null || context.outputsOfCall() != past.outputs) {
        throw ModelError.nondeterminism(
            "the opaque node is not deterministic. Rebuilt from its past, it went another way at"
                + " its event "
                + past.length
                + " ("
                + new StepDescriber(nodes).step(past.event)
                + "). It depends on something that outlives it, such as a static or an object that"
                + " its factory captures");
      }
    }
    return node;
  }
}
