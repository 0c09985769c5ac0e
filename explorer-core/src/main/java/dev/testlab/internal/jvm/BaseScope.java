package dev.testlab.internal.jvm;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Buckets;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.hooks.Scheduler;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What all scopes do alike: they refuse other threads and the outside world, and turn what a copy
 * cannot know into {@link Doubts}. One lasts for one run of users' code.
 */
public abstract class BaseScope implements Scope {
  private static final int HASH_SAMPLES = 16;
  private static final int PAST_SAMPLES = 5;

  /** A loop over a large redacted list would read all of it each time round. */
  private static final int MAX_SECRET_OBJECTS_READ = 5_000;

  protected final Jvm jvm;

  /** Null where the objects are no copies, so that their own answers are the true ones. */
  private final @Nullable Doubts doubts;

  private @Nullable Map<Object, Long> tableKeys;
  private @Nullable Set<Object> secretHolders;
  private int secretObjectsRead;
  private int comparisons;
  private boolean hasReadDate;

  protected BaseScope(Jvm jvm, @Nullable Doubts doubts) {
    this.jvm = jvm;
    this.doubts = doubts;
  }

  /** Returns the number of the order of a table that may have any. */
  protected abstract int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking);

  /** Returns the object that the code works on, if there is one. */
  protected @Nullable Object holder() {
    return null;
  }

  /** Tells whether the code's objects have been copied since it made them. */
  protected boolean runsOnCopies() {
    return true;
  }

  /** Tells whether a verdict is to name what this scope only samples. */
  protected boolean notesSamples() {
    return true;
  }

  /** Hears of each question that the code raises. */
  protected void noteDoubt(Doubts.Kind kind) {}

  /**
   * Raises again a question of an earlier step, whose answer the code may have kept. A few other
   * answers are tried, since each needs all of those steps to be run again.
   */
  protected final void doubtPast(Doubts.Kind kind) {
    if (doubts != null) {
      doubts.ask(kind, 0, PAST_SAMPLES);
    }
  }

  protected final int doubt(Doubts.Kind kind, long key, int width) {
    if (key == 0) {
      noteDoubt(kind);
    }
    return doubts == null ? 0 : doubts.ask(kind, key, width);
  }

  /** Returns a key that a table has in every run of the same code, and no other table has. */
  protected final long keyOf(Object table, long content) {
    Map<Object, Long> keys = tableKeys != null ? tableKeys : new IdentityHashMap<>();
    tableKeys = keys;
    return Hashes.of(content, keys.computeIfAbsent(table, unused -> (long) keys.size()));
  }

  @Override
  public int @Nullable [] order(Object table, @Nullable Object[] keys) {
    if (HashTables.hasAnyOrder(table, keys)) {
      if (keys.length > Orders.MAX_KEYS && notesSamples()) {
        jvm.note(Sampled.LARGE_TABLES);
      }
      Orders.Ranking ranking = Orders.rank(table, keys, holder());
      return ranking.order(pickOrder(table, keys, ranking));
    }
    Buckets buckets = doubts == null || keepsLayout() ? null : Buckets.of(table);
    if (buckets == null) {
      return null;
    }
    long[] hashCodes = new long[keys.length];
    long content = 0;
    for (int i = 0; i < keys.length; i++) {
      hashCodes[i] = Objects.hashCode(keys[i]);
      content = Hashes.of(content, hashCodes[i]);
    }
    List<int[]> orders =
        buckets.isUsual(keys.length) ? jvm.ordersOfAnyHistory(content, hashCodes) : List.of();
    if (orders.size() == 1) {
      return null;
    }
    int answer =
        doubt(Doubts.Kind.LAYOUT, keyOf(table, content), orders.isEmpty() ? 0 : 1 + orders.size());
    return answer == 0 ? null : orders.get(answer - 1);
  }

  @Override
  public boolean keepsLayout() {
    return jvm.detail().layout();
  }

  @Override
  public boolean areSame(Object one, Object other) {
    return runsOnCopies()
        && !jvm.detail().identity()
        && doubt(Doubts.Kind.IDENTITY, ++comparisons, 2) == 1;
  }

  @Override
  public int identityHash(int real) {
    int answer = doubt(Doubts.Kind.IDENTITY_HASH, 0, HASH_SAMPLES);
    return answer == 0 ? real : (int) Hashes.of(real, answer) >>> 1;
  }

  @Override
  public Instant now(boolean isDate) {
    jvm.note(Sampled.CLOCK);
    int samples = Samples.PACES;
    // Each try of an opaque node replays its whole past, and its libraries read the clock all the
    // time.
    if (isDate
        && !hasReadDate
        && doubts != null
        && !doubts.isVarying()
        && (runsOnCopies() || Scopes.isCalledByOwnCode())) {
      hasReadDate = true;
      samples = runsOnCopies() ? jvm.timesToTry() : Samples.FEW_TIMES;
    }
    return Samples.time(
        doubt(Doubts.Kind.CLOCK, 0, samples), doubts == null ? 0 : doubts.countClockRead());
  }

  @Override
  public boolean sleep(Duration time) {
    return false;
  }

  @Override
  public @Nullable ScheduledExecutorService otherThreads(@Nullable Object pool, int threads) {
    throw refuse(
        "hands work to another thread, which Testlab can schedule only in the handlers of an opaque"
            + " node; declare the node with setup.opaque(...), do the work on a timer, or give the"
            + " code Runnable::run as its executor");
  }

  @Override
  public int waitingTasks(Object pool) {
    return 0;
  }

  @Override
  public @Nullable Scheduler scheduler() {
    return null;
  }

  @Override
  public void reachOutside(String action, String name, boolean staysOpen) {
    if (!jvm.allows(name)) {
      throw refuse(
          action
              + " "
              + name
              + ", which a search would do again and again. Record it with context.effect(...),"
              + " keep it on context.disk(), or let it happen with setup.allow(\""
              + name
              + "\")");
    }
  }

  @Override
  public final void noteSecret(Object value) {
    if (value instanceof String || value instanceof Number) {
      remember(value);
      return;
    }
    secretHolders = secretHolders != null ? secretHolders : Heap.identitySet();
    if (secretHolders.add(value) || secretObjectsRead < MAX_SECRET_OBJECTS_READ) {
      secretObjectsRead += remember(value);
    }
  }

  /**
   * An array or list can be filled and wiped through a local variable, with its field never read.
   */
  public final void rereadSecrets() {
    if (secretHolders != null) {
      secretHolders.forEach(this::remember);
    }
  }

  /** Returns how many objects the secret has. */
  protected int remember(Object secret) {
    return jvm.secrets.note(secret);
  }

  @Override
  public BooleanSupplier watchChanges() {
    Snapshot snapshot = jvm.shared.now();
    snapshot.add("", holder());
    return snapshot::hasChanged;
  }
}
