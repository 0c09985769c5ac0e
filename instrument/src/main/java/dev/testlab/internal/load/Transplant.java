package dev.testlab.internal.load;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Blanks;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.Lambdas;
import dev.testlab.internal.hooks.Clocks;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies objects into a {@link RewritingLoader}: each gets the class of the same name there. Values
 * and machinery of the JDK stay the same objects. An object is copied once, so sharing survives.
 */
final class Transplant {
  private static final int MAX_OBJECTS = 5_000_000;

  private final RewritingLoader loader;

  // Not locked while copying, which initialises classes and so could wait for another thread.
  private final Map<Object, Object> copies = Collections.synchronizedMap(new IdentityHashMap<>());

  Transplant(RewritingLoader loader) {
    this.loader = loader;
  }

  boolean hasCopy(@Nullable Object original) {
    return copies.containsKey(original);
  }

  void pair(Object original, Object counterpart) {
    copies.putIfAbsent(original, counterpart);
  }

  @Nullable Object copy(@Nullable Object root) {
    List<Object> unfilled = new ArrayList<>();
    Object copy = blank(root, unfilled);
    for (int i = 0; i < unfilled.size(); i++) {
      fill(unfilled.get(i), unfilled);
      if (unfilled.size() > MAX_OBJECTS) {
        throw new NotRebuildable("more than " + MAX_OBJECTS + " objects");
      }
    }
    // The innermost first, since a key's hash may be that of a table inside it.
    for (int i = unfilled.size() - 1; i >= 0; i--) {
      rehash(unfilled.get(i), requireNonNull(copies.get(unfilled.get(i))));
    }
    return copy;
  }

  /** Tells whether an object is tied to the classes of its loader in a way that cannot be read. */
  static boolean isBound(Object object) {
    return object instanceof MethodHandle
        || object instanceof VarHandle
        || object.getClass().getName().contains("FieldUpdater$")
        || (!Heap.isJdk(object.getClass())
            && (object instanceof Thread || object instanceof ClassValue));
  }

  private @Nullable Object blank(@Nullable Object original, List<Object> unfilled) {
    if (original == null || copies.containsKey(original)) {
      return copies.get(original);
    }
    Class<?> type = original.getClass();
    try {
      Object counterpart = counterpartOf(original);
      if (counterpart != null) {
        return counterpart;
      } else if (!Heap.isOpen(type)
          && !Proxy.isProxyClass(type)
          && !(original instanceof Throwable && !Heap.isJdk(type))) {
        return original;
      }
      Object blank = create(original, unfilled);
      // Making it may have run the initialiser of a static field that holds it.
      Object known = copies.putIfAbsent(original, blank);
      if (known == null && !Proxy.isProxyClass(type)) {
        unfilled.add(original);
      }
      return known != null ? known : blank;
    } catch (ReflectiveOperationException e) {
      throw new NotRebuildable("a " + type.getName() + " (" + e + ")");
    }
  }

  /** Returns what stands for an object that is found again and not built, or null for any other. */
  private @Nullable Object counterpartOf(Object original) throws ReflectiveOperationException {
    if (isBound(original)) {
      throw new NotRebuildable("a " + original.getClass().getName());
    } else if (original instanceof Class<?> type) {
      return classOf(type);
    } else if (original instanceof Enum<?> constant) {
      return JdkAccess.get(
          JdkAccess.field(classOf(constant.getDeclaringClass()), constant.name()), null);
    } else if (original instanceof Field field) {
      return JdkAccess.field(classOf(field.getDeclaringClass()), field.getName());
    } else if (original instanceof Executable member) {
      Class<?> owner = classOf(member.getDeclaringClass());
      Class<?>[] parameters = classesOf(member.getParameterTypes());
      return member instanceof Method
          ? JdkAccess.method(owner, member.getName(), parameters)
          : JdkAccess.open(owner.getDeclaredConstructor(parameters));
    } else if (original instanceof Clock clock
        && original.getClass() == Clock.systemUTC().getClass()) {
      return Clocks.system(clock.getZone());
    } else if (Heap.isJdk(original.getClass())
        && original.getClass().getName().startsWith("java.util.Collections$Empty")) {
      return original;
    }
    return original == loader.files.source ? loader : null;
  }

