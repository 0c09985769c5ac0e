package dev.testlab.internal.space;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.api.DerivedView;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.hashing.VectorMap;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.space.Readings.Projection;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.PropertyValues;
import dev.testlab.internal.table.Watch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates properties, once per distinct view. Users' code always gets nodes decoded for it alone,
 * so nobody sees what it changes. One thread uses an instance at a time.
 */
public final class PropertyChecker {
  private static final int MAX_CACHED_VIEWS = 1 << 20;

  /** This many evaluations are made twice, to catch a property that is not deterministic. */
  private static final int DOUBLE_CHECKED = 256;

  private final Semantics semantics;
  private final Codec codec;
  private final Watch.Post post;
  private final PropertySpec[] properties;
  private final Projection[][] projections;
  private final VectorMap[] truths;
  private final int[] view;
  private final int[] watchedNodes;
  private final int bitsPerPropertyValues;
  private final Doubts doubts = new Doubts();

  /** By the id of a local: one more than the id of its {@link PropertyValues}, or 0. */
  private int[] valuesByLocal = {};

  private int evaluations;
  private @Nullable Throwable lastThrown;
  private @Nullable Object lastProjected;

  PropertyChecker(Semantics semantics, Codec codec, Watch.Post post) {
    this.semantics = semantics;
    this.codec = codec;
    this.post = post;
    this.properties = semantics.definition.properties().toArray(new PropertySpec[0]);
    this.projections = semantics.readings.ofProperty.toArray(new Projection[0][]);
    this.truths = new VectorMap[properties.length];
    int widest = 0;
    for (int property = 0; property < properties.length; property++) {
      truths[property] = new VectorMap();
      widest = Math.max(widest, projections[property].length);
    }
    this.view = new int[widest];
    this.watchedNodes = semantics.readings.watchedNodes;
    this.bitsPerPropertyValues = (Long.SIZE - 2) / Math.max(1, watchedNodes.length);
  }

  /** Returns what a property, by index, says of a state. Hot. */
  public Truth truth(int property, int[] states, int at) {
    Projection[] parts = projections[property];
    long hash = 0;
    for (int i = 0; i < parts.length; i++) {
      view[i] =
          readings(semantics.table.local(states[at + Layout.LOCALS + parts[i].node()]))[
              parts[i].index()];
      hash = 0x9E3779B97F4A7C15L * hash + view[i];
    }
    if (readsOneNode(property)) {
      return Truth.of(view[0]);
    }
    hash = Long.rotateLeft(0x9E3779B97F4A7C15L * hash, Integer.SIZE);
    int code = truths[property].get(hash, view, parts.length);
    return code != VectorMap.ABSENT ? Truth.of(code) : learn(property, states, at, hash);
  }

  /**
   * Like {@link #truth}, for a state that is asked about only once. It takes no room in the cache.
   */
  public Truth truthOnce(int property, int[] state) {
    Local[] locals = semantics.table.locals.byId();
    return readsOneNode(property)
        ? truth(property, state, 0)
        : evaluate(properties[property], node -> locals[state[Layout.LOCALS + node]]);
  }

  public boolean readsOneNode(int property) {
    return projections[property].length == 1 && projections[property][0].isWholeProperty();
  }

  /** Returns the index of a property, then all that it reads of a state. */
  public List<Integer> view(int property, int[] states, int at) {
    List<Integer> readings = new ArrayList<>(List.of(property));
    for (Projection part : projections[property]) {
      readings.add(
          readings(semantics.table.local(states[at + Layout.LOCALS + part.node()]))[part.index()]);
    }
    return readings;
  }

  private Truth learn(int property, int[] states, int at, long hash) {
    Truth truth =
        evaluate(
            properties[property], node -> semantics.table.local(states[at + Layout.LOCALS + node]));
    if (truths[property].size() < DOUBLE_CHECKED) {
      Local[] locals = new Local[semantics.layout.nodes];
      Arrays.setAll(locals, node -> semantics.table.local(states[at + Layout.LOCALS + node]));
      semantics.readings.early.add(
          new Readings.Evaluation(properties[property], List.of(locals), truth));
    }
    if (truths[property].size() == MAX_CACHED_VIEWS) {
      truths[property] = new VectorMap();
    }
    truths[property].put(hash, view, projections[property].length, truth.code());
    return truth;
  }

