package dev.testlab.internal.heap;

import dev.testlab.internal.hashing.Hashes;
import java.io.Closeable;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.zip.Checksum;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Hashes any objects by content, also those that the codec cannot copy. The hash is the same in
 * every JVM and class loader, and owes nothing to the order of a hash table.
 *
 * <p>Each object starts with a hash of its class, and in each round mixes in the hashes of what it
 * refers to, until a round tells no more objects apart. So cycles need no care.
 */
public final class Digest {
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
  private final List<Object> objects = new ArrayList<>();
  private final List<Vertex> vertices = new ArrayList<>();

  /** A part is an object's number, or -1 for a leaf, whose hash is then beside it. */
  private static final class Vertex {
    int[] parts = {};
    long[] leaves = {};

    /** How many parts in a row make an entry that has no place of its own; 0 if all have. */
    int unorderedBy;

    long layout;
  }

  /** Closed classes whose objects change, so that two may differ unseen. */
  private static final List<Class<?>> CHANGE_UNSEEN =
      List.of(
          CountDownLatch.class,
          WeakHashMap.class,
          MessageDigest.class,
          Mac.class,
          Checksum.class,
          Closeable.class,
          Matcher.class);

  private final boolean isExact;
  private boolean hasUnseen;

  private Digest(boolean isExact) {
    this.isExact = isExact;
  }

  /**
   * Hashes all that code could come to see of an object, and so also the buckets of its tables.
   *
   * @param history counts too if some of that cannot be read
   */
  public static long exact(List<?> objects, long history) {
    Digest graph = new Digest(true);
    int root = graph.numberOf(objects);
    long hash = graph.refine(false)[root];
    return graph.hasUnseen ? Hashes.of(hash, history) : hash;
  }

  /** Hashes one object. */
  public static long of(@Nullable Object object) {
    return ofEach(new Object[] {object}, null)[0];
  }

  /**
   * Hashes each root. Equal objects get different hashes if a {@code holder} is given, and refers
   * to them in different ways.
   */
  public static long[] ofEach(@Nullable Object[] roots, @Nullable Object holder) {
    long[] hashes = new long[roots.length];
    boolean areLeaves = true;
    for (int i = 0; i < roots.length; i++) {
      areLeaves &= isLeaf(roots[i]);
      hashes[i] = ofLeaf(roots[i]);
    }
    if (areLeaves) {
      return hashes;
    }
    Digest graph = new Digest(false);
    int[] rootNumbers = new int[roots.length];
    for (int i = 0; i < roots.length; i++) {
      rootNumbers[i] = graph.numberOf(roots[i]);
    }
    graph.numberOf(holder);
    long[] refined = graph.refine(holder != null);
    for (int i = 0; i < roots.length; i++) {
      hashes[i] = rootNumbers[i] < 0 ? hashes[i] : refined[rootNumbers[i]];
    }
    return hashes;
  }

  private static boolean isLeaf(@Nullable Object object) {
    return object == null
        || object instanceof Enum
        || !Heap.isOpen(object.getClass())
        || (object.getClass().isArray() && !(object instanceof Object[]));
  }

  /** For an object that is no leaf, the hash that it starts with. */
  private static long ofLeaf(@Nullable Object object) {
    if (object == null) {
      return 0;
    } else if (object instanceof Enum<?> constant) {
      return Hashes.of(
          Hashes.of(constant.getDeclaringClass().getName()), Hashes.of(constant.name()));
    } else if (object instanceof Class<?> literal) {
      return Hashes.of(Lambdas.lastingName(literal));
    } else if (object instanceof String text) {
      return Hashes.of(text);
    }
    Class<?> type = object.getClass();
    long hash = Hashes.of(Lambdas.lastingName(type));
    if (type.isArray() && type.getComponentType().isPrimitive()) {
      for (int i = 0; i < Array.getLength(object); i++) {
        hash = Hashes.of(hash, Array.get(object, i).hashCode());
      }
      return hash;
    }
    if (object instanceof Throwable) {
      Object message = JdkAccess.get(JdkAccess.field(Throwable.class, "detailMessage"), object);
      return Hashes.of(hash, Hashes.of(String.valueOf(message)));
    }
    // The closed classes that are values all have an order, or a package of such.
    boolean isValue =
        !Heap.isOpen(type)
            && (Heap.isJdk(type)
                ? object instanceof Comparable
                    || type.getPackageName().matches("java\\.(time|util)")
                : type.getName().equals("dev.testlab.Address"))
            && HashTables.declaresHashCode(type);
    return isValue ? Hashes.of(hash, Hashes.of(object.toString())) : hash;
  }