  private Object create(Object original, List<Object> unfilled)
      throws ReflectiveOperationException {
    Class<?> type = original.getClass();
    if (type.isArray()) {
      return Array.newInstance(classOf(type.getComponentType()), Array.getLength(original));
    } else if (Proxy.isProxyClass(type)) {
      return Proxy.newProxyInstance(
          loader,
          classesOf(type.getInterfaces()),
          (InvocationHandler)
              requireNonNull(blank(Proxy.getInvocationHandler(original), unfilled)));
    } else if (!type.isHidden()) {
      return Blanks.of(classOf(type));
    }
    Class<?> host = Class.forName(Lambdas.hostOf(type), false, type.getClassLoader());
    return classOf(host) == host
        ? LambdaSites.blankOf(type)
        : LambdaSites.blankIn(classOf(host), type, loader);
  }

  private void fill(Object original, List<Object> unfilled) {
    Object copy = requireNonNull(copies.get(original));
    if (original instanceof Object[] array) {
      Arrays.setAll((Object[]) copy, i -> blank(array[i], unfilled));
    } else if (original.getClass().isArray()) {
      System.arraycopy(original, 0, copy, 0, Array.getLength(original));
    } else if (original instanceof Throwable) {
      for (String name : List.of("detailMessage", "cause", "stackTrace", "suppressedExceptions")) {
        Field field = JdkAccess.field(Throwable.class, name);
        JdkAccess.set(field, copy, blank(JdkAccess.get(field, original), unfilled));
      }
    }
    Field[] from = Heap.fields(original.getClass());
    Field[] to = Heap.fields(copy.getClass());
    for (int i = 0; i < from.length; i++) {
      Object value = JdkAccess.get(from[i], original);
      JdkAccess.force(
          to[i], copy, from[i].getType().isPrimitive() ? value : blank(value, unfilled));
    }
  }

  /** A key's copy may have another hash code. */
  @SuppressWarnings("unchecked") // The map gets back what it held.
  private static void rehash(Object original, Object copy) {
    if (HashTables.isImmutable(copy)) {
      Object[] keys = HashTables.keys(copy);
      if (keys.length > 2 || (copy instanceof Map && keys.length > 1)) {
        HashTables.overwrite(
            copy, HashTables.immutableCopy(copy instanceof Map<?, ?> map ? entriesOf(map) : copy));
      }
    } else if ((copy instanceof LinkedHashMap || HashTables.behind(copy) == copy)
        && copy instanceof Map<?, ?> map
        && (map instanceof IdentityHashMap
            || Arrays.stream(HashTables.keys(original)).anyMatch(HashTables::hashesByIdentity))) {
      Map<Object, Object> entries = entriesOf(map);
      map.clear();
      ((Map<Object, Object>) map).putAll(entries);
    }
  }

  private static Map<Object, Object> entriesOf(Map<?, ?> map) {
    Map<Object, Object> entries =
        map instanceof IdentityHashMap ? new IdentityHashMap<>() : new LinkedHashMap<>();
    map.forEach(entries::put);
    return entries;
  }

  private Class<?>[] classesOf(Class<?>[] types) throws ClassNotFoundException {
    Class<?>[] classes = new Class<?>[types.length];
    for (int i = 0; i < types.length; i++) {
      classes[i] = classOf(types[i]);
    }
    return classes;
  }

  private Class<?> classOf(Class<?> type) throws ClassNotFoundException {
    if (type.isArray()) {
      return classOf(type.getComponentType()).arrayType();
    }
    return Heap.isJdk(type) || type.getClassLoader() == loader
        ? type
        : loader.loadClass(type.getName());
  }
}
