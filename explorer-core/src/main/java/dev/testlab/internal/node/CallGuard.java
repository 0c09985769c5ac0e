package dev.testlab.internal.node;

import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Refusal;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import org.jspecify.annotations.Nullable;

/** Checks each use that a handler makes of its context, and remembers its first mistake. */
final class CallGuard {
  /** Of the calls that take memory. A loop without those is left to the watchdog. */
  private static final int MAX_LASTING_CALLS = 1_000_000;

  /** Seldom, since a handler that has set its own interrupt flag has not hung. */
  private static final int CALLS_BETWEEN_LOOKS = 1 << 24;

  /** Unwinds the handler. It is an Error so that {@code catch (Exception e)} lets it pass. */
  static final class Unwind extends Error {
    private static final long serialVersionUID = 1L;

    Unwind() {
      super(null, null, false, false);
    }
  }

  private final Thread owner = Thread.currentThread();

  /** Kept here, because the handler may catch whatever is thrown at it. */
  private @Nullable String mistake;

  private ModelError.Kind kindOfMistake = ModelError.Kind.MISTAKE;
  private boolean open;
  private boolean wasInterrupted;
  private int calls;
  private int lastingCalls;

  void open() {
    open = true;
  }

  void close() {
    open = false;
  }

  /** Returns what ends a handler that a restart has struck. */
  Error interrupt() {
    open = false;
    wasInterrupted = true;
    return new Unwind();
  }

  void enter() {
    if (Thread.currentThread() != owner && Carrier.currentTask() == null) {
      throw fail(
          "it uses its context from another thread; a handler must do all its work on the thread"
              + " that calls it");
    }
    if (!open && !wasInterrupted && mistake == null) {
      throw new InputException(
          "it uses the context of an earlier handler; a context is valid only until its handler"
              + " returns");
    }
    if (!open || mistake != null) {
      throw new Unwind();
    }
    if (++calls % CALLS_BETWEEN_LOOKS == 0 && owner.isInterrupted()) {
      throw fail("it was interrupted, and probably loops for ever");
    }
  }

  void countLastingCall() {
    if (++lastingCalls > MAX_LASTING_CALLS) {
      throw fail(
          "it sends, stores or chooses more than "
              + MAX_LASTING_CALLS
              + " times, so it probably loops for ever");
    }
  }

  int lastingCalls() {
    return lastingCalls;
  }

  Error fail(String what) {
    if (mistake == null) {
      mistake = what + Refusal.at();
    }
    return new Unwind();
  }

  void blame(Throwable refusal) {
    mistake = refusal.getMessage();
  }

  void blameClassPath(LinkageError error) {
    kindOfMistake = ModelError.kindOf(error);
    mistake =
        "it needs a class that cannot be loaded or initialised (check the class path): "
            + Throwables.summary(error);
  }

  void requireNoMistake(Jvm jvm) {
    ModelError.requireNoMistake(jvm);
    if (mistake != null) {
      throw new ModelError(kindOfMistake, mistake);
    }
  }
}
