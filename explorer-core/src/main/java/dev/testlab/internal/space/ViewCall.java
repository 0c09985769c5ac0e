package dev.testlab.internal.space;

import static java.util.Objects.requireNonNull;

import dev.testlab.View;
import dev.testlab.internal.api.DerivedView;
import dev.testlab.internal.api.Outside;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.PropertyScope;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.node.NodeKind;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.PropertyValues;
import dev.testlab.internal.table.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call into the code of a property: it builds the nodes that the views read, and sets the
 * scope.
 */
final class ViewCall {
  private final Semantics semantics;
  private final Codec codec;
  private final @Nullable Doubts doubts;
  private final IntFunction<Local> locals;
  private final IntFunction<@Nullable Object> liveNodes;
  private final PropertyScope scope;
  private boolean usesConstants;
  private final List<NodeKind> used = new ArrayList<>(1);

  /** A node for which {@code liveNodes} has no object is built from its local. */
  ViewCall(
      Semantics semantics,
      Codec codec,
      @Nullable Doubts doubts,
      IntFunction<Local> locals,
      IntFunction<@Nullable Object> liveNodes) {
    this.semantics = semantics;
    this.codec = codec;
    this.doubts = doubts;
    this.locals = locals;
    this.liveNodes = liveNodes;
    this.scope = new PropertyScope(semantics.definition.jvm(), doubts);
  }

  /** Runs {@code work}, and hands what it throws to {@code onThrow}, unless memory has run out. */
  @SuppressWarnings("NullAway") // Without a failure, the result is what the work returned.
  <T extends @Nullable Object> T run(
      PropertySpec property, Watch.Post post, Supplier<T> work, Function<Throwable, T> onThrow) {
    Jvm jvm = semantics.definition.jvm();
    Lock turn = jvm.shared.enter();
    Jvm.Entered outer = jvm.enter(null);
    post.enter(() -> "property " + property.name());
    if (doubts != null) {
      doubts.beginRun();
    }
    T result = null;
    Throwable failure = null;
    try {
      result = work.get();
    } catch (Throwable thrown) {
      failure = thrown;
    } finally {
      used.forEach(NodeKind::release);
      post.leave();
      outer.leave();
      jvm.shared.leave(turn);
    }
    if (failure != null && Throwables.isOutOfMemory(failure)) {
      throw (OutOfMemoryError) failure;
    }
    ModelError.requireNoMistake(jvm);
    if (scope.refusal() != null) {
      throw new ModelError("property " + property.name() + ": " + scope.refusal().getMessage());
    }
    return failure != null ? onThrow.apply(failure) : result;
  }

  /** Lets it take the {@link PropertyValues#constants} of the locals that have been read. */
  ViewCall withConstants() {
    usesConstants = true;
    return this;
  }

  boolean test(Predicate<@Nullable Object> predicate, Readings.Tree view) {
    Object value = valueOf(view);
    Scopes.swap(scope);
    boolean holds = predicate.test(value);
    Scopes.swap(null);
    return holds;
  }

  private Object valueOf(Readings.Tree tree) {
    if (tree.projection() != null || !usesConstants) {
      return valueOf(tree.view());
    }
    List<Object> values = new ArrayList<>(tree.inputs().length);
    for (Readings.Tree input : tree.inputs()) {
      Readings.Projection part = input.projection();
      PropertyValues known = part == null ? null : locals.apply(part.node()).propertyValues;
      Object constant = known == null ? null : known.constants[requireNonNull(part).index()];
      values.add(constant != null ? constant : valueOf(input));
    }
    return combine((DerivedView) tree.view(), values);
  }

  Object valueOf(View<?> part) {

    if (part instanceof NodeSpec<?> node) {
      Object live = liveNodes.apply(node.index());
      if (live != null) {
        return live;
      }
      NodeKind kind = semantics.nodes.kindOf(node.index(), codec, doubts);
      used.add(kind);
      return kind.view(locals.apply(node.index()));
    }
    if (part instanceof Outside outside) {
      Local local = locals.apply(((NodeSpec<?>) outside.node()).index());
      return new Outside.Seen(
          !local.isDown(),
          local.extras.effects.stream()
              .map(effect -> requireNonNull(codec.decode(effect.value, null)))
              .toList());
    }
    DerivedView derived = (DerivedView) part;
    List<Object> values = new ArrayList<>(derived.inputs().size());
    for (Object input : derived.inputs()) {
      values.add(valueOf((View<?>) input));
    }
    return combine(derived, values);
  }

  private Object combine(DerivedView derived, List<Object> values) {
    // If it throws, the end of the run puts the scope back.
    Scopes.swap(scope);
    Object value = derived.combine().apply(values);
    Scopes.swap(null);
    return value;
  }
}
