package com.example.microraft;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Node;
import dev.testlab.Register;
import java.time.Duration;

/**
 * Issues one operation after another. It keeps to a server for as long as that serves it, and then
 * tries any.
 */
final class Client implements Node<Client.Message> {
  private static final Duration PACE = Duration.ofMillis(500);

  sealed interface Message {}

  /** Time for the next operation. One that is still open is given up. */
  record Next() implements Message {}

  record Done(int number, Object result) implements Message {}

  /** The server did not try, because it does not lead. */
  record Refused(int number) implements Message {}

  record Request(int number, Register.Operation operation) {}

  @Constant private final boolean writes;
  private Address<Object> server;
  private int number;
  private boolean wasServed;
  int value;

  Client(boolean writes) {
    this.writes = writes;
  }

  @Override
  public void onStart(Context<Message> context) {
    context.setTimer(new Next(), PACE);
  }

  @Override
  public void onMessage(Message message, Context<Message> context) {
    if (message instanceof Next) {
      server = wasServed ? server : context.choose(MicroRaftModel.VOTERS);
      wasServed = false;
      Register.Operation operation = writes ? new Register.Write(number + 1) : new Register.Read();
      context.invoke(operation);
      context.send(server, new Request(++number, operation));
      context.setTimer(message, PACE);
    } else if (message instanceof Done done && done.number() == number) {
      wasServed = true;
      value = writes ? 0 : (Integer) done.result();
      context.complete(done.result());
    } else if (message.equals(new Refused(number))) {
      context.abort();
    }
  }
}
