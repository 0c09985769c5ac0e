package dev.testlab.internal.model;

import java.util.List;

/** Nodes, by index, that share a budget of restarts or of crashes. */
public record RestartGroup(
    int budget, List<Integer> nodes, boolean insideHandlers, Downtime downtime) {
  /** How long a node that is struck stays down. */
  public enum Downtime {
    NONE,
    A_WHILE,
    FOR_EVER
  }
}
