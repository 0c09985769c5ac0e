package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.codec.Blanks;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Fields;
import dev.testlab.internal.codec.UnspecifiedOrder;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.Assertions;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.Throwables;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies one node to and from bytes, minding which of its fields are durable and which constant.
 */
final class NodeClass {
  final Class<?> type;
  private final NodeSpec<?> spec;
  private final Object prototype;

  /** A record or lambda cannot be filled field by field, and is copied as a value. */
  private final boolean isValue;

  private final Fields state;
  private final Fields durable;
  private final Fields constants;

  /** The content of each constant as the factory first gave it; null where it cannot be encoded. */
  private final List<byte @Nullable []> constantContents = new ArrayList<>();

  NodeClass(NodeSpec<?> spec) {
    this.spec = spec;
    this.prototype = callFactory();
    this.type = prototype.getClass();
    this.isValue = type.isRecord() || type.isHidden();
    Fields all;
    try {
      all = Fields.of(isValue ? Object.class : type);
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
    this.state = all.where(field -> !field.isAnnotationPresent(Constant.class));
    this.durable = all.where(field -> field.isAnnotationPresent(Durable.class));
    this.constants = all.where(field -> field.isAnnotationPresent(Constant.class));
    Assertions.requireOn(type);
    refuseMarked(
        type,
        field -> Modifier.isStatic(field.getModifiers()),
        "is static; only a node's instance fields can be @Durable or @Constant");
    refuseMarked(
        type,
        field -> isValue,
        "belongs to a record, which cannot be filled field by field; make the node a class");
    refuseMarked(
        type,
        field ->
            field.isAnnotationPresent(Durable.class) && field.isAnnotationPresent(Constant.class),
        "is both @Durable and @Constant; a constant outlives a restart anyway, so keep one");
    if (state.size() > 0 && callFactory() == prototype) {
      throw new InputException(
          "the factory of node "
              + spec.name()
              + " returns the same object each time; it must build a new one, as in () -> new "
              + type.getSimpleName()
              + "(...)");
    }
  }

  /** Checks a class that is met inside a node, a message or a view. */
  static void inspectPart(Class<?> type) {
    if (Context.class.isAssignableFrom(type)
        || Setup.class.isAssignableFrom(type)
        || View.class.isAssignableFrom(type)) {
      throw new UnsupportedValueException(
          "a Context, Setup or NodeRef, which is valid only in the call that it is passed to; keep"
              + " an Address instead");
    }
    Assertions.requireOn(type);
    List<Field> marked = marked(type);
    if (!marked.isEmpty()) {
      throw new UnsupportedValueException(
          "a "
              + type.getSimpleName()
              + " whose field "
              + marked.get(0).getName()
              + " is marked @Durable or @Constant. Those marks work only on a node's own fields;"
              + " put the mark on the node's field that holds this object");
    }
  }

  private static void refuseMarked(Class<?> type, Predicate<Field> isWrong, String why) {
    for (Field field : marked(type)) {
      if (isWrong.test(field)) {
        throw new InputException(
            "the field " + type.getSimpleName() + "." + field.getName() + " " + why);
      }
    }
  }

  private static List<Field> marked(Class<?> type) {
    List<Field> marked = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.isAnnotationPresent(Durable.class) || field.isAnnotationPresent(Constant.class)) {
          marked.add(field);
        }
      }
    }
    return marked;
  }

  void recordConstants(Codec codec) {
    for (int i = 0; i < constants.size(); i++) {
      Object value = constants.get(prototype, i);
      constantContents.add(contentOf(value, codec));
      try {
        if (codec.reachesInto(value, prototype, state)) {
          throw new InputException(
              "the @Constant field "
                  + nameOfConstant(i)
                  + " shares a mutable object with the node's state, and would lose it when the"
                  + " node is copied; give each its own, or make the field state");
        }
      } catch (UnsupportedValueException e) {
        throw refusal(e);
      }
    }
  }

  boolean hasConstants() {
    return constants.size() > 0;
  }

  /** Returns the constants of {@code node} as they are now, for {@link #requireConstantsKept}. */
  List<@Nullable Object> constantsOf(Object node) {
    List<@Nullable Object> values = new ArrayList<>(constants.size());
    for (int i = 0; i < constants.size(); i++) {
      values.add(constants.get(node, i));
    }
    return values;
  }

  void requireConstantsKept(Object node, List<@Nullable Object> before, Codec codec) {
    for (int i = 0; i < constants.size(); i++) {
      Object value = constants.get(node, i);
      byte[] content = constantContents.get(i);
      boolean kept =
          content == null
              ? value == before.get(i)
              : Arrays.equals(content, contentOf(value, codec));
      if (!kept) {
        throw new ModelError(
            "the @Constant field "
                + nameOfConstant(i)
                + " changed, or the factory does not always give it the same value. A field that"
                + " changes is state: remove the mark");
      }
    }
  }

  private static byte @Nullable [] contentOf(@Nullable Object constant, Codec codec) {
    try {
      return codec.encodeWithViews(constant);
    } catch (UnsupportedValueException e) {
      return null;
    }
  }

  private String nameOfConstant(int index) {
    return type.getSimpleName()
        + "."
        + constants.list().get(index).getName()
        + " of node "
        + spec.name();
  }

  /** Returns a new node from the factory. */
  Object create() {
    Object node = callFactory();
    if (node.getClass() != type) {
      throw new ModelError(
          "the factory of node "
              + spec.name()
              + " built a "
              + type.getName()
              + " and then a "
              + node.getClass().getName()
              + "; it must always build the same");
    }
    return node;
  }

  private Object callFactory() {
    Object node;
    try {
      node = spec.factory().get();
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      throw new InputException(
          "the factory of node " + spec.name() + " threw " + Throwables.summary(e), e);
    }
    if (node == null) {
      throw new InputException("the factory of node " + spec.name() + " returned null");
    }
    return node;
  }

  byte[] encode(Object node, Codec codec) {
    return encode(node, isValue ? null : state, codec);
  }

  byte[] encodeIgnoringLinkedOrder(Object node, Codec codec) {
    return codec.encodeIgnoringLinkedOrder(node, type.isRecord() ? Fields.of(type) : state);
  }

  byte[] encodeDurable(Object node, Codec codec) {
    return encode(node, durable, codec);
  }

  private byte[] encode(Object node, @Nullable Fields fields, Codec codec) {
    try {
      return fields == null ? codec.encode(node) : codec.encodeFields(node, fields);
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
  }

  /**
   * Returns a new node with these fields, and with addresses replaced if {@code renaming} is given.
   */
  Object decode(byte[] fields, Codec codec, @Nullable UnaryOperator<Object> renaming) {
    try {
      if (isValue) {
        return requireNonNull(codec.decode(fields, renaming));
      }
      Object node = hasConstants() ? withTurnableConstants(create()) : Blanks.of(type);
      codec.decodeFields(fields, node, state, renaming);
      return node;
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
  }

  /** Lets the determinism check see a dependence on the order of a constant {@code Set.of}. */
  private Object withTurnableConstants(Object node) {
    for (int i = 0; i < constants.size(); i++) {
      Object value = constants.get(node, i);
      Object turnable = UnspecifiedOrder.standInFor(value);
      if (turnable != value && constants.list().get(i).getType().isInstance(turnable)) {
        constants.set(node, i, turnable);
      }
    }
    return node;
  }

  void restoreDurable(Object node, byte[] fields, Codec codec) {
    try {
      codec.decodeFields(fields, node, durable, null);
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
  }

  Map<String, Value> describe(Object node, Codec codec) {
    return codec.describeFields(node, type.isRecord() ? Fields.of(type) : state);
  }

  private ModelError refusal(UnsupportedValueException e) {
    String name = type.isHidden() || type.isAnonymousClass() ? spec.name() : type.getSimpleName();
    return new ModelError("cannot copy node " + spec.name() + ": " + e.within(name).getMessage());
  }
}
