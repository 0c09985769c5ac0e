package dev.testlab.internal.codec;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.RandomAccess;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/** Collections, wrappers, views and users' subclasses, each with what it allows and throws. */
@SuppressWarnings({"JdkObsolete", "serial", "DoubleBraceInitialization", "unchecked", "rawtypes"})
final class CollectionScripts {
  private CollectionScripts() {}

  /** A collection and something that is linked to it. */
  record Linked<A, B>(A backing, B view) {}

  static final class Lru extends LinkedHashMap<Object, Object> {
    int evictions;

    Lru() {
      super(4, 0.75f, true);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<Object, Object> eldest) {
      evictions += size() > 2 ? 1 : 0;
      return size() > 2;
    }
  }

  static final class Counting extends ArrayList<Object> {
    int size;

    @Override
    public boolean add(Object element) {
      return super.add(element + "#" + size++);
    }
  }

  static final class Squares extends AbstractList<Object> {
    int length = 3;

    @Override
    public Object get(int index) {
      return Objects.checkIndex(index, length) * index;
    }

    @Override
    public int size() {
      return length;
    }
  }

  static Stream<Script<?>> all() {
    return Stream.of(lists(), wrappers(), queues(), maps(), links()).flatMap(scripts -> scripts);
  }

  private static List<Object> numbers() {
    return new ArrayList<>(List.of(3, 1, 2));
  }

  private static <M extends Map<Object, Object>> M filled(M map) {
    // Several of these share a bucket.
    for (int key : new int[] {33, 1, 17, 12, 2}) {
      map.put(key, key);
    }
    return map;
  }

  private static Stream<Script<?>> lists() {
    return Stream.of(
        list("List.of()", List::of),
        list("List.of(1)", () -> List.of(1)),
        list("List.of(3)", () -> List.of(3, 1, 2)),
        list("List.of.subList", () -> List.<Object>of(3, 1, 2).subList(0, 2)),
        list("toList", () -> numbers().stream().toList()),
        list("empty toList", () -> Stream.empty().toList()),
        list("toList with null", () -> Stream.<Object>of(1, null).toList()),
        list("toList.subList", () -> numbers().stream().toList().subList(1, 2)),
        list("emptyList", Collections::emptyList),
        list("emptyList.subList", () -> Collections.emptyList().subList(0, 0)),
        list("singletonList", () -> Collections.singletonList(null)),
        list("singletonList.subList", () -> Collections.<Object>singletonList(1).subList(0, 1)),
        list("nCopies", () -> Collections.nCopies(2, 1)),
        list("no copies", () -> Collections.nCopies(0, 1)),
        list("asList of strings", () -> (List) Arrays.asList("b", "a")),
        list("subList", () -> numbers().subList(0, 3).subList(1, 3)),
        list("linked subList", () -> new LinkedList<>(numbers()).subList(1, 3)),
        list("Vector.subList", () -> new Vector<>(numbers()).subList(1, 3)),
        list("a subclass of ArrayList", Counting::new),
        list("a subclass of AbstractList", Squares::new));
  }

  private static Stream<Script<?>> wrappers() {
    return Stream.of(
        list("unmodifiableList", () -> Collections.unmodifiableList(numbers())),
        list("unmodifiable List.of", () -> Collections.unmodifiableList(List.of(1))),
        list("synchronizedList", () -> Collections.synchronizedList(new LinkedList<>(numbers()))),
        list("checkedList", () -> Collections.checkedList((List) numbers(), Integer.class)),
        collection("unmodifiableCollection", () -> Collections.unmodifiableCollection(numbers())),
        collection("emptySortedSet", Collections::emptySortedSet),
        collection(
            "unmodifiableNavigableSet",
            () -> Collections.unmodifiableNavigableSet(new TreeSet<>(numbers()))),
        collection("newSetFromMap", () -> Collections.newSetFromMap(new TreeMap<>())),
        collection("asLifoQueue", () -> Collections.asLifoQueue(new ArrayDeque<>(numbers()))),
        collection("ConcurrentSkipListSet", () -> new ConcurrentSkipListSet<>(numbers())),
        collection("a subclass of HashSet", () -> new HashSet<>(List.of(33, 1, 17)) {}),
        collection("a subclass of TreeSet", () -> new TreeSet<>(numbers()) {}));
  }

