package dev.testlab.internal.codec;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Objects that outlive any node, such as those in static fields. A node's field that holds one goes
 * on holding that very object, where a copy would cut the sharing. Each is named by a hash of the
 * way to it from its root, which is the same in every JVM. Threads share this.
 */
public final class SharedObjects {
  private final Map<Class<?>, Names> namesByClass = new ConcurrentHashMap<>();
  private final Map<Long, Object> byName = new ConcurrentHashMap<>();

  private record Found(long name, Object object) {}

  /**
   * Names what {@code root} leads to and is {@code wanted}, looking into the classes that it {@code
   * enters}.
   */
  public void add(
      String rootName,
      @Nullable Object root,
      Predicate<Class<?>> enters,
      Predicate<Object> wanted) {
    Deque<Found> pending = new ArrayDeque<>();
    if (root != null) {
      pending.add(new Found(Hashes.of(rootName), root));
    }
    var met = Heap.identitySet();
    for (Found found; (found = pending.poll()) != null; ) {
      Object object = found.object();
      if (!met.add(object) || object instanceof Class || nameOf(object) != null) {
        continue;
      }
      if (!(object instanceof Enum) && wanted.test(object)) {
        name(object, found.name());
        Object table = HashTables.behind(object);
        if (table != null && nameOf(table) == null) {
          name(table, Hashes.of(found.name(), -1));
        }
      }
      if (Heap.isOpen(object.getClass()) && enters.test(object.getClass())) {
        addParts(found, pending);
      }
    }
  }

  private void name(Object object, long name) {
    byName.put(name, object);
    namesByClass.computeIfAbsent(object.getClass(), type -> new Names()).put(object, name);
  }

  private static void addParts(Found whole, Deque<Found> pending) {
    List<@Nullable Object> parts = Heap.contents(whole.object());
    boolean isUnordered =
        Heap.isJdk(whole.object().getClass()) && HashTables.behind(whole.object()) != null;
    long[] digests = isUnordered ? Digest.ofEach(parts.toArray(), null) : new long[0];
    int width = whole.object() instanceof Map ? 2 : 1;
    Map<Long, Integer> equals = new HashMap<>();
    List<Found> named = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      long place =
          isUnordered ? Hashes.of(digests[i - i % width], Hashes.of(i % width, digests[i])) : i;
      Object part = parts.get(i);
      if (part != null) {
        long name = Hashes.of(whole.name(), Hashes.of(place, equals.merge(place, 1, Integer::sum)));
        named.add(new Found(name, part));
      }
    }
    named.sort(Comparator.comparingLong(Found::name));
    pending.addAll(named);
  }

  /** Lets nodes copy an object after all. */
  public void remove(Object object) {
    Names names = namesByClass.get(object.getClass());
    if (names != null) {
      names.remove(object);
    }
  }

  /** Hot. */
  public @Nullable Long nameOf(Object object) {
    Names names = namesByClass.get(object.getClass());
    return names == null ? null : names.get(object);
  }

  Object named(long name) {
    Object object = byName.get(name);
    if (object == null) {
      throw new UnsupportedValueException("a static's object that this process does not have");
    }
    return object;
  }

  /**
   * Those of one class. A few are scanned, because a fresh object's identity hash is a call into
   * the JVM.
   */
  private static final class Names {
    private static final int SCANNED = 16;

    private final IdentityHashMap<Object, Long> all = new IdentityHashMap<>();
    private volatile Object @Nullable [] few = {};

    synchronized void put(Object object, long name) {
      all.putIfAbsent(object, name);
      few = all.size() <= SCANNED ? all.keySet().toArray() : null;
    }

    synchronized void remove(Object object) {
      all.remove(object);
    }

    @Nullable Long get(Object object) {
      Object[] scanned = few;
      boolean mayBeThere = scanned == null;
      for (int i = 0; scanned != null && i < scanned.length; i++) {
        mayBeThere |= scanned[i] == object;
      }
      if (!mayBeThere) {
        return null;
      }
      synchronized (this) {
        return all.get(object);
      }
    }
  }
}
