package dev.testlab.runner;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A node for small tests: its handlers are constants, and its state is a few general fields. */
final class Script implements Node<Object> {
  static final Address<Object> A = Address.of("a");
  static final Address<Object> B = Address.of("b");
  static final Address<Object> R = Address.of("r");

  interface Start {
    void run(Script self, Context<Object> context);
  }

  interface Handler {
    void run(Script self, Object message, Context<Object> context);
  }

  static final Start QUIET = (self, context) -> {};
  static final Handler IGNORE = (self, message, context) -> {};
  static final Handler LOG = (self, message, context) -> self.log.add(message);
  static final Handler COUNT = (self, message, context) -> self.count++;

  @Constant private final Start start;
  @Constant private final Handler handler;
  @Durable int disk;
  int count;
  Object held;
  final List<Object> log = new ArrayList<>();
  final Set<Object> seen = new HashSet<>();

  private Script(Start start, Handler handler) {
    this.start = start;
    this.handler = handler;
  }

  static NodeRef<Script> node(Setup setup, Address<Object> address, Start start, Handler handler) {
    return setup.node(address, () -> new Script(start, handler));
  }

  static Start sends(Address<Object> to, Object... messages) {
    return (self, context) -> List.of(messages).forEach(message -> context.send(to, message));
  }

  static Start arms(Object timer) {
    return (self, context) -> context.setTimer(timer);
  }

  /** Returns a model of one node, with an invariant called "fine". */
  static Model alone(Start start, Handler handler, Predicate<Script> invariant) {
    return setup -> setup.always("fine", node(setup, A, start, handler), invariant);
  }

  @Override
  public void onStart(Context<Object> context) {
    start.run(this, context);
  }

  @Override
  public void onMessage(Object message, Context<Object> context) {
    handler.run(this, message, context);
  }
}
