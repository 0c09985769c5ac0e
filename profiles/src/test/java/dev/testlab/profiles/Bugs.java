package dev.testlab.profiles;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Several bugs in one model. The parameter {@code bugs} says which. */
public final class Bugs implements Model {
  enum Kind {
    /** The first of {@link #TWO}. */
    ONE,
    /** Two ways to the very same state, one longer than the other. */
    TWO,
    LIVELOCKS,
    EXCEPTIONS,
    UNKNOWN_ID,
    SEVENTY,
    NEVER_STARTS,
    EXITS,
    /** {@link #ONE}, in steps that take time. */
    SLOW
  }

  private static final Address<String> TILL = Address.of("till");

  static final class Till implements Node<String> {
    @Constant final Kind kind;
    @Constant final String id;
    boolean isBroken;

    Till(Kind kind, String id) {
      this.id = id;
      this.kind = kind;
    }

    @Override
    public void onStart(Context<String> context) {
      if (kind == Kind.NEVER_STARTS) {
        throw new IllegalStateException("no schema");
      }
      context.setTimer("begin");
    }

    @Override
    public void onMessage(String timer, Context<String> context) {
      if (kind == Kind.SLOW) {
        LockSupport.parkNanos(20_000_000);
      }
      if (timer.equals("begin")) {
        context.setTimer(context.choose(ways()));
      } else if (kind == Kind.EXCEPTIONS) {
        fail(context.choose(List.of(1, 2, 3, 4, 5, 6)));
      } else if (kind == Kind.UNKNOWN_ID) {
        throw new IllegalStateException("unknown payment " + id);
      } else if (kind == Kind.EXITS) {
        System.exit(0);
      } else if (timer.equals("refund") || kind == Kind.LIVELOCKS) {
        context.setTimer(kind == Kind.LIVELOCKS ? timer : "recharge");
      } else {
        isBroken = true;
      }
    }

    private List<String> ways() {
      return switch (kind) {
        case TWO, LIVELOCKS -> List.of("retry", "refund");
        case SEVENTY -> IntStream.range(0, 70).mapToObj(n -> "x".repeat(n + 1)).toList();
        default -> List.of("retry");
      };
    }

    private static void fail(int way) {
      if (way == 1) {
        throw new IllegalStateException("closed");
      } else if (way == 2) {
        throw new IllegalStateException("empty");
      } else if (way == 5) {
        var unused = Optional.empty().orElseThrow();
      } else if (way == 6) {
        var unused = Optional.empty().orElseThrow();
      } else if (way == 3) {
        throw new IllegalArgumentException("failed", new ArithmeticException("overflow"));
      }
      throw new IllegalArgumentException("failed", new NoSuchElementException("no rate"));
    }
  }

  @Override
  public void define(Setup setup) {
    Kind kind = setup.param("bugs", Kind.ONE);
    String id = setup.param("id", "");
    var till = setup.node(TILL, () -> new Till(kind, id));
    if (kind == Kind.LIVELOCKS) {
      setup.eventually("settles", till, node -> node.isBroken);
    } else {
      setup.always("whole", till, node -> !node.isBroken);
    }
  }
}
