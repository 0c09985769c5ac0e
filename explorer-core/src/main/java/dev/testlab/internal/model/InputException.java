package dev.testlab.internal.model;

/**
 * A mistake in what the user handed over: a model's declaration, a parameter, an option or a file.
 */
public class InputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }
}
