package dev.testlab.internal.search;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The violations that a search has met: for each property the shallowest. Threads share it. */
public final class Findings {
  /** Stands for the move where the violation is in {@code state} itself. */
  public static final int NO_MOVE = -1;

  /**
   * A violation, {@code steps} from the start, that {@code move} leads to from {@code state}.
   *
   * @param rank the property's index; after all of those comes a handler that throws
   * @param faults how many the run used; of two equally short runs the plainer one wins
   * @param fingerprint breaks ties, so that the winner does not depend on the threads
   */
  public record Finding(int rank, int steps, int faults, long fingerprint, long state, int move) {
    public boolean isThrow(Definition definition) {
      return rank == definition.properties().size();
    }

    public String invariant(Definition definition) {
      return isThrow(definition)
          ? PropertySpec.NO_EXCEPTION
          : definition.properties().get(rank).name();
    }

    boolean isBefore(Finding other) {
      return steps != other.steps
          ? steps < other.steps
          : faults != other.faults ? faults < other.faults : fingerprint < other.fingerprint;
    }
  }

  private final Map<Integer, Finding> best = new HashMap<>();
  private final BitSet reached = new BitSet();

  /** The last level that was checked in full. */
  public volatile int checkedDepth = -1;

  /**
   * Notes that every state of a level has been found. An end is checked only once it is expanded.
   */
  public void reach(int depth, Definition definition) {
    checkedDepth = depth - (definition.judgesEnds() ? 1 : 0);
  }

  synchronized void add(Finding finding) {
    best.merge(finding.rank(), finding, (known, other) -> other.isBefore(known) ? other : known);
  }

  synchronized void markReached(int property) {
    reached.set(property);
  }

  public synchronized boolean isEmpty() {
    return best.isEmpty();
  }

  public synchronized void save(Packer out) {
    out.bytes(reached.toByteArray());
    out.each(
        best.values(),
        one ->
            out.number(one.rank())
                .number(one.steps())
                .number(one.faults())
                .fixed(one.fingerprint())
                .signed(one.state())
                .signed(one.move()));
  }

  /** Adds what was saved. */
  public synchronized void absorb(Unpacker in) {
    reached.or(BitSet.valueOf(in.bytes()));
    in.times(
        () ->
            add(
                new Finding(
                    in.count(),
                    in.count(),
                    in.count(),
                    in.fixed(),
                    in.signed(),
                    (int) in.signed())));
  }

  /** Returns those that the result would have now, shallowest first. */
  public synchronized List<Finding> toReport(InitialStates initial, Settings settings) {
    boolean startThrew = initial.failure().isPresent();
    return best.values().stream()
        .filter(finding -> !(startThrew && finding.isThrow(initial.definition)))
        .sorted(Comparator.comparingInt(Finding::steps).thenComparingInt(Finding::rank))
        .limit(settings.keepGoing() ? Long.MAX_VALUE : startThrew ? 0 : 1)
        .toList();
  }

  /** Returns the result of a search that is over. */
  public synchronized Coverage coverage(
      Stop stop,
      InitialStates initial,
      Settings settings,
      Statistics statistics,
      Function<Finding, Counterexample> retrace) {
    List<Counterexample> found =
        Stream.concat(initial.failure().stream(), toReport(initial, settings).stream().map(retrace))
            .toList();
    return new Coverage(
        stop,
        statistics.states.get(),
        statistics.transitions.get(),
        checkedDepth,
        found,
        (BitSet) reached.clone(),
        Coverage.Means.PLAIN);
  }
}
