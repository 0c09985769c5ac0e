package dev.testlab.internal.faults;

import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.model.World;
import dev.testlab.internal.table.Extras;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A fault that strikes inside a step, as one of its choices. Each node has a budget of its own.
 *
 * @param slot where {@link Extras} counts it. Checkpoints store these, so each fault keeps its own
 * @param name in the result's coverage; empty if that need not say that it never struck
 * @param isChoice tells its choices from all others in a trace
 * @param strikes the ways in which it can strike, given the name that a disk is asked for
 */
public record NodeFault(
    Site site,
    int slot,
    String name,
    int budget,
    Predicate<String> isChoice,
    Function<String, List<Strike>> strikes) {
  /** The slot of a fault that a node meets only once. */
  private static final int UNCOUNTED = -1;

  /** Where in a step a fault can strike. */
  public enum Site {
    CLOCK_SETTING,
    CLOCK_RATE,
    CLOCK_READ,
    DISK_READ,
    POWER_LOSS
  }

  /** One option of the choice, as a trace spells it, and what it does to the node. */
  public record Strike(String words, Consumer<Extras> effect) {}

  /**
   * Returns every such fault. One that the model has not declared for {@code node} has no budget.
   */
  static List<NodeFault> all(World world, int node) {
    TimeRules time = world.time;
    World.DiskFaults disk = world.diskFaultsOf(node);
    return List.of(
        time == null ? pauses(0, List.of()) : pauses(time.pauses, time.pauseLengths),
        skew(time == null ? 0 : time.skew),
        drift(time == null ? 0 : time.drift),
        tears(disk.tears()),
        corruptions(disk.corruptions()));
  }

  /**
   * Without true time, a clock that only timers moved would never see a lease run out that nobody
   * waits for.
   */
  private static NodeFault pauses(int budget, List<Duration> lengths) {
    String words = "a pause of ";
    List<Strike> strikes = new ArrayList<>();
    for (Duration length : lengths) {
      long millis = length.toMillis();
      strikes.add(new Strike(words + TimeRules.show(millis), node -> node.clock += millis));
    }
    return new NodeFault(
        Site.CLOCK_READ, 0, "", budget, choice -> choice.startsWith(words), unused -> strikes);
  }

  /** On virtual time a clock takes one of the extremes of skew and drift, or neither. */
  private static NodeFault skew(long millis) {
    return once(
        Site.CLOCK_SETTING,
        millis > 0,
        new Strike("clock ahead", node -> node.clock = node.skew = millis));
  }

  private static NodeFault drift(double most) {
    return once(
        Site.CLOCK_RATE,
        most > 0,
        new Strike("clock fast", node -> node.drift = most),
        new Strike("clock slow", node -> node.drift = -most));
  }

  private static NodeFault once(Site site, boolean isDeclared, Strike... strikes) {
    Predicate<String> isChoice =
        choice -> Stream.of(strikes).anyMatch(strike -> strike.words().equals(choice));
    return new NodeFault(
        site, UNCOUNTED, "", isDeclared ? 1 : 0, isChoice, unused -> List.of(strikes));
  }

  /** A loss of power always makes a choice, so a replay sees for itself if this option is gone. */
  private static NodeFault tears(int budget) {
    return new NodeFault(
        Site.POWER_LOSS, 1, "torn writes", budget, choice -> false, name -> damage(name, " torn"));
  }

  /**
   * Corruption may happen at any time, but only a read can tell, so that is where it is decided.
   */
  private static NodeFault corruptions(int budget) {
    String words = " corrupt";
    return new NodeFault(
        Site.DISK_READ,
        2,
        "disk corruptions",
        budget,
        choice -> choice.endsWith(words),
        name -> damage(name, words));
  }

  private static List<Strike> damage(String name, String words) {
    return List.of(new Strike(name + words, node -> node.store(name, Extras.Block.DAMAGED)));
  }

  int timesIn(Extras extras) {
    return slot == UNCOUNTED ? 0 : extras.faultsUsed(slot);
  }

  /** Returns {@code strike} with the spending of this fault's budget added. */
  Strike counted(Strike strike) {
    return slot == UNCOUNTED
        ? strike
        : new Strike(strike.words(), strike.effect().andThen(node -> node.useFault(slot)));
  }
}
