package dev.testlab.internal.codec;

/** A value that the codec cannot copy faithfully, with the path of fields that leads to it. */
public final class UnsupportedValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_PATH_CHARS = 300;

  private final String reason;
  private String path = "";

  /** {@code reason} completes the sentence "this field holds …", and says the way out. */
  public UnsupportedValueException(String reason) {
    this.reason = reason;
  }

  /** Adds the step above those already in the path, such as {@code ".log"} or {@code "[2]"}. */
  public UnsupportedValueException within(String step) {
    path =
        step + (path.length() > MAX_PATH_CHARS ? path.substring(0, MAX_PATH_CHARS) + "..." : path);
    return this;
  }

  @Override
  public String getMessage() {
    return (path.isEmpty() ? "the value" : path) + " holds " + reason;
  }
}
