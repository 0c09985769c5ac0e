package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.model.ModelError;
import java.util.ArrayDeque;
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

  /** By node and past, the oldest first. */
  private final Map<List<Object>, Deque<OpaqueNode>> resting = new LinkedHashMap<>();

  OpaqueNodes(StepTable table, Codec codec) {
    this.table = table;
    this.codec = codec;
  }

  Body bodyOf(Local from, Event event, HandlerContext context) {
    return new Body() {
      private @Nullable OpaqueNode node;
      private @Nullable Past past;

      @Override
      public @Nullable Throwable receive(Object message) {
        return call(take(from.node, requireNonNull(from.past)), from.past, message);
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
      public byte @Nullable [] durableBefore() {
        return null;
      }

      @Override
      public Local finish(Event[] timers, Extras extras) {
        if (node != null && past != null) {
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
      return node.build(new HandlerContext(table, codec, start, local.extras, script(new int[0])));
    }
    replay(node, local.past, null);
    return node.user();
  }

  private OpaqueNode create(int node) {
    return new OpaqueNode(table.definition.nodes().get(node), table.nodeClasses[node]);
  }

  private OpaqueNode take(int node, Past wanted) {
    OpaqueNode found = null;
    Past at = wanted;
    for (; at != null; at = at.before) {
      List<Object> key = List.of(node, at.identity);
      Deque<OpaqueNode> twins = resting.get(key);
      if (twins != null) {
        found = twins.pop();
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
          new HandlerContext(table, codec, past.event, past.extras, script(past.picks));
      Throwable thrown =
          node.call(context, past.before == null ? null : codec.decode(past.event.value, null));
      if (thrown != null || context.outputsOfCall() != past.outputs) {
        throw ModelError.nondeterminism(
            "the opaque node is not deterministic. Rebuilt from its past, it went another way at"
                + " its event "
                + past.length
                + " ("
                + new Narrator(table).step(past.event)
                + "). Give it the executor, clock and random of its Environment, and its keys hash"
                + " codes by value");
      }
    }
  }

  private static Chooser script(int[] picks) {
    return new Chooser() {
      private int next;

      @Override
      public int choose(List<?> options) {
        return next < picks.length ? Math.min(picks[next++], options.size() - 1) : 0;
      }

      @Override
      public boolean restartsAt(RestartPoint point) {
        return false;
      }
    };
  }
}
