package dev.testlab.internal.seeded;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Lasso;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One seeded run. It knows events only by their content, and never by their ids, so its seed
 * decides it on any thread, JVM or machine.
 */
final class Walk {
  /** The first violation of each property, in the order met. */
  final List<Counterexample> violations = new ArrayList<>();

  final BitSet reached = new BitSet();
  int steps;

  /** Whether the run had more to do when it met its limit of steps. */
  boolean isCut;

  private final Semantics semantics;
  private final Layout layout;
  private final List<PropertySpec> properties;
  private final long seed;
  private final SeededRandom random;
  private final Mix mix;
  private final Scheduler scheduler;
  private final @Nullable Timeline timeline;
  private final BitSet violated = new BitSet();
  private final List<Move> starts = new ArrayList<>();

  /** The steps that it took over from an earlier run. */
  int inherited;

  /**
   * Under {@code duplicating()}, the step of its own from which it delivers only what is owed. Old
   * copies would otherwise nearly always keep it from an end, and break every cycle.
   */
  private final int lastCopy;

  // Of the state at hand.
  private int[] state = {};
  private Run<Move> run = new Run<>(state);
  private final List<Event> pending = new ArrayList<>();
  private final List<Event> faults = new ArrayList<>();
  private final BitSet tempted = new BitSet();
  private final List<Move> candidates = new ArrayList<>();

  Walk(Semantics semantics, Sampling sampling, int horizon, long seed) {
    this.semantics = semantics;
    this.layout = semantics.layout;
    this.properties = semantics.definition.properties();
    this.seed = seed;
    this.random = new SeededRandom(seed);
    this.mix = new Mix(layout, horizon, sampling.swarm(), random);
    this.scheduler =
        sampling.byPriority()
            ? new PriorityScheduler(mix, random, semantics)
            : new RandomScheduler(mix, random);
    this.timeline =
        semantics.definition.hasVirtualTime() ? new Timeline(semantics, mix, random) : null;
    boolean dropsCopies = semantics.definition.tracksOwedMessages() && random.below(4) > 0;
    // Spread over the orders of magnitude, since a run that never ends has a long horizon.
    this.lastCopy =
        dropsCopies ? random.below(1 + (horizon >> random.below(12))) : Integer.MAX_VALUE;
  }

  /** With {@code keepGoing} it goes on past the violation of a property. */
  Walk run(int maxSteps, boolean keepGoing) {
    for (int node = 0; node < layout.nodes; node++) {
      starts.add(random.pick(semantics.starts(node)));
      if (starts.get(node).thrown != null) {
        report(PropertySpec.NO_EXCEPTION, run);
        return this;
      }
    }
    state = semantics.initial(starts);
    run = new Run<>(state);
    starts.forEach(this::took);
    return goOn(maxSteps, keepGoing);
  }

  /** Goes on from the end of an earlier run's first steps, with odds of its own. */
  Walk resume(Place earlier, int maxSteps, boolean keepGoing) {
    starts.addAll(earlier.starts());
    run = earlier.run();
    state = run.state;
    steps = run.length;
    inherited = steps;
    return goOn(maxSteps, keepGoing);
  }

  private Walk goOn(int maxSteps, boolean keepGoing) {
    for (boolean looksNew = true; ; ) {
      listEvents();
      check(looksNew);
      if (!keepGoing && !violations.isEmpty()) {
        return this;
      }
      Move move = nextMove();
      if (move == null || steps >= maxSteps) {
        isCut = move != null && !pending.isEmpty();
        return this;
      }
      steps++;
      state = semantics.successor(state, move);
      run = run.then(move, state);
      if (move.thrown != null) {
        report(PropertySpec.NO_EXCEPTION, run);
        return this;
      }
      took(move);
      looksNew = move.visible;
    }
  }

  /** Returns the run as it stands. */
  Place end() {
    return new Place(starts, run);
  }

  private void took(Move move) {
    scheduler.took(move);
    if (timeline != null) {
      timeline.took(move, state);
    }
  }

  /** Adds the run to the coverage of its search. */
  void tally() {
    starts.forEach(semantics.tallier::noteSends);
    for (Run<Move> at = run; at.before != null; at = at.before) {
      semantics.tallier.note(requireNonNull(at.last));
      semantics.tallier.noteSends(at.last);
    }
  }

  private void listEvents() {
    pending.clear();
    faults.clear();
    for (Event event : semantics.enabled.in(state)) {
      if (event.kind.isFault()) {
        faults.add(event);
      } else if (!semantics.definition.network().keepsAll()
          || (mayDeliver(event) && changesSomething(event))) {
        pending.add(event);
      }
    }
    faults.sort(Event.BY_CONTENT);
  }

  private boolean mayDeliver(Event event) {
    return steps - inherited < lastCopy || semantics.ends.isOwed(state, event);
  }

  private boolean changesSomething(Event event) {
    for (Move move = semantics.step(state, 0, event); move != null; move = move.sibling) {
      if (semantics.canAfford(state, 0, move) && !semantics.changesNothing(state, 0, move)) {
        return true;
      }
    }
    return false;
  }

  private void check(boolean looksNew) {
    for (int property = 0; property < properties.size(); property++) {
      PropertySpec.Kind kind = properties.get(property).kind();
      if (!violated.get(property)
          && (kind == PropertySpec.Kind.AT_END
              ? semantics.isEnd(state, 0)
              : looksNew || kind.isLiveness())) {
        Truth truth = semantics.ends.truth(property, state, 0);
        Run<Move> violating =
            truth.violates(kind)
                ? run
                : kind.isLiveness() ? Lasso.close(semantics, property, run) : null;
        if (violating != null) {
          violated.set(property);
          report(properties.get(property).name(), violating);
        } else if (truth == Truth.TRUE) {
          reached.set(property);
        }
      }
    }
  }

  private void report(String invariant, Run<Move> violating) {
    violations.add(
        new Counterexample(
            invariant, List.copyOf(starts), violating.steps(), OptionalLong.of(seed), null));
  }

  /**
   * Returns null to end the run. Where nothing is pending, a coin decides whether a fault revives
   * it.
   */
  private @Nullable Move nextMove() {
    tempted.clear();
    for (int counter = layout.counters; counter < layout.obligations; counter++) {
      double rate = mix.faultRates[counter];
      tempted.set(counter, random.fraction() < (pending.isEmpty() && rate > 0 ? 0.5 : rate));
    }
    candidates.clear();
    // The other half of the time, a restart is left to strike inside a handler.
    if (!tempted.isEmpty() && (pending.isEmpty() || random.below(2) == 0)) {
      faults.forEach(fault -> addMoves(fault, true));
    }
    if (candidates.isEmpty() && !pending.isEmpty()) {
      Event event =
          timeline != null
              ? timeline.pick(state, pending, scheduler, steps - inherited)
              : scheduler.pick(pending, steps - inherited);
      addMoves(event, true);
      if (candidates.isEmpty()) {
        addMoves(event, false);
      }
    }
    return candidates.isEmpty() ? null : random.pick(candidates);
  }

  /**
   * Adds the moves of {@code event} that spend only what the run is tempted to, or else those that
   * spend nothing.
   */
  private void addMoves(Event event, boolean faulty) {
    for (Move move = semantics.step(state, 0, event); move != null; move = move.sibling) {
      boolean fits = (move.faults() > 0) == faulty && semantics.canAfford(state, 0, move);
      for (int counter : move.spends) {
        fits &= tempted.get(counter);
      }
      if (fits) {
        candidates.add(move);
      }
    }
  }
}
