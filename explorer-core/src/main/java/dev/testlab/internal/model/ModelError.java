package dev.testlab.internal.model;

/** The model cannot be checked, as when it is nondeterministic. The verdict is {@code error}. */
public final class ModelError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ModelError(String message) {
    super(message);
  }
}
