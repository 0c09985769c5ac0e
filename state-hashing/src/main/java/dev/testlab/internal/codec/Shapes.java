package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds and remembers the shape of each class that one model uses. Threads share it. */
public final class Shapes {
  private static final String MERGED_IN_VERSION_1 =
      "empty list|singleton list|list of copies|immutable list that allows null";

  private final Map<Class<?>, Shape> byClass = new ConcurrentHashMap<>();
  private final Map<Long, Shape> byCode = new ConcurrentHashMap<>();
  final Set<Long> usedNames = ConcurrentHashMap.newKeySet();
  final FullNames fullNames = new FullNames();
  final SharedObjects shared;
  final Detail detail;
  private final List<Adapter> adapters;
  private final Consumer<Class<?>> inspector;
  private final Constants constants;

  /**
   * What tells states apart besides content. It costs states, and so is kept only for a model that
   * depends on it.
   *
   * @param layout the capacity of each hash table, and the order within its buckets
   * @param identity which equal strings, boxes and records in a node are one object
   */
  public record Detail(boolean layout, boolean identity) {
    public static final Detail NONE = new Detail(false, false);
  }

  /** A user's way to copy {@code type} and its subtypes. */
  public record Adapter(
      Class<?> type,
      Function<Object, @Nullable Object> save,
      Function<@Nullable Object, Object> restore) {}

  /**
   * Starts with no shape but those of the JDK.
   *
   * @param hosts classes whose nests may hold sentinels in static final fields
   * @param inspector sees each class that will be copied field by field, and may throw to refuse it
   */
  public Shapes(List<Adapter> adapters, List<Class<?>> hosts, Consumer<Class<?>> inspector) {
    this(adapters, hosts, inspector, new SharedObjects(), Detail.NONE);
  }

  public Shapes(
      List<Adapter> adapters,
      List<Class<?>> hosts,
      Consumer<Class<?>> inspector,
      SharedObjects shared,
      Detail detail) {
    this.shared = shared;
    this.detail = detail;
    this.adapters = List.copyOf(adapters);
    this.inspector = inspector;
    this.constants = new Constants(hosts);
  }

  /** Declares an immutable class that is fully told by its text. */
  public <T> void addAtom(Class<T> type, Function<T, String> print, Function<String, T> parse) {
    byClass.put(type, register(new AtomShape<>(type, print, parse)));
  }

  /**
   * Tells whether something has been encoded that checkpoints of version 1 took for something else.
   */
  public boolean hasMetWhatVersion1Merged() {
    return !usedNames.isEmpty()
        || byCode.values().stream()
            .anyMatch(shape -> shape.isUsed && shape.name.matches(MERGED_IN_VERSION_1));
  }

  /** Tells whether a linked set or map, whose order is state, has been encoded. */
  public boolean hasMetLinkedOrder() {
    return byClass.containsKey(LinkedHashSet.class) || byClass.containsKey(LinkedHashMap.class);
  }

  /**
   * Returns the shape of the class of {@code value}, still to be {@linkplain Shape#refine refined}.
   */
  Shape ofClass(Object value) {
    Shape shape = byClass.get(value.getClass());
    return shape != null ? shape : learn(value);
  }

  Shape ofCode(long code) {
    return requireNonNull(byCode.get(code), "bytes from another codec");
  }

  Constants constants() {
    return constants;
  }

  /** Makes {@code shape} decodable. Of shapes with one name the first stands for all. */
  Shape register(Shape shape) {
    Shape known = byCode.putIfAbsent(shape.code, shape);
    if (known != null && !known.name.equals(shape.name)) {
      throw new UnsupportedValueException(
          "a " + shape.name + ", whose name hashes like " + known.name + "; rename one of them");
    }
    return known != null ? known : shape;
  }

  private synchronized Shape learn(Object value) {
    Class<?> type = value.getClass();
    Shape shape = byClass.get(type);
    if (shape == null) {
      for (Class<?> other : byClass.keySet()) {
        if (other.getName().equals(type.getName())) {
          throw new UnsupportedValueException(
              "a " + type.getName() + " from a second class loader; load the class once");
        }
      }
      shape = register(choose(value));
      fullNames.meet(value);
      byClass.put(type, shape);
    }
    return shape;
  }

  private Shape choose(Object value) {
    Class<?> type = value.getClass();
    Adapter adapter = adapterFor(type);
    if (adapter != null) {
      return WrapperShape.adapting(adapter);
    }
    Shape builtIn = JdkShapes.of(value, this);
    if (builtIn != null) {
      return builtIn;
    } else if (value instanceof Enum<?> constant) {
      return constants.ofEnum(constant.getDeclaringClass(), this);
    } else if (type.isArray()) {
      return new ArrayShape(type);
    } else if (type.isHidden() || (Heap.isJdk(type) && value instanceof Comparator)) {
      return constants.ofFunction(value);
    } else if (value instanceof Class) {
      return constants.ofClassLiterals();
    } else if (Heap.isJdk(type)
        && (value instanceof Collection || value instanceof Map || value instanceof Map.Entry)) {
      return CollectionShapes.of(value, this);
    } else if ((Heap.isJdk(type) && type != Object.class)
        || type.getName().startsWith("jdk.random.")) {
      // On JDK 17 the application's loader defines the random generators.
      Shape everyday = EverydayShapes.of(value, this);
      if (everyday == null) {
        throw Refusals.closed(type, type);
      }
      everyday.isMachinery = everyday.sharing == Shape.Sharing.MUTABLE;
      return everyday;
    }
    return chooseForUsers(value);
  }

  /** For a class of the user's, or of a library. */
  private Shape chooseForUsers(Object value) {
    Class<?> type = value.getClass();
    boolean mayLog = type.getName().startsWith("org.") || type.getName().startsWith("ch.");
    Shape logger = mayLog ? Loggers.of(type) : null;
    if (logger != null) {
      return logger;
    }
    Shape guava = GuavaShapes.of(type, () -> new ObjectShape(type, constants, this), this);
    if (guava != null) {
      return guava;
    }
    inspector.accept(type);
    if (type.isRecord()) {
      return new RecordShape(type);
    } else if (value instanceof Throwable) {
      return EverydayShapes.exception(type, this);
    }
    Class<?> base = type;
    while (!Heap.isJdk(base)) {
      base = requireNonNull(base.getSuperclass());
    }
    Shape subclass = base == Object.class ? null : SubclassShape.of(type, base, this);
    return subclass != null ? subclass : new ObjectShape(type, constants, this);
  }

  private @Nullable Adapter adapterFor(Class<?> type) {
    Adapter closest = null;
    for (Adapter adapter : adapters) {
      if (adapter.type().isAssignableFrom(type)
          && (closest == null || closest.type().isAssignableFrom(adapter.type()))) {
        closest = adapter;
      }
    }
    return closest;
  }
}
