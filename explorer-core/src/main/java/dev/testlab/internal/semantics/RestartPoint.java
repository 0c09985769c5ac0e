package dev.testlab.internal.semantics;

/** A place inside a handler: just before or just after its {@code send}th send, counting from 1. */
public record RestartPoint(boolean before, int send) {
  @Override
  public String toString() {
    return (before ? "before" : "after") + " send " + send;
  }
}
