package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.Truth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the smallest change to a counterexample after which the run passes: another order at one
 * node, another outcome of one step, or a fault left out. The changed run takes the remaining steps
 * that it can and then goes on without faults, so that merely putting the failure off is no pass.
 * Nor is trading it for the violation of another property.
 */
public final class WhySearch {
  /** An event may need this many steps to be sent, and get ahead of another. */
  private static final int MAX_INSERTED = 4;

  private static final int MAX_STEPS = 200_000;
  private static final int SETTLING_STEPS = 40;

  /** The run after a change at {@code step}, and where the original steps resume. */
  private record Change(Run<Move> run, int step, int resumesAt, Supplier<String> sentence) {}

  private final Semantics semantics;
  private final Replayer replayer;
  private final Counterexample failing;
  private final Trace trace;
  private final Goal goal;
  private final Narrator narrator;
  private final Guide guide;
  private final List<Run<Move>> prefixes = new ArrayList<>();
  private int steps;

  private WhySearch(Semantics semantics, Replayer replayer, Trace trace) {
    this.semantics = semantics;
    this.replayer = replayer;
    this.failing = replayer.counterexample();
    this.trace = trace;
    this.goal = new Goal(semantics, trace.invariant());
    this.narrator = new Narrator(semantics.table);
    this.guide = new Guide(semantics, trace);
  }

  /** Returns null if the trace does not fail, or nothing near it passes. */
  public static @Nullable Why find(Semantics semantics, Trace trace) {
    Replayer replayer = new Replayer(semantics, trace);
    Replay replay = replayer.replay();
    return replay.status() != Replay.Status.REPRODUCED || replay.taken().steps().isEmpty()
        ? null
        : new WhySearch(semantics, replayer, replay.taken()).find();
  }

  private @Nullable Why find() {
    prefixes.add(new Run<>(semantics.initial(failing.starts())));
    for (Move move : failing.steps()) {
      prefixes.add(then(prefixes.get(prefixes.size() - 1), move));
    }
    // By step: the runs that have put some other steps before it.
    List<List<Run<Move>>> detours = new ArrayList<>(prefixes.stream().map(List::of).toList());
    for (int inserted = 1; inserted <= MAX_INSERTED; inserted++) {
      List<Change> changes = new ArrayList<>();
      for (int step = failing.steps().size() - 1; step >= 0; step--) {
        detours.set(step, extend(detours.get(step), step, changes));
      }
      for (int step = failing.steps().size() - 1; step >= 0 && inserted == 1; step--) {
        addOtherOutcomes(step, changes);
      }
      // Where the failure needs a fault, that says more than an order which dodges it.
      changes.sort(
          Comparator.comparing(
              change ->
                  failing.steps().get(change.step()).faults() == 0
                      || change.resumesAt() == change.step()));
      for (int i = 0; i < changes.size() && steps < 2 * MAX_STEPS; i++) {
        Why why = confirmed(changes.get(i));
        if (why != null) {
          return why;
        }
      }
    }
    return null;
  }

  /**
   * Takes one more step before {@code step}. One at the same node is a change; any other may lead
   * to one.
   */
  private List<Run<Move>> extend(List<Run<Move>> runs, int step, List<Change> changes) {
    Move overtaken = failing.steps().get(step);
    Map<Long, Run<Move>> longer = new LinkedHashMap<>();
    for (int i = 0;
        i < runs.size() && steps < MAX_STEPS && overtaken.event.kind != Event.Kind.WAIT;
        i++) {
      for (Move move : semantics.moves(runs.get(i).state, event -> event != overtaken.event)) {
        if (move.faults() > 0 || move.thrown != null) {
          continue;
        }
        Run<Move> run = then(runs.get(i), move);
        if (goal.isMet(run)) {
          continue;
        }
        if (move.event.receiver == overtaken.event.receiver) {
          changes.add(new Change(run, step, step, () -> race(move.event, overtaken.event, step)));
        } else {
          longer.putIfAbsent(semantics.fingerprint(run.state, 0), run);
        }
      }
    }
    return List.copyOf(longer.values());
  }

  private void addOtherOutcomes(int step, List<Change> changes) {
    Move taken = failing.steps().get(step);
    Run<Move> before = prefixes.get(step);
    String node = semantics.table.nameOf(taken.event.receiver);
    String where = "step " + (step + 1) + " (" + node + ": " + trace.steps().get(step).show() + ")";
    if (taken.event.kind.isFault()) {
      changes.add(new Change(before, step, step + 1, () -> "passes without " + where));
      return;
    }
    for (Move other : semantics.moves(before.state, event -> event == taken.event)) {
      if (other != taken && other.faults() == 0 && other.thrown == null) {
        changes.add(
            new Change(
                then(before, other),
                step,
                step + 1,
                () ->
                    "passes if "
                        + where
                        + (taken.faults() > 0 ? " has no fault" : " chooses otherwise")));
      }
    }
  }

  private String race(Event first, Event second, int step) {
    boolean readAlike = narrator.labelOf(first).equals(narrator.labelOf(second));
    String node = semantics.table.nameOf(first.receiver);
    String secondAgain = again(second, step, readAlike);
    boolean sharesVerb =
        first.kind == Event.Kind.MESSAGE
            && second.kind == Event.Kind.MESSAGE
            && secondAgain.isEmpty();
    return "passes if "
        + node
        + verb(first)
        + name(first, readAlike)
        + again(first, step, readAlike)
        + " before"
        + (sharesVerb ? " " : " it" + verb(second))
        + name(second, readAlike)
        + secondAgain;
  }

