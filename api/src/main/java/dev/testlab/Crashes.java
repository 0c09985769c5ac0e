package dev.testlab;

/** Crashes declared by {@link Setup#crashes}. */
public interface Crashes {
  /**
   * Lets a crashed node come back at any later moment, as in a restart. Until it has, the run has
   * not ended.
   */
  Crashes recovering();

  /** Lets these crashes strike only between handlers, which makes each handler atomic. */
  Crashes betweenHandlersOnly();
}
