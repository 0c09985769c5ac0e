package dev.testlab.internal.spark;

import java.io.Serializable;

/**
 * What a task tells the driver. Spark may run a task again, and any one of its reports then stands
 * for all.
 */
sealed interface Report extends Serializable {
  /**
   * Of a task that has expanded its partition.
   *
   * @param leftOut whether a step beyond the bound of depth throws
   * @param news an {@link PortableBytes} of the findings, frequencies, tally and lessons
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Expanded(int partition, long transitions, boolean leftOut, byte[] news)
      implements Report {}

  record Sifted(int partition, long newStates) implements Report {}

  /**
   * The model is at fault, or the search must start again. Another try of the task would not help.
   */
  record Failed(RuntimeException cause) implements Report {}
}