  /** Evaluates a property afresh, and returns what it throws, if anything. */
  public @Nullable Throwable thrownBy(int property, int[] state) {
    return evaluate(
                properties[property], node -> semantics.table.local(state[Layout.LOCALS + node]))
            == Truth.THREW
        ? lastThrown
        : null;
  }

  /** Tells whether a property, by index, can tell two locals of one node apart. */
  public boolean sees(int property, Local from, Local next) {
    int[] before = readings(from);
    int[] after = readings(next);
    for (int index : semantics.readings.indexes[property][from.node]) {
      if (before[index] != after[index]) {
        return true;
      }
    }
    return false;
  }

  /** Returns what the properties see of {@code local}. */
  public PropertyValues propertyValues(Local local) {
    PropertyValues propertyValues = local.propertyValues;
    return propertyValues != null ? propertyValues : read(local, null);
  }

  private int[] readings(Local local) {
    return propertyValues(local).readings;
  }

  /** Tells whether any property can tell two locals of one node apart. */
  boolean differ(Local from, Local next) {
    PropertyValues before = propertyValues(from);
    PropertyValues after = next.propertyValues;
    return before != (after != null ? after : read(next, before));
  }

  /** Reads a local again, and fails if some property now sees something else. */
  public void recheck(Local local) {
    PropertySpec changed = findChanged(local);
    if (changed != null) {
      throw notDeterministic(changed);
    }
  }

  private @Nullable PropertySpec findChanged(Local local) {
    PropertyValues known = local.propertyValues;
    int index = known == null ? -1 : Arrays.mismatch(known.readings, readAfresh(local).readings);
    return index < 0 ? null : semantics.readings.ofNode.get(local.node).get(index).property();
  }

  /**
   * Reads the first {@code locals} locals and the earliest views again, and returns a property that
   * now sees something else.
   */
  @Nullable PropertySpec findChanged(int locals) {
    for (int id = 0; id < locals; id++) {
      PropertySpec changed = findChanged(semantics.table.local(id));
      if (changed != null) {
        return changed;
      }
    }
    for (Readings.Evaluation early : semantics.readings.early) {
      if (evaluate(early.property(), early.locals()::get) != early.truth()) {
        return early.property();
      }
    }
    return null;
  }

  private PropertyValues readAfresh(Local local) {
    List<Projection> parts = semantics.readings.ofNode.get(local.node);
    int[] readings = new int[parts.size()];
    @Nullable Object[] constants = new Object[readings.length];
    IntFunction<Local> only = node -> local;
    for (int i = 0; i < readings.length; i++) {
      Projection part = parts.get(i);
      readings[i] =
          part.isWholeProperty()
              ? evaluate(part.property(), only).code()
              : project(part, local, constants);
    }
    return new PropertyValues(readings, constants);
  }

  private static ModelError notDeterministic(PropertySpec property) {
    return ModelError.nondeterminism(
        "property "
            + property.name()
            + " is not deterministic: it gave two answers for one state. It must depend on nothing"
            + " but its view: not on a static, nor on an object that it captures");
  }

  private PropertyValues read(Local local, @Nullable PropertyValues likely) {
    PropertyValues read = readAfresh(local);
    PropertyValues propertyValues =
        likely != null && Arrays.equals(likely.readings, read.readings)
            ? likely
            : semantics.readings.propertyValuesByNode.get(local.node).intern(read);
    local.propertyValues = propertyValues;
    return propertyValues;
  }

  /**
   * Returns a positive number that two states share only if no property can tell them apart, or 0
   * if the nodes' property values do not fit into one. Hot.
   */
  public long outlook(int[] states, int at) {
    long packed = 1;
    long overflow = 0;
    for (int node : watchedNodes) {
      int local = states[at + Layout.LOCALS + node];
      int known = local < valuesByLocal.length ? valuesByLocal[local] : 0;
      int id = (known != 0 ? known : learnValues(local)) - 1;
      overflow |= (long) id >>> bitsPerPropertyValues;
      packed = packed << bitsPerPropertyValues | id;
    }
    return overflow == 0 ? packed : 0;
  }

  private int learnValues(int local) {
    valuesByLocal =
        local < valuesByLocal.length ? valuesByLocal : Arrays.copyOf(valuesByLocal, 2 * local + 16);
    valuesByLocal[local] = propertyValues(semantics.table.local(local)).id() + 1;
    return valuesByLocal[local];
  }

