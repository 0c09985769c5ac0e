package dev.testlab.internal.learned;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Settings;

/**
 * The work between two rounds: random walks the first time, and then the closure of the automaton.
 * It goes in small pieces, so that a budget can end it and a checkpoint can keep it.
 *
 * <p>Nobody knows beforehand whether it will pay. So under {@code --reduction auto} it has an
 * allowance, and when that is spent a search without it gets as much work. Work is counted and not
 * timed, so the outcome is the same on every machine.
 */
final class Learning {
  /** The runs of a handler that a step of the automaton takes, roughly. */
  private static final int WORK_PER_STEP = 5;

  private static final int GROWTH = 4;

  private final Automaton automaton;
  private final Plan plan;
  private final RandomWalks walks = new RandomWalks();
  private boolean hasBegun;
  private boolean isUnderWay;
  private boolean hasTakenLessons;
  private long allowance;

  /** Once the closure is done: the pairs of a local and an event that the facts may ask about. */
  private long pairs;

  Learning(Automaton automaton, Plan plan, boolean isAuto) {
    this.automaton = automaton;
    this.plan = plan;
    this.allowance = isAuto ? plan.tuning.freeLearning() : Long.MAX_VALUE;
  }

  /** Tells whether any round has been followed by learning. */
  boolean hasBegun() {
    return hasBegun;
  }

  boolean isUnderWay() {
    return isUnderWay && plan.learns();
  }

  void begin(boolean withWalks) {
    if (!withWalks) {
      walks.skip();
    }
    hasBegun = true;
    isUnderWay = true;
    hasTakenLessons = false;
  }

  /** Estimates the runs of handlers that learning takes, up to the end of the next round. */
  long work() {
    return WORK_PER_STEP * automaton.size() + pairs;
  }

  /**
   * Returns true when it is done, and false when it has spent its allowance, which then grows.
   *
   * @param pause runs between two pieces
   */
  boolean advance(ReducedSpace space, Prober prober, Settings settings, Runnable pause) {
    while (work() <= allowance) {
      pause.run();
      if (!walks.areDone()) {
        walks.runBatch(space, automaton, plan.tuning, settings, prober.control());
      } else if (!hasTakenLessons) {
        automaton.takeLessons();
        hasTakenLessons = true;
      } else if (!automaton.closeFurther(plan, prober)) {
        pairs = automaton.pairs();
        isUnderWay = work() > allowance;
        if (!isUnderWay) {
          return true;
        }
      }
    }
    allowance = GROWTH * work();
    return false;
  }

  void save(Packer out) {
    out.flag(hasBegun).flag(isUnderWay).flag(hasTakenLessons).number(allowance).number(pairs);
    walks.save(out);
    automaton.saveBacklog(out);
  }

  void restore(Unpacker in) {
    hasBegun = in.flag();
    isUnderWay = in.flag();
    hasTakenLessons = in.flag();
    allowance = in.number();
    pairs = in.number();
    walks.restore(in);
    automaton.restoreBacklog(in);
  }

  /** For a checkpoint of version 1, which is always of a round. */
  void restoreAsDone() {
    walks.skip();
    hasBegun = true;
  }
}
