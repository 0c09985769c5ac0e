package dev.testlab.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.load.RewritingLoader;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the calls of one app can reach of the user's own objects: through the app, through
 * statics, or through what one of them has stored there since.
 *
 * <p>It has a version, which is a sum over its objects, so that a step changes it by a difference
 * that can be cached. An object that a call publishes is named after that call's past, so two equal
 * versions also agree on which object is which.
 */
public final class Memory {
  /** The place of futures, and of all else that goes with handing work to another thread. */
  public static final String TASKS = "a task";

  /** Begins the place of a class whose objects get from call to call only by way of a library. */
  public static final String ESCAPED = "objects of ";

  /** Ends the place of what is inside a container, as against the field that holds it. */
  public static final String CONTENT = "[]";

  private static final int MAX_VIEW_DEPTH = 3;
  private static final int MAX_TOUCHED = 200_000;

  private final Kinds kinds;
  private final IdentityHashMap<Object, Cell> byObject = new IdentityHashMap<>();

  /** Those that the app starts with, and those that this run has published. */
  private final List<Cell> lasting = new ArrayList<>();

  private final List<Cell> published = new ArrayList<>();

  private final Set<Object> lastingLibraryObjects = Heap.identitySet();
  private final Set<Object> libraryObjects = Heap.identitySet();

  /** For the objects of libraries that own fields hold. */
  private final IdentityHashMap<Object, Long> names = new IdentityHashMap<>();

  /** The same for those that the app starts with. Each is named by its place and a number. */
  private final IdentityHashMap<Object, Long> lastingNames = new IdentityHashMap<>();

  private final Map<String, Integer> namesByPlace = new HashMap<>();

  /** Who last used each own object that seemed private. */
  private final IdentityHashMap<Object, Object> touched = new IdentityHashMap<>();

  private long version;
  private long nextName;

  public Memory(RewritingLoader loader) {
    this.kinds = new Kinds(loader);
  }

  public long version() {
    return version;
  }

  /** Returns how many objects the app has, those of libraries too. */
  public int size() {
    return lasting.size() + lastingLibraryObjects.size();
  }

  /** Objects that are published from now on are named after {@code seed}. */
  public void nameAfter(long seed) {
    nextName = seed;
  }

  /** Adds an object that every run starts with, as it is now. */
  public void addRoot(Object root, String place) {
    addLasting(() -> discover(root, place, true));
  }

  /** Adds the statics of one class, which has just been initialised. */
  public void addStatics(List<Field> statics) {
    if (!statics.isEmpty()) {
      addLasting(
          () ->
              add(
                  new Cell(
                      null,
                      statics.toArray(Field[]::new),
                      Hashes.of(statics.get(0).getDeclaringClass().getName()),
                      ""),
                  true));
    }
  }

  private void addLasting(Runnable walk) {
    long name = nextName;
    nextName = Hashes.of(1, lasting.size());
    walk.run();
    nextName = name;
  }

  /** Adds what a call hands to another thread. */
  public void publish(Object object) {
    discover(object, TASKS, false);
  }

