package dev.testlab.internal.jvm;

import dev.testlab.internal.hashing.Hashes;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The scope of what runs before the first step, or outside any: {@code define}, a static
 * initialiser, or a factory that is asked for a node's constants. What varies there is the same for
 * a whole search, and the {@link Variant} says how.
 */
final class StartUpScope extends BaseScope {
  private final String owner;

  /** A library's initialiser gets one fixed way, and may start threads and write files. */
  private final boolean isOwn;

  private int draws;

  StartUpScope(Jvm jvm, String owner, boolean isOwn) {
    super(jvm, null);
    this.owner = owner;
    this.isOwn = isOwn;
  }

  private int pick(long key, int count) {
    return isOwn ? jvm.pickAtStartUp(Hashes.of(Hashes.of(owner), key), count) : 0;
  }

  @Override
  protected int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking) {
    return pick(keyOf(table, ranking.content()), ranking.count());
  }

  @Override
  protected boolean notesSamples() {
    return isOwn;
  }

  @Override
  public Instant now(boolean isDate) {
    if (isOwn) {
      jvm.noteClockAtStartUp();
    }
    return jvm.startTime;
  }

  @Override
  public long draw(long least, long most) {
    if (!isOwn) {
      return least
          + (most - least == -1 ? 0 : Long.remainderUnsigned(fresh(true), most - least + 1));
    }
    jvm.noteWideDraw(Samples.isWide(least, most));
    return Samples.number(least, most, pick(draws++, Samples.count(least, most)));
  }

  @Override
  public double drawFraction() {
    jvm.noteWideDraw(isOwn);
    return isOwn
        ? Samples.fraction(pick(draws++, Samples.COUNT))
        : new Random(fresh(true)).nextDouble();
  }

  @Override
  public long fresh(boolean isNumber) {
    if (isOwn) {
      jvm.note(Sampled.FRESH_VALUES);
      jvm.noteKeptFreshValue();
      jvm.noteIdOf(owner);
    }
    return jvm.mirrored(Hashes.of(Hashes.of(owner), draws++));
  }

  @Override
  public @Nullable ScheduledExecutorService otherThreads(@Nullable Object pool, int threads) {
    return isOwn ? super.otherThreads(pool, threads) : null;
  }

  /** It may prepare files, but leave nothing open that a step could write to unseen. */
  @Override
  public void reachOutside(String action, String name, boolean staysOpen) {
    if (isOwn && (staysOpen || owner.startsWith(Jvm.FACTORY))) {
      super.reachOutside(action, name, staysOpen);
    }
  }

  @Override
  protected int remember(Object secret) {
    return jvm.secrets.noteAtStartUp(secret);
  }

  @Override
  public Error refuse(String what) {
    return jvm.refuse(owner, new Refusal(what));
  }
}
