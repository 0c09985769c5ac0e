package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.View;
import dev.testlab.internal.api.DerivedView;
import dev.testlab.internal.api.Outside;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnspecifiedOrder;
import dev.testlab.internal.hashing.VectorMap;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.semantics.Readings.Projection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates properties, once per distinct view. Users' code always gets nodes decoded for it alone,
 * so nobody sees what it changes. One thread uses an instance at a time.
 */
public final class PropertyChecker {
  private static final int MAX_CACHED_VIEWS = 1 << 20;

  /** This many evaluations are made twice, to catch a property that is not deterministic. */
  private static final int DOUBLE_CHECKED = 256;

  private final StepTable table;
  private final Codec codec;
  private final Watch.Post post;
  private final PropertySpec[] properties;
  private final Projection[][] projections;
  private final VectorMap[] truths;
  private final int[] view;
  private final int[] watchedNodes;
  private final int bitsPerSight;
  private int evaluations;
  private @Nullable Throwable lastThrown;

  PropertyChecker(StepTable table, Codec codec, Watch.Post post) {
    this.table = table;
    this.codec = codec;
    this.post = post;
    this.properties = table.definition.properties().toArray(new PropertySpec[0]);
    this.projections = table.readings.ofProperty.toArray(new Projection[0][]);
    this.truths = new VectorMap[properties.length];
    int widest = 0;
    for (int property = 0; property < properties.length; property++) {
      truths[property] = new VectorMap();
      widest = Math.max(widest, projections[property].length);
    }
    this.view = new int[widest];
    this.watchedNodes = table.readings.watchedNodes;
    this.bitsPerSight = (Long.SIZE - 2) / Math.max(1, watchedNodes.length);
  }

  /** Returns what a property, by index, says of a state. Hot. */
  public Truth truth(int property, int[] states, int at) {
    Projection[] parts = projections[property];
    long hash = 0;
    for (int i = 0; i < parts.length; i++) {
      view[i] =
          readings(table.local(states[at + Layout.LOCALS + parts[i].node()]))[parts[i].index()];
      hash = 0x9E3779B97F4A7C15L * hash + view[i];
    }
    if (readsOneNode(property)) {
      return Truth.of(view[0]);
    }
    hash = Long.rotateLeft(0x9E3779B97F4A7C15L * hash, Integer.SIZE);
    int code = truths[property].get(hash, view, parts.length);
    return code != VectorMap.ABSENT ? Truth.of(code) : learn(property, states, at, hash);
  }

  public boolean readsOneNode(int property) {
    return projections[property].length == 1 && projections[property][0].isWholeProperty();
  }

  /** Returns the index of a property, then all that it reads of a state. */
  public List<Integer> view(int property, int[] states, int at) {
    List<Integer> readings = new ArrayList<>(List.of(property));
    for (Projection part : projections[property]) {
      readings.add(readings(table.local(states[at + Layout.LOCALS + part.node()]))[part.index()]);
    }
    return readings;
  }

  private Truth learn(int property, int[] states, int at, long hash) {
    Truth truth =
        evaluate(properties[property], node -> table.local(states[at + Layout.LOCALS + node]));
    if (truths[property].size() == MAX_CACHED_VIEWS) {
      truths[property] = new VectorMap();
    }
    truths[property].put(hash, view, projections[property].length, truth.code());
    return truth;
  }

  /** Evaluates a property afresh, and returns what it throws, if anything. */
  public @Nullable Throwable thrownBy(int property, int[] state) {
    return evaluate(properties[property], node -> table.local(state[Layout.LOCALS + node]))
            == Truth.THREW
        ? lastThrown
        : null;
  }

  /** Tells whether a property, by index, can tell two locals of one node apart. */
  public boolean sees(int property, Local from, Local next) {
    int[] before = readings(from);
    int[] after = readings(next);
    for (int index : table.readings.indexes[property][from.node]) {
      if (before[index] != after[index]) {
        return true;
      }
    }
    return false;
  }

  /** Returns what the properties see of {@code local}. */
  public Sight sight(Local local) {
    Sight sight = local.sight;
    return sight != null ? sight : read(local, null);
  }

  private int[] readings(Local local) {
    return sight(local).readings;
  }

  /** Tells whether any property can tell two locals of one node apart. */
  boolean differ(Local from, Local next) {
    Sight before = sight(from);
    Sight after = next.sight;
    return before != (after != null ? after : read(next, before));
  }

  /** Reads a local again, and fails if some property now sees something else. */
  public void recheck(Local local) {
    Sight known = local.sight;
    int index = known == null ? -1 : Arrays.mismatch(known.readings, readAfresh(local));
    if (index >= 0) {
      throw notDeterministic(table.readings.ofNode.get(local.node).get(index).property());
    }
  }

