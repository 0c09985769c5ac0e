package dev.testlab;

/** Restarts declared by {@link Setup#restarts}. */
public interface Restarts {
  /** Lets these restarts strike only between handlers, which makes each handler atomic. */
  void betweenHandlersOnly();
}
