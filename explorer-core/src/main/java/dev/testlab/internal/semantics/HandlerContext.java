package dev.testlab.internal.semantics;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Node;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.model.Throwables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The context of one run of a handler, and of the {@code onStart} that follows if a restart
 * strikes.
 */
final class HandlerContext implements Context<Object> {
  private static final int MAX_CALLS = 100_000;

  /** Unwinds the handler. It is an Error so that {@code catch (Exception e)} lets it pass. */
  private static final class Unwind extends Error {
    private static final long serialVersionUID = 1L;

    Unwind() {
      super(null, null, false, false);
    }
  }

  final List<Event> sends = new ArrayList<>();
  final List<Event> timers = new ArrayList<>();

  /** Set when a restart has struck, with the durable fields as they were then. */
  @Nullable RestartPoint restart;

  byte @Nullable [] durableAtRestart;

  /** Kept here, because the handler may catch whatever is thrown at it. */
  @Nullable String mistake;

  ModelError.Kind kindOfMistake = ModelError.Kind.MISTAKE;

  private final StepTable table;
  private final Codec codec;
  private final Event event;
  private final Chooser chooser;
  private final Thread owner = Thread.currentThread();

  /** The node while its {@code onMessage} runs. */
  private @Nullable Object receiving;

  private boolean open;
  private int calls;

  HandlerContext(StepTable table, Codec codec, Event event, Chooser chooser) {
    this.table = table;
    this.codec = codec;
    this.event = event;
    this.chooser = chooser;
  }

  /**
   * Runs {@code onMessage}, or {@code onStart} if there is no message, and returns what it threw.
   */
  @SuppressWarnings(
      "unchecked") // A message of the wrong type makes the handler throw, as it should.
  @Nullable Throwable call(Object node, @Nullable Object message) {
    receiving = message == null ? null : node;
    open = true;
    try {
      if (message == null) {
        ((Node<Object>) node).onStart(this);
      } else {
        ((Node<Object>) node).onMessage(message, this);
      }
      return null;
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (InputException e) {
      mistake = e.getMessage();
      return null;
    } catch (LinkageError e) {
      kindOfMistake = ModelError.kindOf(e);
      mistake =
          "it needs a class that cannot be loaded or initialised (check the class path): "
              + Throwables.summary(e);
      return null;
    } catch (Throwable thrown) {
      return thrown;
    } finally {
      open = false;
    }
  }

  @Override
  public Address<Object> self() {
    return addressOf(event.receiver);
  }

  @Override
  public <T> Address<T> sender() {
    if (receiving == null) {
      throw new IllegalStateException("onStart has no sender");
    }
    return addressOf(event.sender);
  }

  @SuppressWarnings("unchecked") // The contract of sender() says so.
  private <T> Address<T> addressOf(int node) {
    return (Address<T>) table.definition.nodes().get(node).address();
  }

  @Override
  public <T> void send(Address<T> to, T message) {
    enter();
    int receiver = table.indexOf(to);
    if (receiver < 0) {
      List<String> names = table.definition.nodes().stream().map(NodeSpec::name).toList();
      throw fail(
          "it sends to "
              + to
              + ", which is no node's address."
              + Suggestions.didYouMean(String.valueOf(to), names)
              + " Declare that node with setup.node(...), or send to one of "
              + names);
    }
    Event sent = table.event(Event.Kind.MESSAGE, event.receiver, receiver, encode(message));
    mayRestart(true, sends.size() + 1);
    sends.add(sent);
    mayRestart(false, sends.size());
  }

  private void mayRestart(boolean before, int send) {
    if (receiving == null || !table.layout.isInterruptible(event.receiver)) {
      return;
    }
    RestartPoint point = new RestartPoint(before, send);
    if (chooser.restartsAt(point)) {
      try {
        durableAtRestart = table.nodeClasses[event.receiver].encodeDurable(receiving, codec);
      } catch (ModelError e) {
        throw fail(String.valueOf(e.getMessage()));
      }
      restart = point;
      open = false;
      throw new Unwind();
    }
  }

  @Override
  public void setTimer(Object message) {
    Event timer = timer(message);
    if (!timers.contains(timer)) {
      timers.add(timer);
    }
  }

  @Override
  public void cancelTimer(Object message) {
    timers.remove(timer(message));
  }

  private Event timer(Object message) {
    enter();
    return table.event(Event.Kind.TIMER, event.receiver, event.receiver, encode(message));
  }

  @Override
  public <T> T choose(List<T> options) {
    enter();
    if (options.isEmpty()) {
      throw fail(
          "it chooses from an empty list; give choose at least one option, or check isEmpty()"
              + " first");
    }
    return options.get(chooser.choose(options));
  }

  private byte[] encode(@Nullable Object message) {
    if (message == null) {
      throw fail("it uses null as a message or timer; use a record or an enum constant");
    }
    try {
      return codec.encode(message);
    } catch (UnsupportedValueException e) {
      throw fail(
          "cannot copy a message: "
              + e.within(message.getClass().isHidden() ? "" : message.getClass().getSimpleName())
                  .getMessage());
    }
  }

  private void enter() {
    if (Thread.currentThread() != owner) {
      throw fail(
          "it uses its context from another thread; a handler must do all its work on the thread"
              + " that calls it");
    }
    if (!open && restart == null && mistake == null) {
      throw new InputException(
          "it uses the context of an earlier handler; a context is valid only until its handler"
              + " returns");
    }
    if (!open || mistake != null) {
      throw new Unwind();
    }
    if (++calls > MAX_CALLS) {
      throw fail(
          "it calls its context more than " + MAX_CALLS + " times, so it probably loops for ever");
    }
  }

  private Unwind fail(String what) {
    if (mistake == null) {
      String location = Throwables.location(new Throwable().getStackTrace());
      mistake = what + (location.isEmpty() ? "" : " (" + location.strip() + ")");
    }
    return new Unwind();
  }
}
