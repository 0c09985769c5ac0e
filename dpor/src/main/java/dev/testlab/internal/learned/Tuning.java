package dev.testlab.internal.learned;

import java.util.Set;

/**
 * How eagerly a reduced search learns. None of it changes a verdict; tests vary it to reach what
 * small programs otherwise would not.
 *
 * @param roundStates a round that has learned something may be abandoned past this many states
 * @param growth and past this many times the size of the round before
 * @param walksPerBatch random walks go on in batches of this many, while a batch learns enough
 * @param swapSlack how many steps the closure under swaps may add to a node, beyond a multiple of
 *     those seen
 * @param swapFactor that multiple
 * @param freeLearning the {@linkplain Learning#work work} that {@code auto} lets learning take
 *     unchallenged
 * @param reviewStates past this many states in a round, {@code auto} drops what saves nothing
 */
public record Tuning(
    int roundStates,
    int growth,
    int walksPerBatch,
    int swapSlack,
    int swapFactor,
    long freeLearning,
    long reviewStates,
    Set<Condition> switchedOff) {
  public static final Tuning DEFAULT =
      new Tuning(1_000, 4, 64, 2_000, 20, 50_000, 50_000, Set.of());

  /** For a search that takes the reductions that it is given. */
  public Tuning(
      int roundStates,
      int growth,
      int walksPerBatch,
      int swapSlack,
      int swapFactor,
      Set<Condition> switchedOff) {
    this(
        roundStates,
        growth,
        walksPerBatch,
        swapSlack,
        swapFactor,
        Long.MAX_VALUE,
        Long.MAX_VALUE,
        switchedOff);
  }

  boolean keeps(Condition condition) {
    return switchedOff.isEmpty() || !switchedOff.contains(condition);
  }
}
