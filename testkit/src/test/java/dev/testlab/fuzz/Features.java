package dev.testlab.fuzz;

import dev.testlab.NodeRef;
import dev.testlab.Partitions;
import dev.testlab.Register;
import dev.testlab.Setup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * What a random program uses beyond messages, timers and restarts.
 *
 * @param opaque the index of its opaque node, or -1
 * @param pauses -1 if it has no clock
 */
record Features(
    int partitions,
    List<Integer> partitioned,
    boolean oneWay,
    int tears,
    int corruptions,
    int pauses,
    int timerLimit,
    boolean history,
    int opaque) {
  static final Features NONE = new Features(0, List.of(), false, 0, 0, -1, 0, false, -1);
  static final String LINEARIZABLE = "linearizable";
  static final Duration PAUSE = Duration.ofSeconds(7);
  static final Instant ORIGIN = Instant.parse("2000-01-01T00:00:00Z");

  void declare(Setup setup, List<? extends NodeRef<?>> nodes) {
    if (partitions > 0) {
      Partitions declared =
          setup.partitions(partitions, partitioned.stream().map(nodes::get).toList());
      if (oneWay) {
        declared.oneWayToo();
      }
    }
    if (tears + corruptions > 0) {
      setup.diskFaults(tears, corruptions, nodes);
    }
    if (pauses >= 0) {
      setup.time().pauses(pauses, PAUSE);
    }
    if (timerLimit > 0) {
      setup.limitTimers(timerLimit);
    }
    if (history) {
      setup.linearizable(LINEARIZABLE, () -> new Register(0));
    }
  }
}