  private int numberOf(@Nullable Object object) {
    if (object == null || isLeaf(object)) {
      hasUnseen |=
          isExact
              && !(object instanceof PrintStream || object instanceof ClassLoader)
              && CHANGE_UNSEEN.stream()
                  .anyMatch(type -> type.isInstance(object) && Heap.isJdk(object.getClass()));
      return -1;
    }
    Integer known = numbers.putIfAbsent(object, objects.size());
    if (known == null) {
      objects.add(object);
    }
    return known != null ? known : objects.size() - 1;
  }

  private Vertex vertexOf(Object object) {
    List<@Nullable Object> contents = Heap.contents(object);
    Vertex vertex = new Vertex();
    vertex.parts = new int[contents.size()];
    vertex.leaves = new long[contents.size()];
    for (int i = 0; i < contents.size(); i++) {
      vertex.parts[i] = numberOf(contents.get(i));
      vertex.leaves[i] = vertex.parts[i] < 0 ? ofLeaf(contents.get(i)) : 0;
    }
    Object table = Heap.isJdk(object.getClass()) ? HashTables.behind(object) : null;
    if (table != null && (!isExact || HashTables.hasAnyOrder(table, HashTables.keys(table)))) {
      vertex.unorderedBy = object instanceof Map ? 2 : 1;
    } else if (table != null) {
      Buckets buckets = Buckets.of(table);
      vertex.layout = buckets == null ? 0 : buckets.toBits();
    }
    return vertex;
  }

  private long[] refine(boolean withReferrers) {
    while (vertices.size() < objects.size()) {
      vertices.add(vertexOf(objects.get(vertices.size())));
    }
    long[] hashes = new long[objects.size()];
    Arrays.setAll(hashes, number -> ofLeaf(objects.get(number)));
    long distinct = 0;
    for (long before = -1; distinct > before; ) {
      before = distinct;
      hashes = round(hashes, withReferrers);
      distinct = Arrays.stream(hashes).distinct().count();
    }
    // What lies deeper than the rounds have reached must count too.
    long all = Arrays.stream(hashes).distinct().sum();
    return Arrays.stream(hashes).map(hash -> Hashes.of(hash, all)).toArray();
  }

  private long[] round(long[] old, boolean withReferrers) {
    long[] next = new long[old.length];
    for (int number = 0; number < old.length; number++) {
      Vertex vertex = vertices.get(number);
      int width = vertex.unorderedBy == 0 ? vertex.parts.length : vertex.unorderedBy;
      long sum = vertex.layout;
      for (int start = 0; start < vertex.parts.length; start += width) {
        long entry = 0;
        for (int i = start; i < start + width; i++) {
          entry = Hashes.of(entry, vertex.parts[i] < 0 ? vertex.leaves[i] : old[vertex.parts[i]]);
        }
        sum += entry;
        for (int i = start; withReferrers && i < start + width; i++) {
          if (vertex.parts[i] >= 0) {
            next[vertex.parts[i]] += Hashes.of(Hashes.of(old[number], entry), i - start);
          }
        }
      }
      next[number] += Hashes.of(old[number], sum);
    }
    return next;
  }
}
