package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Buckets;
import dev.testlab.internal.hooks.Scheduler;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.BaseScope;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.jvm.Orders;
import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.jvm.Samples;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.OpenChoice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SortedMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The scope of one run of a handler. What the JVM leaves open becomes a choice of the step. */
final class StepScope extends BaseScope {
  /** Fresh ids are tried with a few other values, to see whether they matter; numbers with more. */
  private static final int[] SALTS = {8, 200};

  /**
   * So many of a number's values lie in a row, and so have every remainder by a divisor up to this.
   */
  private static final int SALTS_IN_A_ROW = 100;

  /** Past this a sleep is no delay, but a hang. */
  private static final Duration LONGEST_SLEEP = Duration.ofDays(3_650);

  private final Nodes nodes;
  private final HandlerRun context;
  private final int node;
  private @Nullable Openings openings;
  private @Nullable OrderMemory memory;
  private @Nullable Object holder;

  StepScope(Nodes nodes, HandlerRun context, int node, @Nullable Doubts doubts) {
    super(nodes.definition.jvm(), doubts);
    this.nodes = nodes;
    this.context = context;
    this.node = node;
  }

  /** Returns null if the run has met nothing that is open. */
  @Nullable Openings openings() {
    return openings;
  }

  private Openings open() {
    openings = openings != null ? openings : new Openings();
    return openings;
  }

  private OrderMemory memory() {
    memory = memory != null ? memory : new OrderMemory(jvm.shared.objects);
    return memory;
  }

  /** Takes the node whose handler is about to run. */
  void meet(Object user) {
    holder = user;
    Object built = holder();
    if (built != null && !context.extras().orders.isEmpty()) {
      memory().meet(built);
    }
    if (user instanceof OpaqueNode opaque) {
      opaque.pastDoubts.forEach(this::doubtPast);
    }
  }

  @Override
  protected @Nullable Object holder() {
    return holder instanceof OpaqueNode opaque ? opaque.userIfBuilt() : holder;
  }

  @Override
  protected void noteDoubt(Doubts.Kind kind) {
    if (holder instanceof OpaqueNode opaque) {
      opaque.pastDoubts.add(kind);
    }
  }

  /** A restart is a new JVM. */
  void restart() {
    memory = null;
    holder = null;
    if (!context.extras().orders.isEmpty()) {
      context.edit().orders = Extras.NONE.orders;
    }
  }

  /** Ends a run that did not throw. */
  void finish() {
    if (memory != null) {
      SortedMap<Long, BitSet> known = memory.finish(holder(), context.extras(), openings);
      if (!known.equals(context.extras().orders)) {
        context.edit().orders = known;
      }
    }
    if (openings != null && holder instanceof OpaqueNode opaque) {
      openings.digest = opaque.digest(context.picks());
    }
  }

  int pick(OpenChoice options) {
    int index = options.size() == 1 ? 0 : context.pick(options);
    open().tookFirstOptions &= index == 0;
    return index;
  }

  @Override
  public int @Nullable [] order(Object hashTable, @Nullable Object[] keys) {
    int[] order = super.order(hashTable, keys);
    Buckets buckets = order == null && jvm.variant.layout() ? Buckets.of(hashTable) : null;
    if (buckets != null && buckets.hasCollision(keys)) {
      // The order of arrival has decided it, and the trace should say what that came to.
      context.show(
          new OpenChoice(1, (index, line) -> new OpenChoice.HashOrder(Arrays.asList(keys), line)));
    }
    return order;
  }

  @Override
  protected int pickOrder(Object hashTable, @Nullable Object[] keys, Orders.Ranking ranking) {
    if (keys.length > Orders.MAX_KEYS) {
      return doubt(Doubts.Kind.LARGE_ORDER, keyOf(hashTable, ranking.content()), ranking.count());
    }
    int number = memory().pickedFor(hashTable, ranking.content());
    if (number < 0) {
      BitSet allowed = memory().allowedFor(hashTable, ranking.content(), context.extras());
      int[] numbers =
          (allowed != null ? allowed.stream() : IntStream.range(0, ranking.count())).toArray();
      OpenChoice orders =
          new OpenChoice(
              numbers.length,
              (index, line) ->
                  new OpenChoice.HashOrder(
                      Arrays.stream(ranking.order(numbers[index]))
                          .mapToObj(place -> keys[place])
                          .toList(),
                      line));
      number = numbers[pick(orders)];
      memory().pick(hashTable, ranking.content(), new Openings.Taken(number, ranking.count()));
    }
    return number;
  }

