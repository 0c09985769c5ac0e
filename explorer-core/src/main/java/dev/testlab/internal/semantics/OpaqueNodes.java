package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.model.ModelError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives opaque nodes their objects, by replaying their past. Objects that a step leaves behind are
 * kept for the next one, so a run in a straight line replays nothing. One thread uses an instance
 * at a time.
 */
final class OpaqueNodes {
  private static final int MAX_PASTS = 48;

  /** The confirmation of a trace runs each step this often. */
  private static final int MAX_TWINS = 20;

  private static final byte[] NO_PAST = {0};

  private final StepTable table;
  private final Codec codec;
  private final @Nullable Doubts doubts;

  /** Those that have been handed out since the last {@link #closeUsed}. */
  private final List<OpaqueNode> used = new ArrayList<>();

  /** By node and past, the oldest first. */
  private final Map<List<Object>, Deque<OpaqueNode>> resting = new LinkedHashMap<>();

  OpaqueNodes(StepTable table, Codec codec, @Nullable Doubts doubts) {
    this.doubts = doubts;
    this.table = table;
    this.codec = codec;
  }

  Body bodyOf(Local from, Event event, HandlerContext context, LiveRun.@Nullable LiveNodes live) {
    return new Body() {
      private @Nullable OpaqueNode node;
      private @Nullable Past past;

      @Override
      public @Nullable Throwable receive(Object message) {
        OpaqueNode target =
            live != null
                ? (OpaqueNode) requireNonNull(live.byNode[from.node])
                : take(from.node, requireNonNull(from.past));
        return call(target, from.past, message);
      }

      @Override
      public @Nullable Throwable boot(byte @Nullable [] durable, boolean starts) {
        node = null;
        past = null;
        return starts ? call(create(from.node), null, null) : null;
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
      public void close() {
        closeUsed();
      }

      @Override
      public byte @Nullable [] durableBefore() {
        return null;
      }

      @Override
      public Local finish(Event[] timers, Extras extras) {
        if (live != null) {
          if (live.byNode[from.node] instanceof OpaqueNode earlier) {
            used.add(earlier);
          }
          used.removeIf(other -> other == node);
          live.byNode[from.node] = node;
        } else if (node != null
            && past != null
            && keepsObjects()
            && !node.otherThreads.hasSuspendedTasks()) {
          rest(from.node, past, node);
        }
        return table.local(
            from.node, past == null ? NO_PAST : past.identity.array(), timers, extras, past);
      }
    };
  }

  /** Returns the user's node as it is in {@code local}, for a view. Nobody else gets it. */
  Object rebuild(Local local) {
    OpaqueNode node = create(local.node);
    if (local.past == null) {
      Event start = table.start(local.node);
      return node.build(
          new HandlerContext(table, codec, start, local.extras, Route.ONLY.chooser(), doubts));
    }
    replay(node, local.past, null);
    return node.user();
  }

  /**
   * Objects that were kept have not seen this run's other answers, and their changes to statics are
   * undone.
   */
  private boolean keepsObjects() {
    return !(doubts != null && doubts.isVarying()) && !table.definition.jvm().shared.isChanging();
  }

  private OpaqueNode create(int node) {
    OpaqueNode created =
        new OpaqueNode(table.definition.nodes().get(node), table.nodeClasses[node]);
    used.add(created);
    return created;
  }

  /** A node with suspended tasks is never kept, since nothing would end their threads. */
  void closeUsed() {
    used.forEach(node -> node.otherThreads.close(table.definition.jvm()));
    used.clear();
  }

  private OpaqueNode take(int node, Past wanted) {
    OpaqueNode found = null;
    Past at = wanted;
    for (at = keepsObjects() ? at : null; at != null; at = at.before) {
      List<Object> key = List.of(node, at.identity);
      Deque<OpaqueNode> twins = resting.get(key);
      if (twins != null) {
        found = twins.pop();
        used.add(found);
        if (twins.isEmpty()) {
          resting.remove(key);
        }
        break;
      }
    }
    found = found != null ? found : create(node);
    replay(found, wanted, at);
    return found;
  }

  private void rest(int node, Past past, OpaqueNode objects) {
    Deque<OpaqueNode> twins =
        resting.computeIfAbsent(List.of(node, past.identity), unused -> new ArrayDeque<>());
    if (twins.size() < MAX_TWINS) {
      twins.push(objects);
    }
    if (resting.size() > MAX_PASTS) {
      resting.remove(resting.keySet().iterator().next());
    }
  }

  /** Takes {@code node} from the past {@code known}, or from nothing, to {@code wanted}. */
  private void replay(OpaqueNode node, Past wanted, @Nullable Past known) {
    Deque<Past> missing = new ArrayDeque<>();
    for (Past past = wanted; past != null && past != known; past = past.before) {
      missing.push(past);
    }
    for (Past past : missing) {
      HandlerContext context =
          new HandlerContext(
              table, codec, past.event, past.extras, new Route(past.picks, null).chooser(), doubts);
      Throwable thrown =
          node.call(context, past.before == null ? null : context.messageOf(past.event));
      if (thrown != null || context.outputsOfCall() != past.outputs) {
        throw ModelError.nondeterminism(
            "the opaque node is not deterministic. Rebuilt from its past, it went another way at"
                + " its event "
                + past.length
                + " ("
                + new StepDescriber(table).step(past.event)
                + "). It depends on something that outlives it, such as a static or an object that"
                + " its factory captures");
      }
    }
  }
}