  private static Stream<Script<?>> queues() {
    return Stream.of(
        queue("LinkedBlockingQueue", () -> new LinkedBlockingQueue<>(2)),
        queue("LinkedBlockingDeque", LinkedBlockingDeque::new),
        queue("ArrayBlockingQueue", () -> new ArrayBlockingQueue<>(2, true)),
        queue("LinkedTransferQueue", LinkedTransferQueue::new),
        queue("a subclass of a queue", () -> new LinkedBlockingQueue<>(2) {}),
        queue(
            "PriorityBlockingQueue",
            () -> new PriorityBlockingQueue<>(1, Collections.reverseOrder())));
  }

  private static Stream<Script<?>> maps() {
    return Stream.of(
        map("emptyNavigableMap", Collections::emptyNavigableMap),
        map("unmodifiableMap", () -> Collections.unmodifiableMap(filled(new LinkedHashMap<>()))),
        map("synchronizedMap", () -> Collections.synchronizedSortedMap(filled(new TreeMap<>()))),
        map(
            "checkedMap",
            () -> Collections.checkedMap((Map) new TreeMap<>(), Integer.class, Integer.class)),
        map("headMap", () -> filled(new TreeMap<>()).headMap(20)),
        map("descendingMap", () -> filled(new TreeMap<>()).descendingMap()),
        map("skip list tailMap", () -> filled(new ConcurrentSkipListMap<>()).tailMap(2)),
        map("Hashtable", () -> filled(new Hashtable<>())),
        map("Properties", () -> filled(new Properties())),
        map("a subclass of HashMap", () -> filled(new HashMap<>(2, 3f) {})),
        map("an empty subclass of HashMap", () -> new HashMap<>(64) {}),
        map("a subclass of ConcurrentHashMap", () -> filled(new ConcurrentHashMap<>() {})),
        map("an LRU cache", () -> filled(new Lru())).ask(it -> ((Lru) it).evictions),
        Script.of(
                "an LRU cache whose key is held twice",
                () -> {
                  StringBuilder key = new StringBuilder("k");
                  Lru cache = new Lru();
                  cache.put(key, 1);
                  return new Linked<>(key, cache);
                })
            .ask(it -> it.view().get(it.backing())),
        Script.of("a table past its threshold", () -> new HashMap<Integer, Integer>(2) {})
            .ask(it -> it.merge(it.size() * 3, 1, Integer::sum))
            .ask(it -> it.merge(it.size() * 3, 1, Integer::sum))
            .ask(Object::toString),
        Script.of(
                "Properties with defaults",
                () -> {
                  Properties defaults = new Properties();
                  defaults.setProperty("a", "default");
                  return new Properties(defaults);
                })
            .ask(it -> it.getProperty("a"))
            .ask(it -> it.setProperty("a", "b")));
  }