  private int project(Projection part, Local local, @Nullable Object[] constants) {
    if (part.view() instanceof DerivedView) {
      doubts.clear();
      byte[] bytes = bytesOf(part, local);
      Object value = lastProjected;
      if (bytes == null
          || !(doubts.isEmpty()
              || doubts.allAgree(() -> Arrays.equals(bytes, bytesOf(part, local))))) {
        // The whole node stands for the view. That tells more apart, so nothing is missed.
        return idOfWhole(local);
      }
      constants[part.index()] = isConstant(value) ? value : null;
      return semantics.readings.idOf(bytes, false);
    }
    // An opaque node is built from its disk as well as from its past.
    return semantics.nodes.classes[local.node].isOpaque
        ? idOfWhole(local)
        : semantics.readings.idOf(local.fields, true);
  }

  /** Tells whether a JVM has only one object with this value. */
  private static boolean isConstant(@Nullable Object value) {
    return value instanceof Enum
        || value instanceof Boolean
        || (value instanceof Integer number && number == number.byteValue());
  }

  private int idOfWhole(Local local) {
    return semantics.readings.idOf(
        local.extras == Extras.NONE
            ? local.fields
            : ByteBuffer.allocate(local.fields.length + Long.BYTES)
                .put(local.fields)
                .putLong(local.extras.hash())
                .array(),
        true);
  }

  /** Returns null if the view throws, or its value cannot be encoded. */
  private byte @Nullable [] bytesOf(Projection part, Local local) {
    ViewCall call = new ViewCall(semantics, codec, doubts, node -> local, node -> null);
    return call.run(
        part.property(),
        post,
        () -> {
          lastProjected = call.valueOf(part.view());
          return codec.encodeWithViews(lastProjected);
        },
        thrown -> null);
  }

  private Truth evaluate(PropertySpec property, IntFunction<Local> locals) {
    doubts.clear();
    // The first evaluations build every node, and so would notice a view that is not deterministic.
    ViewCall call = new ViewCall(semantics, codec, doubts, locals, node -> null);
    Truth truth =
        evaluateOnce(property, evaluations < DOUBLE_CHECKED ? call : call.withConstants());
    if (truth == Truth.TRIGGERED) {
      semantics.tally.noteTrigger(property);
    }
    if (evaluations < DOUBLE_CHECKED || !doubts.isEmpty()) {
      requireSteady(property, locals, truth);
    }
    return truth;
  }

  private void requireSteady(PropertySpec property, IntFunction<Local> locals, Truth truth) {
    BooleanSupplier agrees =
        () ->
            evaluateOnce(property, new ViewCall(semantics, codec, doubts, locals, node -> null))
                == truth;
    if (evaluations < DOUBLE_CHECKED) {
      evaluations++;
      if (!agrees.getAsBoolean()) {
        throw notDeterministic(property);
      }
    }
    Optional<String> cause = doubts.settle(agrees);
    if (cause.isPresent()) {
      throw ModelError.nondeterminism(
          "property " + property.name() + " is not deterministic: " + cause.get());
    }
  }

  /** Evaluates a property, by index, on the live objects of each node that has any. */
  Truth evaluateLive(
      int property, IntFunction<Local> locals, IntFunction<@Nullable Object> liveNodes) {
    return evaluateOnce(
        properties[property], new ViewCall(semantics, codec, null, locals, liveNodes));
  }

  private Truth evaluateOnce(PropertySpec property, ViewCall call) {
    return call.run(
        property,
        post,
        () -> {
          Readings.Tree view = requireNonNull(semantics.readings.trees.get(property));
          boolean holds = call.test(property.holds(), view);
          // Asked even where its answer does not matter, since it may throw.
          boolean isTriggered = property.trigger() != null && call.test(property.trigger(), view);
          return holds ? Truth.TRUE : isTriggered ? Truth.TRIGGERED : Truth.FALSE;
        },
        thrown -> {
          if (thrown instanceof ModelError error) {
            throw error;
          } else if (thrown instanceof InputException || thrown instanceof LinkageError) {
            throw new ModelError(
                ModelError.kindOf(thrown),
                "property "
                    + property.name()
                    + " cannot be evaluated: "
                    + Throwables.summary(thrown));
          }
          lastThrown = thrown;
          return Truth.THREW;
        });
  }

  /** Returns the nodes that some property reads. */
  public BitSet watchedNodes() {
    BitSet nodes = new BitSet();
    IntStream.of(watchedNodes).forEach(nodes::set);
    return nodes;
  }

  /** Returns the nodes that one property, by index, reads. */
  public int[] nodesReadBy(int property) {
    return Stream.of(projections[property]).mapToInt(Projection::node).toArray();
  }
}
