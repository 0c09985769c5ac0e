package dev.testlab.internal.model;

import dev.testlab.internal.jvm.Jvm;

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
    CLASS_PATH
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
}