  private static Stream<Script<?>> links() {
    return Stream.of(
        viewOfMap("keySet", TreeMap::new, Map::keySet),
        viewOfMap("values", LinkedHashMap::new, Map::values),
        viewOfMap("entrySet", TreeMap::new, Map::entrySet),
        viewOfMap("hashed keySet", HashMap::new, Map::keySet),
        viewOfMap("concurrent keySet", ConcurrentHashMap::new, Map::keySet),
        viewOfMap("concurrent values", ConcurrentHashMap::new, Map::values),
        viewOfMap("Hashtable.keySet", Hashtable::new, Map::keySet),
        viewOfMap("keySet of an LRU cache", Lru::new, Map::keySet),
        viewOfMap("keys of a headMap", TreeMap::new, map -> ((TreeMap) map).headMap(2).keySet()),
        viewOfMap(
            "wrapped entries", TreeMap::new, it -> Collections.unmodifiableMap(it).entrySet()),
        viewOfMap("locked keys", TreeMap::new, it -> Collections.synchronizedMap(it).keySet()),
        Script.of("keys of Map.of", () -> Map.of(1, 2).keySet())
            .ask(Object::toString)
            .ask(it -> it.contains(null))
            .ask(it -> it.remove(1)),
        Script.of("values of Map.of", () -> Map.of(1, 2).values())
            .ask(Object::toString)
            .ask(it -> it.contains(null))
            .ask(it -> it.remove(2)),
        Script.of(
                "a wrapper and its list",
                () -> {
                  List<Object> list = numbers();
                  return new Linked<>(list, Collections.unmodifiableList(list));
                })
            .ask(it -> it.backing().add(4))
            .ask(Linked::view),
        Script.of(
                "an array and its list",
                () -> {
                  Integer[] array = {1, 2};
                  return new Linked<>(array, Arrays.asList(array));
                })
            .ask(it -> it.backing()[0]++)
            .ask(it -> it.view().set(1, it.view().get(0)))
            .ask(Linked::backing));
  }

  private static Script<?> viewOfMap(
      String name,
      Callable<Map<Object, Object>> maker,
      Function<Map<Object, Object>, Collection<?>> view) {
    return Script.of(
            name,
            () -> {
              Map<Object, Object> map = maker.call();
              return new Linked<>(map, view.apply(map));
            })
        .ask(it -> it.backing().put(1, 1))
        .ask(it -> it.backing().put(2, 2))
        .ask(Linked::view)
        .ask(it -> it.view().remove(1))
        .ask(Linked::backing);
  }

  private static <C extends Collection<Object>> Script<C> collection(
      String name, Callable<C> maker) {
    return Script.of(name, maker)
        .ask(Object::toString)
        .ask(it -> it.contains(null))
        .ask(it -> it.remove(99))
        .ask(it -> it.addAll(List.of()))
        .ask(it -> it.removeAll(List.of()))
        .ask(it -> it.removeIf(element -> false))
        .ask(it -> it.add(49))
        .ask(it -> it.add("text"))
        .ask(it -> it.add(null))
        .ask(it -> it instanceof RandomAccess)
        .ask(Object::toString)
        .run(Collection::clear);
  }

  private static Script<?> list(String name, Callable<List<Object>> maker) {
    return collection(name, maker)
        .run(it -> it.sort(Comparator.comparing(String::valueOf)))
        .run(it -> it.replaceAll(element -> element))
        .ask(it -> it.indexOf(null))
        .ask(it -> it.subList(0, 0).contains(null))
        .ask(it -> it.set(0, 7));
  }

  private static Script<?> queue(String name, Callable<BlockingQueue<Object>> maker) {
    return Script.of(name, maker)
        .ask(it -> it.offer(1))
        .ask(it -> it.offer(3))
        .ask(it -> it.offer(2))
        .ask(BlockingQueue::remainingCapacity)
        .ask(BlockingQueue::poll)
        .ask(Object::toString);
  }

  private static Script<Map<Object, Object>> map(String name, Callable<Map<Object, Object>> maker) {
    return Script.of(name, maker)
        .ask(Object::toString)
        .ask(it -> it.get(null))
        .ask(it -> it.get(12))
        .ask(it -> it.put(49, 0))
        .ask(it -> it.put(5, "text"))
        .ask(it -> it.remove(1))
        .ask(Object::toString)
        .run(it -> Stream.of(65, 23, 34, 45, 81, 97, 7, 8, 9).forEach(key -> it.put(key, key)))
        .ask(Object::toString)
        .run(Map::clear);
  }
}
