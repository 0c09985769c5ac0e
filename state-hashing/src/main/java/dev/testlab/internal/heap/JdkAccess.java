package dev.testlab.internal.heap;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Opens the JDK's private members, with no flag and no warning. No public method tells what a
 * wrapper wraps, how large a hash table is, or which method a lambda calls.
 *
 * <p>The way in is the one that serialization libraries use: {@code sun.reflect.ReflectionFactory},
 * of the module {@code jdk.unsupported}, runs any constructor, here that of a lookup with full
 * access. A JDK that lacks a member gives a {@link LinkageError} that names it.
 */
public final class JdkAccess {
  private static final int ALL_MODES = -1;
  private static final MethodHandles.Lookup TRUSTED = attempt(JdkAccess::trustedLookup);
  private static final MethodHandle SET_ACCESSIBLE =
      attempt(() -> TRUSTED.findSetter(AccessibleObject.class, "override", boolean.class));

  /**
   * From JDK 26 on, {@code Field.set} warns of a final field (JEP 500), and a trusted lookup does
   * not. Only JDK 17 has a {@code Field.set} that starts faster than a handle.
   */
  private static final boolean FINALS_NEED_HANDLES = Runtime.version().feature() > 17;

  private static final ClassValue<Map<Field, MethodHandle>> SETTERS =
      new PerClass<>(type -> new ConcurrentHashMap<>());

  private JdkAccess() {}

  /** By reflection, since the compiler warns of any mention of the factory. */
  private static MethodHandles.Lookup trustedLookup() throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Constructor<?> constructor =
        (Constructor<?>)
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(
                    factory.getMethod("getReflectionFactory").invoke(null),
                    MethodHandles.Lookup.class,
                    MethodHandles.Lookup.class.getDeclaredConstructor(
                        Class.class, Class.class, int.class));
    return (MethodHandles.Lookup) constructor.newInstance(Object.class, null, ALL_MODES);
  }

  interface Reflective<T> {
    T get() throws ReflectiveOperationException;
  }

  static <T> T attempt(Reflective<T> lookUp) {
    try {
      return lookUp.get();
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  /** Returns a lookup that may access everything. */
  public static MethodHandles.Lookup lookup() {
    return TRUSTED;
  }

  /** Makes {@code member} accessible, whatever its module. */
  public static <T extends AccessibleObject> T open(T member) {
    try {
      SET_ACCESSIBLE.invokeExact((AccessibleObject) member, true);
      return member;
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw unsupported(e);
    }
  }

  /** Returns a class of the JDK that source code cannot name. */
  public static Class<?> type(String name) {
    return attempt(() -> Class.forName(name));
  }

  /** Returns an opened field that {@code owner} declares. */
  public static Field field(Class<?> owner, String name) {
    return open(attempt(() -> owner.getDeclaredField(name)));
  }

  /** Returns an opened method that {@code owner} declares. */
  public static Method method(Class<?> owner, String name, Class<?>... parameters) {
    return open(attempt(() -> owner.getDeclaredMethod(name, parameters)));
  }

  /** Reads an opened field. */
  public static @Nullable Object get(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw unsupported(e);
    }
  }

  /** Writes an opened field. */
  public static void set(Field field, @Nullable Object owner, @Nullable Object value) {
    if (FINALS_NEED_HANDLES && Modifier.isFinal(field.getModifiers())) {
      force(field, owner, value);
      return;
    }
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw unsupported(e);
    }
  }

  /** Writes any field, also a static final one or that of a record or lambda. */
  public static void force(Field field, @Nullable Object owner, @Nullable Object value) {
    Class<?> type = field.getDeclaringClass();
    try {
      if (Modifier.isStatic(field.getModifiers())) {
        TRUSTED.findStaticSetter(type, field.getName(), field.getType()).invoke(value);
      } else if (type.isRecord() || type.isHidden() || FINALS_NEED_HANDLES) {
        SETTERS.get(type).computeIfAbsent(field, JdkAccess::setterOf).invokeExact(owner, value);
      } else {
        field.set(owner, value);
      }
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw unsupported(e);
    }
  }

  private static MethodHandle setterOf(Field field) {
    return attempt(
            () -> TRUSTED.findSetter(field.getDeclaringClass(), field.getName(), field.getType()))
        .asType(MethodType.methodType(void.class, Object.class, Object.class));
  }

  /** Calls an opened method that throws no checked exception. */
  public static @Nullable Object call(
      Method method, @Nullable Object receiver, @Nullable Object... arguments) {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw unsupported(e);
    } catch (IllegalAccessException e) {
      throw unsupported(e);
    }
  }

  private static LinkageError unsupported(Throwable cause) {
    return new LinkageError(
        "Testlab does not know the internals of JDK " + Runtime.version() + ": " + cause, cause);
  }
}
