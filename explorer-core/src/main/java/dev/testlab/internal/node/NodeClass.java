package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.Constant;
import dev.testlab.Durable;
import dev.testlab.internal.codec.Blanks;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Fields;
import dev.testlab.internal.codec.Owned;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.Throwables;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies one node to and from bytes, minding which of its fields are durable and which constant.
 */
public final class NodeClass {
  public final boolean isOpaque;

  /** For an opaque node, that of its placeholder. */
  public final Class<?> type;

  private volatile @Nullable Class<?> opaqueType;
  public final Object prototype;
  final Fields state;
  final Fields durable;
  public final Fields constants;

  private final NodeSpec<?> spec;

  /** A record or lambda cannot be filled field by field, and is copied as a value. */
  private final boolean isValue;

  private final Jvm jvm;

  /** The content of each constant as the factory first gave it; null where it cannot be encoded. */
  private final List<byte @Nullable []> constantContents = new ArrayList<>();

  /** The constants that have an identity, to which the state may refer. */
  private final BitSet pinnedConstants = new BitSet();

  private boolean canRestart;

  public ConstantChanges changes;

  public NodeClass(NodeSpec<?> spec, Jvm jvm) {
    this.jvm = jvm;
    this.spec = spec;
    this.isOpaque = spec.opaque() != null;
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

    this.changes = new ConstantChanges(Fields.of(Object.class), prototype, jvm.shared);
    Marks.inspectNode(type, isValue);
    if (state.size() > 0 && callFactory() == prototype) {
      throw new InputException(
          "the factory of node "
              + spec.name()
              + " returns the same object each time; it must build a new one, as in () -> new "
              + type.getSimpleName()
              + "(...)");
    }
  }

  /** Learns the class of an opaque node, which is known only once it starts. */
  void meetOpaque(Class<?> built) {
    if (opaqueType == null) {
      Marks.inspectOpaque(built);
      opaqueType = built;
    }
  }

  /** Returns the class of the user's node. */
  public Class<?> declaredType() {
    return Objects.requireNonNullElse(opaqueType, type);
  }

  /** Finishes the set-up, once every node's class is known. */
  public void study(boolean canRestart, Codec codec) {
    for (int i = 0; i < constants.size(); i++) {
      Object value = constants.get(prototype, i);
      constantContents.add(contentOf(value, codec));
      pinnedConstants.set(
          i, codec.mutablePartsOf(value).map(parts -> !parts.isEmpty()).orElse(true));
    }
    try {
      if (constants.size() > 0) {
        Sharing.refuseConstantsOverState(this, codec);
      }
      if (canRestart && durable.size() > 0) {
        Sharing.refuseVolatileOverDurable(this, codec);
      }
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
    this.canRestart = canRestart;
    List<Field> all = constants.list();
    changes =
        new ConstantChanges(
            constants.where(field -> constantContents.get(all.indexOf(field)) == null),
            prototype,
            jvm.shared);
  }

  /** Fails if the handler changed a constant, each of which held what {@code before} has. */
  void requireKept(Object node, List<@Nullable Object> before, Codec codec) {
    for (int i = 0; i < constants.size(); i++) {
      Object value = constants.get(node, i);
      byte[] content = constantContents.get(i);
      boolean isSame = value == before.get(i);
      boolean kept =
          content == null
              ? isSame
              : (isSame && !pinnedConstants.get(i))
                  || Arrays.equals(content, contentOf(value, codec));
      if (!kept) {
        throw new ModelError(
            "the @Constant field "
                + nameOf(constants, i)
                + " changed, or the factory does not always give it the same value. A field that"
                + " changes is state: remove the mark");
      }
    }
  }

  /**
   * Returns null for what is more than plain data. What backs a view is pinned with it, and so must
   * be watched too.
   */
  private static byte @Nullable [] contentOf(@Nullable Object value, Codec codec) {
    try {
      byte[] content = codec.encode(value);
      return codec.wasPlainData() ? content : null;
    } catch (UnsupportedValueException e) {
      return visibleContentOf(value, codec);
    }
  }

  private static byte @Nullable [] visibleContentOf(@Nullable Object value, Codec codec) {
    try {
      return codec.encodeWithViews(value);
    } catch (UnsupportedValueException e) {
      return null;
    }
  }

  String nameOf(Fields fields, int index) {
    return type.getSimpleName()
        + "."
        + fields.list().get(index).getName()
        + " of node "
        + spec.name();
  }

  /** Returns a new node from the factory. */
  Object create() {
    return requireType(callFactory());
  }

  /**
   * Returns a new node for a step, so that what its factory draws is a choice. Its constants are
   * the same in every step, so if those would differ, the node is built as it is for them.
   */
  Object create(HandlerRun context, Codec codec) {
    int outer = Scopes.swapVariations(0);
    long draws = context.extras().draws;
    Object node = requireType(context.runFactory(this::callBareFactory));
    if (Scopes.swapVariations(outer) == 0 || constants.size() == 0) {
      return node;
    }
    Object plain = create();
    if (Digest.of(constants.valuesIn(node)) == Digest.of(constants.valuesIn(plain))) {
      return node;
    } else if (canRestart && context.extras().draws != draws) {
      requireKept(node, constants.valuesIn(node), codec);
    }
    return plain;
  }

  private Object requireType(Object node) {
    if (node.getClass() != type) {
      throw ModelError.nondeterminism(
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
    return ModelError.atStartUp(jvm, jvm.scopeOfFactory(spec.name()), this::callBareFactory);
  }

  private Object callBareFactory() {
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

  /**
   * Returns some fields of a node. Where they lead into its constants, they will still do so in a
   * copy.
   */
  Owned stateOf(Object node, Fields fields, Codec codec) {
    List<Object> pinned = pinnedConstants.isEmpty() ? List.of() : new ArrayList<>();
    for (int i = pinnedConstants.nextSetBit(0); i >= 0; i = pinnedConstants.nextSetBit(i + 1)) {
      Object constant =
          requireNonNull(constants.get(node, i), "a factory gave a constant only at times");
      pinned.addAll(
          constantContents.get(i) == null
              ? List.of(constant)
              : codec.mutablePartsOf(constant).orElse(List.of(constant)));
    }
    return new Owned(node, type.isRecord() ? Fields.of(type) : fields, pinned);
  }

  public byte[] encode(Object node, Codec codec) {
    try {
      return isValue ? codec.encode(node) : codec.encodeFields(stateOf(node, state, codec));
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
  }

  byte[] encodeDurable(Object node, Codec codec) {
    try {
      return isValue ? new byte[0] : codec.encodeFields(stateOf(node, durable, codec));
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
      Object node = constants.size() > 0 ? create() : Blanks.of(type);
      changes.applyTo(node);
      codec.decodeFields(fields, stateOf(node, state, codec), renaming);
      return node;
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
  }

  void restoreDurable(Object node, byte[] fields, Codec codec) {
    try {
      if (!isValue) {
        codec.decodeFields(fields, stateOf(node, durable, codec), null);
      }
    } catch (UnsupportedValueException e) {
      throw refusal(e);
    }
  }

  private ModelError refusal(UnsupportedValueException e) {
    String name = type.isHidden() || type.isAnonymousClass() ? spec.name() : type.getSimpleName();
    return new ModelError(
        "cannot copy node "
            + spec.name()
            + ": "
            + e.within(name).getMessage()
            + ". For code that cannot be changed, declare the node with setup.opaque(...)");
  }
}
