package dev.testlab.internal.model;

import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Refusal;
import java.util.function.Supplier;

/** The model cannot be checked, as when it is nondeterministic. The verdict is {@code error}. */
public final class ModelError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What is at fault. */
  public enum Kind {
    /** The model uses or declares something in a way that cannot be checked. */
    MISTAKE,
    /** Something that Testlab does not record decides what the model does. */
    NONDETERMINISM,
    /** A class that the model needs cannot be loaded. */
    CLASS_PATH,
    /** Something that the model needs has failed, such as a database server. */
    ENVIRONMENT
  }

  public final Kind kind;

  public ModelError(String message) {
    this(Kind.MISTAKE, message);
  }

  public ModelError(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Fails if code outside the steps was refused, or a class could not be rewritten. */
  public static void requireNoMistake(Jvm jvm) {
    String mistake = jvm.mistake();
    if (mistake != null) {
      throw new ModelError(mistake);
    }
  }

  /**
   * Returns the result of {@code work}. A complaint that it throws loses any secret of {@code jvm}.
   */
  public static <T> T hidingSecrets(Jvm jvm, Supplier<T> work) {
    try {
      return work.get();
    } catch (ModelError | InputException e) {
      String message = jvm.secrets.all.scrub(String.valueOf(e.getMessage()));
      if (message.equals(e.getMessage())) {
        throw e;
      }
      // Without its cause, which a test runner would print.
      throw e instanceof ModelError error
          ? new ModelError(error.kind, message)
          : new InputException(message);
    }
  }

  public static ModelError nondeterminism(String message) {
    return new ModelError(Kind.NONDETERMINISM, message);
  }

  /** Returns what kind of fault {@code thrown}, or its cause, stands for. */
  public static Kind kindOf(Throwable thrown) {
    if (thrown instanceof ModelError error) {
      return error.kind;
    } else if (thrown instanceof LinkageError && !(thrown instanceof ExceptionInInitializerError)) {
      return Kind.CLASS_PATH;
    }
    return thrown.getCause() == null ? Kind.MISTAKE : kindOf(thrown.getCause());
  }

  /** Runs users' code outside any step. A refusal counts even if that code has caught it. */
  public static <T> T atStartUp(Jvm jvm, Scope scope, Supplier<T> code) {
    Jvm.Entered outer = jvm.enter(scope);
    T result;
    try {
      result = code.get();
    } catch (InputException | Refusal e) {
      requireNoMistake(jvm);
      throw e;
    } finally {
      outer.leave();
    }
    requireNoMistake(jvm);
    return result;
  }
}
