package dev.testlab.internal.jvm;

import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.load.RewritingLoader;
import java.lang.reflect.Field;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One model with statics of its own, as if in a JVM of its own: its loader, what was decided before
 * the first step, and what its steps share. Threads share it.
 */
public final class Jvm implements RewritingLoader.Listener {
  static final String FACTORY = "the factory of node ";
  static final String INITIALISER = "the static initialiser of ";

  /**
   * The choice at start-up that turns every fresh value into its complement, and so their order
   * around.
   */
  public static final String MIRROR = "mirror";

  private static final int MAX_CACHED_ORDERS = 10_000;

  /** So many steps that read the clock get every sample of it, and the rest get a few. */
  private static final int THOROUGH_CLOCK_READS = 32;

  public final Variant variant;
  public final Learned learned;
  public final boolean isLive;
  public final SharedState shared;
  public final KnownSecrets secrets = new KnownSecrets();
  final Instant startTime;

  /** Null for a model whose classes are used as they are, as in the tests of the engine. */
  private final @Nullable RewritingLoader loader;

  private final Set<String> allowed = ConcurrentHashMap.newKeySet();
  private final SortedMap<String, StartUpChoice> startUpChoices = new ConcurrentSkipListMap<>();
  private final Set<String> wideDraws = new ConcurrentSkipListSet<>();
  private final SortedMap<String, String> staticIds = new ConcurrentSkipListMap<>();
  private final Map<Long, List<int[]>> ordersByKeys = new ConcurrentHashMap<>();
  private final AtomicInteger clockReads = new AtomicInteger();
  private final Set<Sampled> sampled = new CopyOnWriteArraySet<>();
  private volatile @Nullable String startUpClockLine;
  private volatile Shapes.Detail detail;
  private volatile @Nullable String mistake;

  /** Something that could have gone {@code count} ways before the first step. */
  public record StartUpChoice(int count, String line) {}

  /**
   * {@code isLive} tells that the steps are to see what earlier ones changed, as on a plain JVM.
   * With {@code watched}, the user's classes and those packages report each access to memory.
   */
  public Jvm(
      @Nullable Program program,
      Variant variant,
      Instant startTime,
      boolean isLive,
      @Nullable List<String> watched) {
    this.learned = new Learned(variant.learned());
    this.isLive = isLive;
    this.variant = variant;
    this.startTime = startTime;
    this.detail = new Shapes.Detail(variant.layout(), variant.identity());
    this.shared = new SharedState(this::isOwnData, variant.identity(), isLive);
    this.loader = program == null ? null : program.newLoader(this, watched);
  }

  public @Nullable RewritingLoader loader() {
    return loader;
  }

  /** Tells the user's own objects and their containers from the insides of libraries. */
  public boolean isOwnData(Class<?> type) {
    return loader != null
        && (type.isArray() || type.getClassLoader() != loader || loader.isOwn(type));
  }

  public Shapes.Detail detail() {
    return detail;
  }

  public void keepLayout() {
    detail = new Shapes.Detail(true, detail.identity());
  }

  public void allow(String name) {
    allowed.add(name);
  }

