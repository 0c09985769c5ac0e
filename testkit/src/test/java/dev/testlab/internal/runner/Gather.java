package dev.testlab.internal.runner;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;

/**
 * Senders that each send some parts to a sink, which counts them. Unreduced it has (2^(parts + 1) -
 * 1)^senders states, and the sink reaches its limit in twice as many steps.
 *
 * <p>The stored checkpoint is of this model, so its classes and handlers must stay as they are.
 */
public final class Gather implements Model {
  private static final Address<Part> SINK = Address.of("sink");

  record Part(int number) {}

  static final class Sender implements Node<String> {
    @Constant final int parts;
    int sent;

    Sender(int parts) {
      this.parts = parts;
    }

    @Override
    public void onStart(Context<String> context) {
      context.setTimer("send");
    }

    @Override
    public void onMessage(String timer, Context<String> context) {
      context.send(SINK, new Part(sent++));
      if (sent < parts) {
        context.setTimer(timer);
      }
    }
  }

  static final class Sink implements Node<Part> {
    int count;

    @Override
    public void onMessage(Part part, Context<Part> context) {
      count++;
    }
  }

  @Override
  public void define(Setup setup) {
    int senders = setup.param("senders", 3);
    int parts = setup.param("parts", 3);
    int limit = setup.param("limit", 100);
    for (int number = 0; number < senders; number++) {
      setup.node(Address.<String>of("sender" + number), () -> new Sender(parts));
    }
    var sink = setup.node(SINK, Sink::new);
    setup.always("below_limit", sink, node -> node.count < limit);
    setup.sometimes("first_arrives", sink, node -> node.count == 1);
  }
}
