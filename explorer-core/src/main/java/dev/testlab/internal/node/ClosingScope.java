package dev.testlab.internal.node;

import dev.testlab.internal.jvm.BaseScope;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Orders;
import dev.testlab.internal.jvm.Refusal;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The scope in which an opaque node's resources are closed. That is no step, so any answer will do,
 * and what a step would be refused only ends the closing.
 */
final class ClosingScope extends BaseScope {
  private final Consumer<String> onRefusal;

  ClosingScope(Jvm jvm, Consumer<String> onRefusal) {
    super(jvm, null);
    this.onRefusal = onRefusal;
  }

  @Override
  protected int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking) {
    return 0;
  }

  @Override
  public long draw(long least, long most) {
    return least;
  }

  @Override
  public double drawFraction() {
    return 0;
  }

  @Override
  public long fresh(boolean isNumber) {
    return 0;
  }

  @Override
  public ScheduledExecutorService otherThreads(@Nullable Object pool, int threads) {
    throw refuse("hands work to another thread; do that work on the thread that closes");
  }

  @Override
  public Error refuse(String what) {
    onRefusal.accept(what + Refusal.at());
    return new CallGuard.Unwind();
  }
}
