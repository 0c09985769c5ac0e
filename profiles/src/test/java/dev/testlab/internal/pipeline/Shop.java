package dev.testlab.internal.pipeline;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Redacted;
import dev.testlab.Setup;
import java.util.Set;
import java.util.stream.IntStream;

/** Symmetric tills that charge one provider. The parameter {@code flaw} says what is wrong. */
public final class Shop implements Model {
  enum Flaw {
    NONE,
    DOUBLE_CHARGE,
    /** That bug, and a far rarer one that breaks the same invariant. */
    TWO_BUGS,
    /** That bug, and after it a send to nowhere. */
    BUG_THEN_MISTAKE,
    ANSWERS_BY_PROCESS,
    ANSWERS_BY_CLOCK,
    ANSWERS_BY_SET_ORDER,
    VACUOUS,
    FALSE_SYMMETRY,
    ENDLESS
  }

  record Charge(@Redacted String card) {}

  record Bonus() {}

  private static final int RARITY = 300;
  private static final Address<Object> PROVIDER = Address.of("provider");

  static final class Till implements Node<String> {
    @Constant final Flaw flaw;
    int ticks;

    Till(Flaw flaw) {
      this.flaw = flaw;
    }

    @Override
    public void onStart(Context<String> context) {
      context.setTimer("charge");
    }

    @Override
    public void onMessage(String message, Context<String> context) {
      if (flaw == Flaw.TWO_BUGS) {
        ticks = context.choose(IntStream.range(0, RARITY).boxed().toList());
      }
      if (flaw == Flaw.ENDLESS) {
        ticks++;
        context.setTimer(message);
      } else if (ticks == RARITY - 1) {
        context.send(PROVIDER, new Bonus());
      } else if (flaw != Flaw.VACUOUS
          && (flaw != Flaw.FALSE_SYMMETRY || context.self().name().equals("till0"))) {
        context.send(PROVIDER, new Charge("4000-1234"));
      }
    }
  }

  static final class Provider implements Node<Object> {
    @Constant final Flaw flaw;
    int charges;
    String answer = "";

    Provider(Flaw flaw) {
      this.flaw = flaw;
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      charges = message instanceof Bonus ? 2 : flaw == Flaw.NONE ? 1 : charges + 1;
      if (flaw == Flaw.BUG_THEN_MISTAKE && charges == 3) {
        context.send(Address.of("nowhere"), message);
      }
      answer =
          switch (flaw) {
            case ANSWERS_BY_PROCESS -> "ok-" + ProcessHandle.current().pid();
            case ANSWERS_BY_CLOCK -> "ok-" + System.nanoTime();
            case ANSWERS_BY_SET_ORDER -> ANSWERS.iterator().next();
            default -> "ok";
          };
    }

    private static final Set<String> ANSWERS =
        Set.copyOf(IntStream.range(0, 5_000).mapToObj(number -> "ok-" + number).toList());
  }

  @Override
  public void define(Setup setup) {
    Flaw flaw = setup.param("flaw", Flaw.DOUBLE_CHARGE);
    setup.symmetric(
        IntStream.range(0, setup.param("tills", 3))
            .mapToObj(
                number -> setup.node(Address.<String>of("till" + number), () -> new Till(flaw)))
            .toList());
    var provider = setup.node(PROVIDER, () -> new Provider(flaw));
    setup.always("charged_once", provider, node -> node.charges < 2);
    setup.sometimes("charged", provider, node -> node.charges > 0);
  }
}
