package dev.testlab.internal.jvm;

import dev.testlab.internal.hashing.Hashes;
import org.jspecify.annotations.Nullable;

/**
 * The scope of a property or view. It has no choices, so whatever varies must make no difference.
 */
public final class PropertyScope extends BaseScope {
  private @Nullable Refusal refusal;
  private int draws;

  public PropertyScope(Jvm jvm, @Nullable Doubts doubts) {
    super(jvm, doubts);
  }

  public @Nullable Refusal refusal() {
    return refusal;
  }

  @Override
  protected int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking) {
    return doubt(
        keys.length > Orders.MAX_KEYS ? Doubts.Kind.LARGE_ORDER : Doubts.Kind.ORDER,
        keyOf(table, ranking.content()),
        ranking.count());
  }

  @Override
  public long draw(long least, long most) {
    return Samples.number(
        least, most, doubt(Doubts.Kind.RANDOM, Hashes.of(least, most), Samples.count(least, most)));
  }

  @Override
  public double drawFraction() {
    return Samples.fraction(doubt(Doubts.Kind.RANDOM, 0, Samples.COUNT));
  }

  @Override
  public long fresh(boolean isNumber) {
    return Hashes.of(draws++, doubt(Doubts.Kind.RANDOM, 0, Samples.COUNT));
  }

  @Override
  public Error refuse(String what) {
    refusal = refusal != null ? refusal : new Refusal(what);
    return refusal;
  }
}
