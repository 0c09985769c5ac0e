package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * After NServiceBus's issue 5557. A gateway stores a message's id and then forwards the message. If
 * that fails, the retry is taken for a duplicate. The fix commits the id with the send.
 */
public final class DedupLoss implements Model {
  record Submit(int id) {}

  record Forwarded(int id) {}

  sealed interface ToSender {}

  record Ack(int id) implements ToSender {}

  record Retry(int id) implements ToSender {}

  enum Forwarding {
    WORKS,
    FAILS
  }

  static final Address<Submit> GATEWAY = Address.of("gateway");

  static final class Sender implements Node<ToSender> {
    @Constant final int messages;
    final Set<Integer> acknowledged = new HashSet<>();

    Sender(int messages) {
      this.messages = messages;
    }

    @Override
    public void onStart(Context<ToSender> context) {
      IntStream.range(0, messages).forEach(id -> submit(id, context));
    }

    @Override
    public void onMessage(ToSender message, Context<ToSender> context) {
      if (message instanceof Retry retry) {
        submit(retry.id(), context);
      } else if (message instanceof Ack ack) {
        acknowledged.add(ack.id());
        context.cancelTimer(new Retry(ack.id()));
      }
    }

    private static void submit(int id, Context<ToSender> context) {
      context.send(GATEWAY, new Submit(id));
      context.setTimer(new Retry(id));
    }
  }

  static final class Gateway implements Node<Submit> {
    @Constant final boolean commitsTogether;
    @Durable final Set<Integer> seen = new HashSet<>();

    Gateway(boolean commitsTogether) {
      this.commitsTogether = commitsTogether;
    }

    @Override
    public void onMessage(Submit submit, Context<Submit> context) {
      if (seen.add(submit.id())) {
        if (context.choose(List.of(Forwarding.values())) == Forwarding.FAILS) {
          if (commitsTogether) {
            seen.remove(submit.id());
          }
          return;
        }
        context.effect(new Forwarded(submit.id()));
      }
      context.send(context.sender(), new Ack(submit.id()));
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    int messages = setup.param("messages", 2);
    setup.limitTimers(setup.param("retries", 2));
    var sender = setup.node(Address.<ToSender>of("sender"), () -> new Sender(messages));
    var gateway = setup.node(GATEWAY, () -> new Gateway(fixed));

    setup.always(
        "acknowledged_implies_forwarded",
        View.of(
            sender.map(node -> node.acknowledged),
            gateway.effects(Forwarded.class),
            (ids, forwarded) -> ids.stream().map(Forwarded::new).allMatch(forwarded::contains)),
        holds -> holds);
    setup.sometimes("all_are_acknowledged", sender, node -> node.acknowledged.size() == messages);
  }
}