  private void discover(@Nullable Object root, String place, boolean lasts) {
    record Reached(Object object, String place, boolean isInLibrary) {}
    List<Cell> added = new ArrayList<>();
    Deque<Reached> pending =
        new ArrayDeque<>(root == null ? List.of() : List.of(new Reached(root, place, false)));
    for (Reached next; (next = pending.poll()) != null; ) {
      Object object = next.object();
      if (byObject.containsKey(object)) {
        continue;
      }
      boolean isOwn = kinds.isOwn(object.getClass());
      if (isOwn
          || (Kinds.isContainer(object)
              && (!next.isInLibrary() || (!lasts && object instanceof Future)))) {
        String own =
            object instanceof Future && !isOwn
                ? TASKS
                : isOwn ? Kinds.shortName(object.getClass()) : next.place();
        Cell cell = new Cell(object, kinds.stateOf(object.getClass()), nextName++, own);
        byObject.put(object, cell);
        added.add(cell);
        for (int i = 0; i < cell.values.length; i++) {
          if (cell.values[i] instanceof Enum
              || (cell.values[i] != null && !Kinds.isValue(cell.values[i]))) {
            pending.push(new Reached(requireNonNull(cell.values[i]), cell.placeOf(i), false));
          }
        }
      } else if (!Kinds.isValue(object)
          && !lastingLibraryObjects.contains(object)
          && (lasts ? lastingLibraryObjects : libraryObjects).add(object)) {
        if (lasts && !next.isInLibrary()) {
          lastingNames.put(
              object,
              Hashes.of(
                  Hashes.of(next.place()), namesByPlace.merge(next.place(), 1, Integer::sum)));
        }
        for (Object inner : Kinds.referencesOf(object)) {
          if (inner != null) {
            // Own objects come first, so that what they hold is not taken for a library's.
            pending.add(new Reached(inner, next.place(), true));
          }
        }
      }
    }
    added.forEach(cell -> count(cell, lasts));
  }

  private void add(Cell cell, boolean lasts) {
    for (int i = 0; i < cell.values.length; i++) {
      discover(cell.values[i], cell.placeOf(i), lasts);
    }
    count(cell, lasts);
  }

  private void count(Cell cell, boolean lasts) {
    (lasts ? lasting : published).add(cell);
    cell.digest = digestOf(cell, lasts);
    cell.firstDigest = cell.digest;
    version += lasts ? 0 : cell.digest;
  }

  private long digestOf(Cell cell, boolean lasts) {
    long digest = 0;
    for (int i = 0; i < cell.values.length; i++) {
      digest += Hashes.of(Hashes.of(cell.name, i), nameOf(cell.values[i], lasts));
    }
    return digest;
  }

  private long nameOf(@Nullable Object value, boolean lasts) {
    if (value == null) {
      return 0;
    } else if (value instanceof Thread thread) {
      return Hashes.of(thread.getName());
    } else if (Kinds.isValue(value)) {
      return Hashes.of(
          value.getClass().getName()
              + (value instanceof Enum<?> constant ? constant.name() : value));
    }
    Cell cell = byObject.get(value);
    if (cell != null) {
      return cell.name;
    }
    return lasts || lastingLibraryObjects.contains(value)
        ? lastingNames.getOrDefault(value, (long) System.identityHashCode(value))
        : names.computeIfAbsent(value, unused -> nextName++);
  }

  /** Takes in what has changed since it last looked, and returns the places of that. */
  public Set<String> update() {
    Set<String> places = new TreeSet<>();
    for (List<Cell> cells : List.of(lasting, published)) {
      for (int i = 0; i < cells.size(); i++) {
        update(cells.get(i), places);
      }
    }
    return places;
  }

  private void update(Cell cell, Set<String> places) {
    List<Integer> changed = new ArrayList<>(0);
    for (int i = cell.nextChange(0); i >= 0; i = cell.nextChange(i + 1)) {
      changed.add(i);
    }
    if (!changed.isEmpty()) {
      cell.values = cell.read();
      for (int i : changed) {
        places.add(cell.isContent(i) ? cell.place + CONTENT : cell.placeOf(i));
        discover(cell.values[i], cell.placeOf(i), false);
      }
      version -= cell.digest;
      cell.digest = digestOf(cell, false);
      version += cell.digest;
      places.addAll(cell.wasAdopted ? List.of(ESCAPED + cell.place) : List.of());
    }
  }

  /** Returns a name that differs between two locks which calls can hold at once. */
  public long nameOfLock(Object lock) {
    return nameOf(lock, false);
  }

  /** Tells whether it is an object of a library that the app starts with. */
  public boolean isPartOfApp(Object object) {
    return lastingLibraryObjects.contains(object);
  }

  public boolean contains(Object object) {
    return byObject.containsKey(object);
  }

