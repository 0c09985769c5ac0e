package dev.testlab.internal.load;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.Lambdas;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Gives a rewritten class what its original's static fields hold now. A test may have set a flag or
 * filled a table before it handed the model over, and the check must be of that program.
 */
final class CarryOver {
  private final RewritingLoader loader;

  /** Opened on first need. */
  private static final class Originals {
    static final Method FIND_LOADED =
        JdkAccess.method(ClassLoader.class, "findLoadedClass", String.class);
    static final Class<?> UNSAFE_TYPE = JdkAccess.type("jdk.internal.misc.Unsafe");
    static final @Nullable Object UNSAFE =
        JdkAccess.call(JdkAccess.method(UNSAFE_TYPE, "getUnsafe"), null);
    static final Method IS_UNINITIALISED =
        JdkAccess.method(UNSAFE_TYPE, "shouldBeInitialized", Class.class);
  }

  CarryOver(RewritingLoader loader) {
    this.loader = loader;
  }

  /** Returns the opened static fields that the source declares. */
  static List<Field> staticsOf(Class<?> type) {
    List<Field> statics = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
        statics.add(JdkAccess.open(field));
      }
    }
    return statics;
  }

  /** {@code hasVaried} tells that the initialiser read a clock, a random number or a hash order. */
  void statics(Class<?> type, boolean hasVaried) {
    Class<?> original = initialisedOriginal(type.getName());
    if (original == null) {
      return;
    }
    for (Field to : staticsOf(type)) {
      Object old = JdkAccess.get(JdkAccess.field(original, to.getName()), null);
      Object fresh = JdkAccess.get(to, null);
      if (!loader.isOwn(type)) {
        // A library's statics hang together in ways that cannot be seen. Its singletons stay such.
        if (old != null
            && fresh != null
            && Modifier.isFinal(to.getModifiers())
            && Heap.isOpen(old.getClass())) {
          loader.transplant.pair(old, fresh);
        }
      } else if (to.isEnumConstant()) {
        fields(requireNonNull(old), requireNonNull(fresh), hasVaried);
      } else {
        carry(old, to, null, hasVaried);
      }
    }
  }

  void fields(Object original, Object built, boolean hasVaried) {
    Field[] from = Heap.fields(original.getClass());
    Field[] to = Heap.fields(built.getClass());
    for (int i = 0; i < from.length; i++) {
      carry(JdkAccess.get(from[i], original), to[i], built, hasVaried);
    }
  }

  private @Nullable Class<?> initialisedOriginal(String name) {
    for (ClassLoader at = loader.files.source; at != null; at = at.getParent()) {
      if (JdkAccess.call(Originals.FIND_LOADED, at, name) instanceof Class<?> loaded) {
        return Boolean.TRUE.equals(
                JdkAccess.call(Originals.IS_UNINITIALISED, Originals.UNSAFE, loaded))
            ? null
            : loaded;
      }
    }
    return null;
  }

  private void carry(@Nullable Object old, Field to, @Nullable Object owner, boolean hasVaried) {
    Object fresh = JdkAccess.get(to, owner);
    boolean isFinal = Modifier.isFinal(to.getModifiers());
    if (old == null
        || fresh == null
        || to.getType().isPrimitive()
        || !Heap.isOpen(old.getClass())) {
      boolean isOfInitialiser =
          isFinal && (owner == null || hasVaried || !to.getType().isPrimitive());
      if (isOfInitialiser) {
        pairParts(old, fresh);
      } else if (!Objects.equals(old, fresh)) {
        JdkAccess.force(to, owner, to.getType().isPrimitive() ? old : loader.transplant.copy(old));
      }
      return;
    }
    Set<Object> parts = Heap.reachable(List.of(old), part -> true);
    boolean isAlike =
        Digest.of(old) == Digest.of(fresh)
            || (hasVaried
                && (isFinal || old instanceof RandomGenerator)
                && sizeOf(old) == sizeOf(fresh));
    if (isFinal && parts.stream().anyMatch(Transplant::isBound)) {
      return;
    } else if (isAlike && !loader.transplant.hasCopy(old)) {
      pairParts(old, fresh);
    } else {
      JdkAccess.force(to, owner, loader.transplant.copy(old));
    }
  }

  private static int sizeOf(Object root) {
    Set<Object> met = Heap.identitySet();
    List<@Nullable Object> all = new ArrayList<>(List.of(root));
    for (int i = 0; i < all.size(); i++) {
      Object object = all.get(i);
      if (object != null && Heap.isOpen(object.getClass()) && met.add(object)) {
        all.addAll(Heap.contents(object));
      }
    }
    return all.size();
  }

  /** So that whatever else holds a part of the original gets the same part of its counterpart. */
  private void pairParts(@Nullable Object old, @Nullable Object fresh) {
    Deque<List<@Nullable Object>> pending = new ArrayDeque<>();
    pending.add(Arrays.asList(old, fresh));
    for (List<@Nullable Object> pair; (pair = pending.poll()) != null; ) {
      Object one = pair.get(0);
      Object other = pair.get(1);
      if (one == null
          || other == null
          || one instanceof Enum
          || loader.transplant.hasCopy(one)
          || !(Heap.isOpen(one.getClass()) || one.getClass() == Object.class)
          || !Lambdas.lastingName(one.getClass()).equals(Lambdas.lastingName(other.getClass()))) {
        continue;
      }
      loader.transplant.pair(one, other);
      List<@Nullable Object> ofOne = Heap.contents(one);
      List<@Nullable Object> ofOther = Heap.contents(other);
      for (int i = 0;
          ofOne.size() == ofOther.size() && HashTables.behind(one) == null && i < ofOne.size();
          i++) {
        pending.add(Arrays.asList(ofOne.get(i), ofOther.get(i)));
      }
    }
  }
}