  @Override
  protected boolean runsOnCopies() {
    return !nodes.classes[node].isOpaque;
  }

  @Override
  public Instant now(boolean isDate) {
    return nodes.definition.world().time == null ? super.now(isDate) : context.now(true);
  }

  @Override
  public boolean sleep(Duration time) {
    boolean hasClock = nodes.definition.world().time != null;
    if ((!hasClock && runsOnCopies()) || time.isNegative() || time.compareTo(LONGEST_SLEEP) > 0) {
      return false;
    }
    context.guard.enter();
    if (Carrier.currentTask() != null) {
      requireNonNull(scheduler()).await(() -> false, time);
      return true;
    }
    noteDelay(TimeRules.millis(time));
    if (hasClock) {
      context.edit().clock += TimeRules.millis(time);
    }
    if (holder instanceof OpaqueNode opaque) {
      opaque.otherThreads.sleep();
    }
    return true;
  }

  void noteDelay(long millis) {
    if (openings != null && openings.delays != null) {
      openings.delays.add(millis);
    }
  }

  void noteOwnPick(int index) {
    if (openings != null) {
      openings.ownPicks = Hashes.of(openings.ownPicks, index);
    }
  }

  @Override
  public long draw(long least, long most) {
    int sample =
        drawSample(
            Samples.isWide(least, most),
            new OpenChoice(
                Samples.count(least, most),
                (index, line) -> new OpenChoice.Random(Samples.number(least, most, index), line)));
    return Samples.number(least, most, sample);
  }

  @Override
  public double drawFraction() {
    return Samples.fraction(
        drawSample(
            true,
            new OpenChoice(
                Samples.COUNT,
                (index, line) -> new OpenChoice.Random(Samples.fraction(index), line))));
  }

  private int drawSample(boolean isWide, OpenChoice samples) {
    context.guard.enter();
    int sample = pick(samples);
    if (isWide && sample == 0) {
      nodes.tally.noteWideDraw(Scopes.line());
    }
    if (open().delays == null) {
      open().delays = new ArrayList<>();
    }
    return sample;
  }

  /** The count of a node's draws outlives its restarts, so no value comes twice. */
  @Override
  public long fresh(boolean isNumber) {
    context.guard.enter();
    long drawn = Hashes.of(Hashes.of(nodes.definition.nameOf(node)), context.edit().draws++);
    int kind = isNumber ? 1 : 0;
    jvm.note(Sampled.FRESH_VALUES);
    if (!runsOnCopies()) {
      jvm.noteKeptFreshValue();
      return jvm.mirrored(drawn);
    } else if (open().salts[kind] == Openings.NO_SALT) {
      int salt =
          pick(
              new OpenChoice(
                  SALTS[kind], (index, line) -> new OpenChoice.Random(salted(drawn, index), line)));
      open().salts[kind] = salt;
      open().freshLine = salt == 0 ? Scopes.line() : "";
    }
    return salted(drawn, open().salts[kind]);
  }

  private long salted(long drawn, int salt) {
    int place = salt - (SALTS[1] - SALTS_IN_A_ROW);
    // Each half is positive and counts up, since nextInt takes one and nextLong both.
    return place < 0
        ? jvm.mirrored(Hashes.of(drawn, salt))
        : (drawn & 0x3FFF_FFFF_3FFF_FFFFL) + place * 0x1_0000_0001L;
  }

  @Override
  public @Nullable ScheduledExecutorService otherThreads(@Nullable Object pool, int threads) {
    return holder instanceof OpaqueNode opaque
        ? opaque.otherThreads.of(pool, threads)
        : super.otherThreads(pool, threads);
  }

  @Override
  public int waitingTasks(Object pool) {
    return holder instanceof OpaqueNode opaque ? opaque.otherThreads.waitingIn(pool) : 0;
  }

  @Override
  public @Nullable Scheduler scheduler() {
    return holder instanceof OpaqueNode opaque ? opaque.otherThreads : null;
  }

  @Override
  public BooleanSupplier watchChanges() {
    BooleanSupplier hasChanged = super.watchChanges();
    int calls = context.guard.lastingCalls();
    return () -> context.guard.lastingCalls() != calls || hasChanged.getAsBoolean();
  }

  @Override
  protected int remember(Object secret) {
    context.chooser.noteSecret(secret);
    return super.remember(secret);
  }

  @Override
  public Error refuse(String what) {
    return context.guard.fail("it " + what);
  }
}