  /** Without it, the sentence would seem to speak of an earlier step that reads the same. */
  private String again(Event event, int step, boolean inFull) {
    return failing.steps().subList(0, step).stream()
            .anyMatch(
                move ->
                    !move.fault.loses()
                        && move.event.receiver == event.receiver
                        && move.event.kind == event.kind
                        && name(move.event, inFull).equals(name(event, inFull)))
        ? " again"
        : "";
  }

  private static String verb(Event event) {
    return event.kind == Event.Kind.MESSAGE
        ? " gets "
        : event.kind == Event.Kind.TIMER ? " fires " : " has ";
  }

  private String name(Event event, boolean inFull) {
    if (event.kind != Event.Kind.MESSAGE && event.kind != Event.Kind.TIMER) {
      return "its " + Action.of(event.kind, Move.Fault.NONE).word;
    }
    String name =
        inFull || narrator.labelOf(event).isEmpty() || narrator.value(event) instanceof Value.Text
            ? narrator.value(event).show()
            : narrator.labelOf(event);
    return event.kind == Event.Kind.TIMER
        ? "its timer " + name
        : name + (inFull ? " from " + semantics.table.nameOf(event.sender) : "");
  }

  private @Nullable Why confirmed(Change change) {
    Run<Move> passing = settle(change);
    if (passing == null || breaksAnother(passing, change.step())) {
      return null;
    }
    Trace told =
        new TraceBuilder(semantics)
            .hiding(replayer)
            .tell(
                new Counterexample(trace.invariant(), failing.starts(), passing.steps()),
                trace.origin());
    Replayer again = new Replayer(semantics, told);
    Replay replay = again.replay();
    again.secrets().addAll(replayer.secrets());
    return replay.status() == Replay.Status.FIXED && replay.divergence() == null
        ? new Why(again.secrets().scrub(change.sentence().get()), told, change.step())
        : null;
  }

  /** What was broken before the two runs part at {@code step} is not the change's doing. */
  private boolean breaksAnother(Run<Move> passing, int step) {
    List<PropertySpec> properties = semantics.table.definition.properties();
    for (int property = 0; property < properties.size(); property++) {
      PropertySpec.Kind kind = properties.get(property).kind();
      if ((kind == PropertySpec.Kind.ALWAYS || kind == PropertySpec.Kind.AT_END)
          && breaks(passing, property)
          && !breaks(prefixes.get(step), property)) {
        return true;
      }
    }
    return false;
  }

  private boolean breaks(Run<Move> run, int property) {
    for (Run<Move> at = run; at != null; at = at.before) {
      if (semantics.violates(property, at.state)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the changed run to its end, or null if it fails on the way. */
  private @Nullable Run<Move> settle(Change change) {
    Run<Move> run = change.run();
    Set<Event> waiting = new LinkedHashSet<>();
    int length = failing.steps().size();
    for (int at = change.resumesAt(); at < length + SETTLING_STEPS && !goal.isMet(run); at++) {
      Move move = at < length ? like(at, run.state) : longestWaiting(run.state, waiting);
      if (move != null && move.thrown != null) {
        return null;
      } else if (move == null && at >= length) {
        return run;
      }
      run = move == null ? run : then(run, move);
    }
    // A run that is cut off has not shown how it ends, or that a response comes.
    boolean isOpen =
        goal.needsAnEnd()
            || (goal.isLiveness()
                && semantics.properties.truth(goal.property, run.state, 0) != Truth.TRUE);
    return goal.isMet(run) || isOpen ? null : run;
  }

  /**
   * A step keeps its choices and its fault. Otherwise any change would pass that happened to lose
   * them.
   */
  private @Nullable Move like(int step, int[] state) {
    Event event = failing.steps().get(step).event;
    if (!semantics.isEnabled(state, event)) {
      return null;
    }
    Move move = guide.wayOf(trace.steps().get(step).cause(), semantics.step(state, 0, event));
    return semantics.canAfford(state, 0, move) ? move : null;
  }

  /** Takes the events in turn, even one that throws, so that no failure is merely put off. */
  private @Nullable Move longestWaiting(int[] state, Set<Event> waiting) {
    Map<Event, Move> enabled = new LinkedHashMap<>();
    for (Move move : semantics.moves(state, event -> true)) {
      if (move.faults() == 0
          && (move.thrown != null || !semantics.changesNothing(state, 0, move))) {
        enabled.putIfAbsent(move.event, move);
      }
    }
    waiting.retainAll(enabled.keySet());
    enabled.keySet().stream()
        .filter(event -> event.kind == Event.Kind.MESSAGE)
        .forEach(waiting::add);
    waiting.addAll(enabled.keySet());
    if (waiting.isEmpty()) {
      return null;
    }
    Event oldest = waiting.iterator().next();
    waiting.remove(oldest);
    return enabled.get(oldest);
  }

  private Run<Move> then(Run<Move> run, Move move) {
    steps++;
    return run.then(move, semantics.successor(run.state, move));
  }
}
