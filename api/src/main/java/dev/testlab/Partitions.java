package dev.testlab;

/** Partitions declared by {@link Setup#partitions}. */
public interface Partitions {
  /** Adds the partitions that lose messages in one direction only. */
  Partitions oneWayToo();
}
