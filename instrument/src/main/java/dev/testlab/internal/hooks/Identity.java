package dev.testlab.internal.hooks;

import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicMarkableReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicStampedReference;
import org.jspecify.annotations.Nullable;

/** What depends on which object a value is, and not on its content. */
public final class Identity {
  /** The classes of which a copy need not keep one object one. */
  private static final ClassValue<Boolean> IS_VALUE =
      new PerClass<>(
          type -> {
            if (type.isArray() || type.isHidden() || !HashTables.declaresHashCode(type)) {
              return type.isRecord();
            } else if (Heap.isJdk(type) && !Heap.isOpen(type)) {
              return true;
            }
            for (Field field : Heap.fields(type)) {
              if (!Modifier.isFinal(field.getModifiers())) {
                return false;
              }
            }
            return true;
          });

  private Identity() {}

  /** Stands for {@code ==}. Hot. */
  public static boolean areSame(@Nullable Object one, @Nullable Object other) {
    return one == other
        || (one != null
            && other != null
            && one.getClass() == other.getClass()
            && !(one instanceof Enum)
            && mayBeCopies(one, other));
  }

  private static boolean mayBeCopies(Object one, Object other) {
    if (!IS_VALUE.get(one.getClass())) {
      return false;
    }
    Scope scope = Scopes.swap(null);
    try {
      return scope != null && areEqual(one, other) && scope.areSame(one, other);
    } finally {
      Scopes.swap(scope);
    }
  }

  /** The program did not ask for this call, and so must not see it fail. */
  private static boolean areEqual(Object one, Object other) {
    try {
      return one instanceof URL ? one.toString().equals(other.toString()) : one.equals(other);
    } catch (RuntimeException e) {
      return true;
    }
  }

  public static <V> boolean compareAndSet(AtomicReference<V> reference, V expected, V next) {
    return reference.compareAndSet(asHeld(reference.get(), expected), next);
  }

  public static <V> V compareAndExchange(AtomicReference<V> reference, V expected, V next) {
    return reference.compareAndExchange(asHeld(reference.get(), expected), next);
  }

  public static <V> boolean compareAndSet(
      AtomicReferenceArray<V> array, int index, V expected, V next) {
    return array.compareAndSet(index, asHeld(array.get(index), expected), next);
  }

  public static <V> boolean compareAndSet(
      AtomicStampedReference<V> reference, V expected, V next, int stamp, int nextStamp) {
    return reference.compareAndSet(
        asHeld(reference.getReference(), expected), next, stamp, nextStamp);
  }

  public static <V> boolean compareAndSet(
      AtomicMarkableReference<V> reference, V expected, V next, boolean mark, boolean nextMark) {
    return reference.compareAndSet(
        asHeld(reference.getReference(), expected), next, mark, nextMark);
  }

  public static <V> boolean weakCompareAndSetVolatile(
      AtomicReference<V> reference, V expected, V next) {
    return compareAndSet(reference, expected, next);
  }

  public static <V> boolean attemptStamp(
      AtomicStampedReference<V> reference, V expected, int stamp) {
    return reference.attemptStamp(asHeld(reference.getReference(), expected), stamp);
  }

  public static <V> boolean attemptMark(
      AtomicMarkableReference<V> reference, V expected, boolean mark) {
    return reference.attemptMark(asHeld(reference.getReference(), expected), mark);
  }

  private static <V> V asHeld(@Nullable V held, V expected) {
    return held != null && areSame(held, expected) ? held : expected;
  }

  public static int hashCode(Object object) {
    return varied(object.hashCode(), HashTables.hashesByIdentity(object));
  }

  public static int hash(@Nullable Object[] objects) {
    return varied(Arrays.hashCode(objects), HashTables.hashesByIdentity(Arrays.asList(objects)));
  }

  public static int identityHashCode(@Nullable Object object) {
    return varied(System.identityHashCode(object), object != null);
  }

  private static int varied(int hash, boolean isOfIdentity) {
    Scope scope = isOfIdentity ? Scopes.current() : null;
    return scope == null ? hash : scope.identityHash(hash);
  }
}
