package dev.testlab.internal.table;

/** Unwinds a thread whose search has been stopped. */
public final class Cancelled extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Cancelled() {
    super("it was interrupted, or its time ran out", null, false, false);
  }
}
