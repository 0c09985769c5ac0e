package dev.testlab.internal.heap;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers every variable that some roots lead to, to tell whether one has changed and to put it
 * back. It needs to know no class: a map's buckets and counters are variables like any other.
 */
public final class Snapshot {
  private final Predicate<Class<?>> enters;
  private final Predicate<Object> skips;
  private final Set<Object> met = Heap.identitySet();
  private final List<Root> roots = new ArrayList<>();

  /** Replaced as a whole, since other threads compare while a class adds its statics. */
  private volatile Variable[] variables = {};

  /** A static field, or else an object. */
  private record Root(String name, @Nullable Field field, @Nullable Object object) {
    @Nullable Object value() {
      return field != null ? JdkAccess.get(field, null) : object;
    }
  }

  /** It looks only into the objects of classes that it {@code enters}. */
  public Snapshot(Predicate<Class<?>> enters) {
    this(enters, object -> false);
  }

  /** Likewise, and passes over the objects that it {@code skips}. */
  public Snapshot(Predicate<Class<?>> enters, Predicate<Object> skips) {
    this.enters = enters;
    this.skips = skips;
  }

  /** Tells whether it has looked into {@code object}. */
  public synchronized boolean covers(Object object) {
    return met.contains(object);
  }

  /** Adds what {@code root} leads to. Changes there go by {@code name}. */
  public void add(String name, @Nullable Object root) {
    add(List.of(new Root(name, null, root)));
  }

  /** Likewise, but for what it leads to only by way of {@code skipped}. */
  public synchronized void add(String name, Object root, Object skipped) {
    met.add(skipped);
    add(name, root);
  }

  /** Adds opened static fields. */
  public void addStatics(List<Field> fields) {
    List<Root> more = new ArrayList<>();
    for (Field field : fields) {
      String owner = field.getDeclaringClass().getSimpleName();
      more.add(new Root("the static field " + owner + "." + field.getName(), field, null));
    }
    add(more);
  }

  private synchronized void add(List<Root> more) {
    List<Variable> all = new ArrayList<>(Arrays.asList(variables));
    for (Root root : more) {
      roots.add(root);
      if (root.field() != null && !Modifier.isFinal(root.field().getModifiers())) {
        all.add(new FieldVariable(root.name(), root.field(), null));
      }
      walk(root.name(), root.value(), all);
    }
    variables = all.toArray(new Variable[0]);
  }

  private void walk(String name, @Nullable Object root, List<Variable> out) {
    List<@Nullable Object> pending = new ArrayList<>();
    pending.add(root);
    while (!pending.isEmpty()) {
      Object object = pending.remove(pending.size() - 1);
      if (object == null
          || !Heap.isOpen(object.getClass())
          || !enters.test(object.getClass())
          || skips.test(object)
          || !met.add(object)) {
        continue;
      }
      if (Heap.isJdk(object.getClass())
          && object.getClass().getName().startsWith("java.util.ImmutableCollections$")) {
        // Their arrays never change, and most constants are such.
        pending.addAll(Heap.contents(object));
        continue;
      }
      if (object.getClass().isArray() && Array.getLength(object) > 0) {
        out.add(new ArrayVariable(name, object));
      } else if (object instanceof ThreadLocal<?> local) {
        out.add(new ThreadVariable(name, local));
      }
      for (Field field : Heap.fields(object.getClass())) {
        if (!Modifier.isFinal(field.getModifiers())) {
          out.add(new FieldVariable(name, field, object));
        }
      }
      Heap.addReferences(object, pending);
    }
  }

  /** Returns a snapshot of the same roots as they are now. */
  public synchronized Snapshot retake() {
    Snapshot later = new Snapshot(enters, skips);
    later.add(roots);
    return later;
  }

  /** Returns the present value of each root, in an order that owes nothing to when it was added. */
  public synchronized @Nullable Object[] values() {
    return roots.stream().sorted(Comparator.comparing(Root::name)).map(Root::value).toArray();
  }

  public int size() {
    return variables.length;
  }

  /** Hot. */
  public boolean hasChanged() {
    for (Variable variable : variables) {
      if (variable.hasChanged()) {
        return true;
      }
    }
    return false;
  }

  /** Returns the names of the roots behind which something has changed. */
  public Set<String> changes() {
    Set<String> names = new TreeSet<>();
    for (Variable variable : variables) {
      if (variable.hasChanged()) {
        names.add(variable.name);
      }
    }
    return names;
  }