  private int[] readAfresh(Local local) {
    List<Projection> parts = table.readings.ofNode.get(local.node);
    int[] readings = new int[parts.size()];
    IntFunction<Local> only = node -> local;
    for (int i = 0; i < readings.length; i++) {
      Projection part = parts.get(i);
      readings[i] =
          part.isWholeProperty() ? evaluate(part.property(), only).code() : project(part, local);
    }
    return readings;
  }

  private static ModelError notDeterministic(PropertySpec property) {
    return ModelError.nondeterminism(
        "property "
            + property.name()
            + " is not deterministic: it gave two answers for one state. It must depend on nothing"
            + " but its view: not on a static, nor on the order of a Set.of or Map.of");
  }

  private Sight read(Local local, @Nullable Sight likely) {
    int[] readings = readAfresh(local);
    Sight sight =
        likely != null && Arrays.equals(likely.readings, readings)
            ? likely
            : table.readings.sights.get(local.node).intern(new Sight(readings));
    local.sight = sight;
    return sight;
  }

  /**
   * Returns a positive number that two states share only if no property can tell them apart, or 0
   * if the nodes' sights do not fit into one. Hot.
   */
  public long outlook(int[] states, int at) {
    Local[] locals = table.locals.byId();
    long packed = 1;
    long overflow = 0;
    for (int node : watchedNodes) {
      long id = sight(locals[states[at + Layout.LOCALS + node]]).id();
      overflow |= id >>> bitsPerSight;
      packed = packed << bitsPerSight | id;
    }
    return overflow == 0 ? packed : 0;
  }

  private int project(Projection part, Local local) {
    if (part.view() instanceof DerivedView) {
      post.enter(() -> "property " + part.property().name());
      try {
        return table.readings.idOf(
            codec.encodeWithViews(valueOf(part.view(), node -> local)), false);
      } catch (Throwable thrown) {
        if (Throwables.isOutOfMemory(thrown)) {
          throw (OutOfMemoryError) thrown;
        }
        // The whole node then stands for the view. That tells more apart, so nothing is missed.
        return idOfWhole(local);
      } finally {
        post.leave();
      }
    }
    // An opaque node is built from its disk as well as from its past.
    return table.nodeClasses[local.node].isOpaque
        ? idOfWhole(local)
        : table.readings.idOf(local.fields, true);
  }

  private int idOfWhole(Local local) {
    return table.readings.idOf(
        local.extras == Extras.NONE
            ? local.fields
            : ByteBuffer.allocate(local.fields.length + Long.BYTES)
                .put(local.fields)
                .putLong(local.extras.hash())
                .array(),
        true);
  }

  private Truth evaluate(PropertySpec property, IntFunction<Local> locals) {
    Truth truth = evaluateOnce(property, locals);
    if (truth == Truth.TRIGGERED) {
      table.tally.noteTrigger(property);
    }
    if (evaluations < DOUBLE_CHECKED) {
      evaluations++;
      UnspecifiedOrder.reverse(true);
      try {
        if (evaluateOnce(property, locals) != truth) {
          throw notDeterministic(property);
        }
      } finally {
        UnspecifiedOrder.reverse(false);
      }
    }
    return truth;
  }

  private Truth evaluateOnce(PropertySpec property, IntFunction<Local> locals) {
    post.enter(() -> "property " + property.name());
    try {
      boolean holds = property.holds().test(valueOf(property.view(), locals));
      // Asked even where its answer does not matter, since it may throw.
      boolean isTriggered =
          property.trigger() != null && property.trigger().test(valueOf(property.view(), locals));
      return holds ? Truth.TRUE : isTriggered ? Truth.TRIGGERED : Truth.FALSE;
    } catch (ModelError e) {
      throw e;
    } catch (InputException | LinkageError e) {
      throw new ModelError(
          ModelError.kindOf(e),
          "property " + property.name() + " cannot be evaluated: " + Throwables.summary(e));
    } catch (Throwable thrown) {
      if (Throwables.isOutOfMemory(thrown)) {
        throw (OutOfMemoryError) thrown;
      }
      lastThrown = thrown;
      return Truth.THREW;
    } finally {
      post.leave();
    }
  }

  private Object valueOf(View<?> part, IntFunction<Local> locals) {
    if (part instanceof NodeSpec<?> node) {
      Local local = locals.apply(node.index());
      return node.opaque() != null
          ? new OpaqueNodes(table, codec).rebuild(local)
          : table.nodeClasses[node.index()].decode(local.fields, codec, null);
    }
    if (part instanceof Outside outside) {
      Local local = locals.apply(((NodeSpec<?>) outside.node()).index());
      return new Outside.Seen(
          !local.isDown(),
          local.extras.effects.stream()
              .map(effect -> requireNonNull(codec.decode(effect.value, null)))
              .toList());
    }
    DerivedView<?> derived = (DerivedView<?>) part;
    List<Object> values = new ArrayList<>(derived.inputs().size());
    for (View<?> input : derived.inputs()) {
      values.add(valueOf(input, locals));
    }
    return derived.combine().apply(values);
  }
}
