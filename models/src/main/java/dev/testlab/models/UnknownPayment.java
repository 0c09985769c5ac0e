package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.ExternalService;
import dev.testlab.ExternalService.Answer;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.ArrayList;
import java.util.List;

/**
 * After Kill Bill's issue 1015. An invoice counts only the payments that succeeded, so one whose
 * answer was lost is paid again. The fix starts no payment while another is unknown.
 */
public final class UnknownPayment implements Model {
  sealed interface ToBilling {}

  record InvoiceRun() implements ToBilling {}

  record Janitor(int payment) implements ToBilling {}

  record Answered(int payment, Answer answer) implements ToBilling {}

  record Charge(int payment, int amount) {}

  enum Status {
    PENDING,
    UNKNOWN,
    FAILED,
    SUCCESS
  }

  static final int INVOICED = 100;
  static final Address<Charge> GATEWAY = Address.of("gateway");

  static final class Billing implements Node<ToBilling> {
    @Constant final boolean waitsForUnknown;
    final List<Status> payments = new ArrayList<>();

    Billing(boolean waitsForUnknown) {
      this.waitsForUnknown = waitsForUnknown;
    }

    @Override
    public void onStart(Context<ToBilling> context) {
      context.setTimer(new InvoiceRun());
    }

    @Override
    public void onMessage(ToBilling message, Context<ToBilling> context) {
      if (message instanceof Answered answered) {
        record(answered, context);
      } else if (message instanceof Janitor janitor) {
        // The gateway knows the payment by its number, so asking again is safe.
        context.send(GATEWAY, new Charge(janitor.payment(), INVOICED));
      } else {
        if (isDue()) {
          context.send(GATEWAY, new Charge(payments.size(), INVOICED));
          payments.add(Status.PENDING);
        }
        context.setTimer(message);
      }
    }

    private boolean isDue() {
      return !payments.contains(Status.SUCCESS)
          && !payments.contains(Status.PENDING)
          && !(waitsForUnknown && payments.contains(Status.UNKNOWN));
    }

    private void record(Answered answered, Context<ToBilling> context) {
      boolean wasUnknown = payments.get(answered.payment()) == Status.UNKNOWN;
      Status status =
          switch (answered.answer()) {
            case SUCCEEDED -> Status.SUCCESS;
            // That a repeat failed says nothing of the first request, which may still go through.
            case FAILED -> waitsForUnknown && wasUnknown ? Status.UNKNOWN : Status.FAILED;
            case TIMED_OUT -> Status.UNKNOWN;
          };
      payments.set(answered.payment(), status);
      if (status == Status.UNKNOWN) {
        context.setTimer(new Janitor(answered.payment()));
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    int faults = setup.param("faults", 2);
    setup.node(Address.<ToBilling>of("billing"), () -> new Billing(fixed));
    var gateway =
        setup.node(
            GATEWAY,
            () ->
                new ExternalService<Charge>(
                        faults, (charge, answer) -> new Answered(charge.payment(), answer))
                    .idempotentBy(Charge::payment));

    var paid =
        gateway
            .effects(Charge.class)
            .map(charges -> charges.stream().mapToInt(Charge::amount).sum());
    setup.always("paid_is_at_most_invoiced", paid, amount -> amount <= INVOICED);
    setup.sometimes("the_invoice_is_paid", paid, amount -> amount == INVOICED);
  }
}
