package dev.testlab.internal.seeded;

import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import java.util.Arrays;
import java.util.List;

/** The odds of one run: how often each fault is tried, and which events are favoured. */
final class Mix {
  private static final double MAX_FAULT_RATE = 0.25;
  private static final int CHANGE_POINTS = 2;

  // What a swarm draws from. A run without some fault goes deeper into the rest of the protocol.
  private static final List<Double> FAULT_FACTORS = List.of(0.0, 0.5, 1.0, 4.0);
  private static final List<Double> TIMER_WEIGHTS = List.of(1 / 32.0, 1 / 8.0, 1 / 2.0, 1.0, 4.0);
  private static final List<Double> NODE_WEIGHTS = List.of(1 / 16.0, 1.0, 1.0, 1.0);
  private static final List<Double> MENDING_WEIGHTS = List.of(1 / 64.0, 1 / 8.0, 1.0);
  private static final List<Double> LATE_SHARES = List.of(0.0, 1 / 64.0, 1 / 16.0, 1 / 4.0);
  private static final int MAX_CHANGE_POINTS = 5;

  /** The steps that a run is expected to have. */
  final int horizon;

  /** How often {@link PriorityScheduler} changes its mind. */
  final int changePoints;

  /** By the place of a fault counter: the chance that a step tries to spend one of it. */
  final double[] faultRates;

  private final double timerWeight;

  /** Of a recovery or healing. One that came at once would make its fault a blink. */
  private final double mendingWeight;

  private final double lateShare;
  private final double[] nodeWeights;

  /** Without {@code swarm} every run gets the same odds, which spread each budget over the run. */
  Mix(Layout layout, int horizon, boolean swarm, SeededRandom random) {
    this.horizon = horizon;
    changePoints = swarm ? random.below(MAX_CHANGE_POINTS + 1) : CHANGE_POINTS;
    faultRates = new double[layout.messages];
    for (int counter = layout.counters; counter < layout.obligations; counter++) {
      double factor = swarm ? random.pick(FAULT_FACTORS) : 1;
      faultRates[counter] = Math.min(MAX_FAULT_RATE, factor * layout.budget(counter) / horizon);
    }
    timerWeight = swarm ? random.pick(TIMER_WEIGHTS) : 1;
    mendingWeight = swarm ? random.pick(MENDING_WEIGHTS) : 1 / 8.0;
    lateShare = swarm ? random.pick(LATE_SHARES) : 1 / 32.0;
    nodeWeights = new double[layout.nodes];
    Arrays.setAll(nodeWeights, node -> swarm ? random.pick(NODE_WEIGHTS) : 1);
  }

  /** Each is a power of two, so that sums of them are exact in any order. */
  double weight(Event event) {
    return nodeWeights[event.receiver]
        * (event.kind == Event.Kind.TIMER ? timerWeight : event.kind.isArmed() ? mendingWeight : 1);
  }

  /**
   * On virtual time, returns the chance that an event is far later than usual. A slow node's more
   * often are.
   */
  double lateness(Event event) {
    return Math.min(0.75, lateShare / nodeWeights[event.receiver]);
  }
}