  /** A folder stands for what is in it, and a host for its ports. */
  public boolean allows(String name) {
    for (String given : allowed) {
      if (name.equals(given) || name.startsWith(given + ":") || isWithin(name, given)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWithin(String file, String folder) {
    try {
      return Path.of(file)
          .toAbsolutePath()
          .normalize()
          .startsWith(Path.of(folder).toAbsolutePath().normalize());
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** Makes {@code scope} this thread's, with the model's loader. The result undoes that. */
  public Entered enter(@Nullable Scope scope) {
    Thread thread = Thread.currentThread();
    Entered before = new Entered(Scopes.swap(scope), thread.getContextClassLoader());
    if (loader != null) {
      thread.setContextClassLoader(loader);
    }
    return before;
  }

  /** What a thread had before. */
  public record Entered(@Nullable Scope scope, @Nullable ClassLoader context) {
    public void leave() {
      Scopes.swap(scope);
      Thread.currentThread().setContextClassLoader(context);
    }
  }

  public Scope scopeOfDefine() {
    return new StartUpScope(this, "the model's define method", true);
  }

  public Scope scopeOfFactory(String node) {
    return new StartUpScope(this, FACTORY + node, true);
  }

  @Override
  public Scope scopeOf(Class<?> type, boolean isOwn) {
    return new StartUpScope(this, INITIALISER + type.getName(), isOwn);
  }

  @Override
  public Runnable begin() {
    return shared.acceptChanges();
  }

  @Override
  public void initialised(List<Field> statics) {
    shared.addStatics(statics);
  }

  @Override
  public void noteRedacted(List<Object> constants) {
    secrets.declare(constants);
  }

  Error refuse(String owner, Refusal refusal) {
    mistake = mistake != null ? mistake : owner + ": " + refusal.getMessage();
    return refusal;
  }

  /** Returns what code outside the steps was refused, or why a class could not be rewritten. */
  public @Nullable String mistake() {
    LinkageError failure = loader == null ? null : loader.failure();
    return mistake != null || failure == null ? mistake : failure.getMessage();
  }

  int pickAtStartUp(long key, int count) {
    String name = HexFormat.of().toHexDigits((int) key);
    if (!startUpChoices.containsKey(name)) {
      startUpChoices.put(name, new StartUpChoice(count, Scopes.line()));
    }
    return Math.min(variant.startUp().getOrDefault(name, 0), count - 1);
  }

  public SortedMap<String, StartUpChoice> startUpChoices() {
    return new TreeMap<>(startUpChoices);
  }

  /** Returns the fresh value that {@code bits} stand for in this search. */
  public long mirrored(long bits) {
    return variant.startUp().containsKey(MIRROR) ? ~bits : bits;
  }

  /** Hears that a fresh value is kept, so that code may compare it with another. */
  public void noteKeptFreshValue() {
    startUpChoices.putIfAbsent(MIRROR, new StartUpChoice(2, ""));
  }

  public void note(Sampled what) {
    sampled.add(what);
  }

  public List<Sampled> sampled() {
    return sampled.stream().sorted().toList();
  }

  void noteClockAtStartUp() {
    note(Sampled.CLOCK);
    startUpClockLine = startUpClockLine != null ? startUpClockLine : Scopes.line();
  }

  /** Returns where the user's code read the clock before the first step, if it did. */
  public @Nullable String startUpClockLine() {
    return startUpClockLine;
  }

  void noteIdOf(String owner) {
    if (owner.startsWith(INITIALISER)) {
      staticIds.computeIfAbsent(owner.substring(INITIALISER.length()), type -> Scopes.line());
    }
  }

  /** Returns, by the name of a class, the line at which its static initialiser draws an id. */
  public SortedMap<String, String> staticIds() {
    return new TreeMap<>(staticIds);
  }

  void noteWideDraw(boolean isWide) {
    if (isWide) {
      wideDraws.add(Scopes.line());
    }
  }

  /** Returns the lines at which a draw before the first step had too many values to try each. */
  public Set<String> wideDraws() {
    return Set.copyOf(wideDraws);
  }

  /** Returns none if there are too many. */
  List<int[]> ordersOfAnyHistory(long content, long[] hashCodes) {
    List<int[]> orders = ordersByKeys.get(content);
    if (orders == null) {
      orders = Objects.requireNonNullElse(Orders.ofAnyHistory(hashCodes), List.of());
      if (ordersByKeys.size() >= MAX_CACHED_ORDERS) {
        ordersByKeys.clear();
      }
      ordersByKeys.put(content, orders);
    }
    return orders;
  }

  int timesToTry() {
    return clockReads.get() < THOROUGH_CLOCK_READS
            && clockReads.getAndIncrement() < THOROUGH_CLOCK_READS
        ? Samples.ALL_TIMES
        : Samples.FEW_TIMES;
  }
}