  /**
   * Moves each counter that has changed {@code distance} further its way, and tells whether there
   * was one.
   */
  public boolean advanceCounters(int distance) {
    boolean hasMoved = false;
    for (Variable variable : variables) {
      hasMoved |= variable instanceof FieldVariable field && field.advance(distance);
    }
    return hasMoved;
  }

  public void restore() {
    for (Variable variable : variables) {
      if (variable.hasChanged()) {
        variable.restore();
      }
    }
  }

  /** Returns an action after which all that changes until then counts as having always been so. */
  public Runnable acceptChanges() {
    List<Variable> unchanged = new ArrayList<>(Arrays.asList(variables));
    unchanged.removeIf(Variable::hasChanged);
    int known = variables.length;
    return () -> accept(unchanged, known);
  }

  private synchronized void accept(List<Variable> unchanged, int known) {
    List<Variable> all = new ArrayList<>(Arrays.asList(variables));
    unchanged.addAll(all.subList(known, all.size()));
    for (Variable variable : unchanged) {
      if (variable.hasChanged()) {
        for (Object value : variable.save()) {
          walk(variable.name, value, all);
        }
      }
    }
    variables = all.toArray(new Variable[0]);
  }

  private abstract static class Variable {
    final String name;

    Variable(String name) {
      this.name = name;
    }

    /** Remembers the present value, and returns the objects in it. */
    abstract List<?> save();

    abstract boolean hasChanged();

    abstract void restore();
  }

  private static final class FieldVariable extends Variable {
    private final Field field;
    private final @Nullable Object owner;
    private @Nullable Object saved;

    FieldVariable(String name, Field field, @Nullable Object owner) {
      super(name);
      this.field = field;
      this.owner = owner;
      this.saved = JdkAccess.get(field, owner);
    }

    @Override
    List<?> save() {
      saved = JdkAccess.get(field, owner);
      return Arrays.asList(saved);
    }

    @Override
    boolean hasChanged() {
      Object now = JdkAccess.get(field, owner);
      return now != saved && !(field.getType().isPrimitive() && Objects.equals(now, saved));
    }

    @Override
    void restore() {
      JdkAccess.set(field, owner, saved);
    }

    /** A number inside any other object may be a size or an index, which must fit the rest. */
    boolean advance(int distance) {
      boolean isCounter =
          (owner == null
                  || owner instanceof AtomicInteger
                  || owner instanceof AtomicLong
                  || owner instanceof LongAdder)
              && (field.getType() == int.class || field.getType() == long.class)
              && hasChanged();
      if (isCounter
          && JdkAccess.get(field, owner) instanceof Number now
          && saved instanceof Number before) {
        long far = now.longValue() + (now.longValue() > before.longValue() ? distance : -distance);
        JdkAccess.set(field, owner, now instanceof Integer ? (Object) (int) far : (Object) far);
      }
      return isCounter;
    }
  }

  private static final class ArrayVariable extends Variable {
    private final Object array;
    private final Object saved;
    private final int length;

    ArrayVariable(String name, Object array) {
      super(name);
      this.array = array;
      this.length = Array.getLength(array);
      this.saved = Array.newInstance(array.getClass().getComponentType(), length);
      System.arraycopy(array, 0, saved, 0, length);
    }

    @Override
    List<?> save() {
      System.arraycopy(array, 0, saved, 0, length);
      return Heap.contents(saved);
    }

    @Override
    boolean hasChanged() {
      if (!(array instanceof Object[] now)) {
        return !Objects.deepEquals(array, saved);
      }
      Object[] before = (Object[]) saved;
      for (int i = 0; i < length; i++) {
        if (now[i] != before[i]) {
          return true;
        }
      }
      return false;
    }

    @Override
    void restore() {
      System.arraycopy(saved, 0, array, 0, length);
    }
  }

  /** A step may come on any thread, so the only value to go back to is none. */
  private static final class ThreadVariable extends Variable {
    private static final Method MAP_OF =
        JdkAccess.method(ThreadLocal.class, "getMap", Thread.class);
    private static final Method ENTRY_OF =
        JdkAccess.method(MAP_OF.getReturnType(), "getEntry", ThreadLocal.class);

    private final ThreadLocal<?> local;

    ThreadVariable(String name, ThreadLocal<?> local) {
      super(name);
      this.local = local;
    }

    @Override
    List<?> save() {
      return List.of();
    }

    @Override
    boolean hasChanged() {
      Object map = JdkAccess.call(MAP_OF, local, Thread.currentThread());
      return map != null && JdkAccess.call(ENTRY_OF, map, local) != null;
    }

    @Override
    void restore() {
      local.remove();
    }
  }
}