  /**
   * Returns the place of a field that {@code user} is about to use, or null if its object is
   * private to that call. {@code isEscaping} tells the classes of which no object is.
   */
  public @Nullable String placeOfField(
      @Nullable Object owner, String field, Object user, Predicate<String> isEscaping) {
    if (owner != null && !byObject.containsKey(owner)) {
      if (!kinds.isOwn(owner.getClass())) {
        return null;
      }
      if (touched.size() > MAX_TOUCHED) {
        touched.clear();
      }
      Object last = touched.put(owner, user);
      if (last == user
          || (last == null && !isEscaping.test(ESCAPED + Kinds.shortName(owner.getClass())))) {
        return null;
      }
      int known = lasting.size();
      addRoot(owner, "");
      lasting.subList(known, lasting.size()).forEach(cell -> cell.wasAdopted = true);
    }
    return Cell.placeOf(owner, field);
  }

  /** What keeps two threads that use a container at once from harming it. */
  public enum Guard {
    THREAD_SAFE,
    MONITOR,
    NONE
  }

  /**
   * A use of a container.
   *
   * @param object the name of the one that holds the data
   * @param isOpaque whether its state cannot be seen, so that each use counts as a change
   */
  public record Use(String place, long object, Guard guard, boolean isOpaque) {}

  /** Returns null unless {@code object} is a shared container, or a view or iterator of one. */
  public @Nullable Use useOf(Object object, boolean walks) {
    Cell cell = cellBehind(object, 0);
    if (cell == null) {
      return null;
    }
    Guard guard = Guard.NONE;
    for (Cell inner;
        Kinds.isWrapper(requireNonNull(cell.object)) && (inner = wrappedBy(cell)) != null;
        cell = inner) {
      guard = Kinds.isSynchronized(requireNonNull(cell.object)) ? Guard.MONITOR : guard;
    }
    Object data = requireNonNull(cell.object);
    guard =
        Kinds.isThreadSafe(data)
            ? Guard.THREAD_SAFE
            : walks
                ? Guard.NONE
                : Kinds.isSynchronized(data) && data == object ? Guard.MONITOR : guard;
    return new Use(cell.place, cell.name, guard, Kinds.isOpaqueHelper(data));
  }

  private @Nullable Cell wrappedBy(Cell wrapper) {
    return Stream.of(wrapper.values)
        .filter(value -> value != wrapper.object)
        .map(byObject::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Cell cellBehind(Object object, int depth) {
    Cell cell = byObject.get(object);
    Class<?> type = object.getClass();
    if (cell != null && !type.isHidden()) {
      return cell;
    }
    boolean isView =
        type.isHidden()
            || (Heap.isJdk(type) && type.getEnclosingClass() != null && !type.isArray());
    for (Object inner :
        isView && depth < MAX_VIEW_DEPTH
            ? Kinds.referencesOf(object)
            : List.<@Nullable Object>of()) {
      Cell behind =
          inner == null || kinds.isOwn(inner.getClass()) ? null : cellBehind(inner, depth + 1);
      if (behind != null) {
        return behind;
      }
    }
    return null;
  }

  /** Tells whether something at a place has changed since the last {@link #update}. */
  public boolean hasChanged(String place) {
    return Stream.concat(lasting.stream(), published.stream())
        .anyMatch(
            cell ->
                cell.place.equals(place)
                    && !kinds.isOwn(requireNonNull(cell.object).getClass())
                    && cell.nextChange(0) >= 0);
  }

  /** Puts back what it had when it last looked. Statics, which all apps have, need that. */
  public void reinstate() {
    lasting.forEach(Cell::write);
  }

  /** Goes back to how the app starts. */
  public void reset() {
    published.forEach(cell -> byObject.remove(cell.object));
    published.clear();
    libraryObjects.clear();
    names.clear();
    version = 0;
    for (Cell cell : lasting) {
      cell.values = cell.first;
      cell.digest = cell.firstDigest;
      cell.write();
    }
  }
}
