package dev.testlab.internal.replay;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.liveness.LassoFinder;
import dev.testlab.internal.liveness.StateGraph;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Lasso;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.collections.impl.set.mutable.primitive.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a trace's violation among the runs that are like the trace, nearest first.
 *
 * <p>Taking the trace's next step is free, and so is passing over one that cannot happen, or a
 * {@linkplain Detours detour} that lets it. A step out of turn costs little if the trace has it or
 * has never heard of it, since a fix brings new messages. It costs more if the trace left it
 * pending, or if it is a fault: the failure did not need those. After the trace's end a run goes on
 * for free, in one fixed way.
 *
 * <p>The budget counts steps, and events go in the order of their content, so the answer is the
 * same on every machine.
 */
final class Neighbourhood {
  private static final int BASE_STEPS = 1_000;
  private static final int STEPS_PER_TRACE_STEP = 400;
  private static final int MAX_STEPS = 250_000;

  /** How far a run goes on for free after the trace, beyond the trace's own length. */
  private static final int TAIL_STEPS = 20;

  private static final long DAY_MILLIS = 86_400_000;

  /** Up to this many ways to start are all tried. Of more, those that differ at one node are. */
  private static final int MAX_STARTS = 256;

  private static final int NEAR = 1;
  private static final int FAR = 3;

  /**
   * A run, and the number of the trace's steps that it has taken or passed over.
   *
   * @param lateMillis on virtual time, how much later than recorded its waits end
   */
  private record Place(Run<Move> run, int position, List<Move> starts, long lateMillis) {
    Place lateBy(long millis) {
      return new Place(run, position, starts, millis);
    }
  }

  /** A place to visit, or, with a {@code fork}, one to leave by each step of that cost. */
  private record Task(Place place, int fork) {}

  private final Semantics semantics;
  private final Trace trace;
  final Goal goal;
  final LooseMatcher looseMatcher;
  private final int budget;
  private final Detours detours;
  private final LongHashSet seen = new LongHashSet();

  /** By cost, starting at the cost that the search has come to. */
  private final List<Deque<Task>> tasks =
      Stream.<Deque<Task>>generate(ArrayDeque::new)
          .limit(FAR + 1)
          .collect(Collectors.toCollection(ArrayList::new));

  /** The steps of the trace that some run could take. */
  final BitSet matched = new BitSet();

  int steps;
  boolean reachedAnEnd;

  /** Whether the budget was enough for every run that costs nothing. */
  boolean hasFollowedTheTrace;

  /** Each node's start, as nearly as recorded as it can be. */
  final List<Move> recordedStarts = new ArrayList<>();

  // Once the trace was over: whether some run owed a response, and whether one then gave it.
  private boolean owedAResponse;
  private boolean gaveAResponse;

  /** A step on the trace's own way that throws, so that the run cannot come to the violation. */
  @Nullable Move throwing;

  boolean leftAThrowOut;

  /**
   * For a liveness property, the states visited. A cycle closes on a state that has been seen,
   * where the search does not look.
   */
  private final StateGraph graph;

  Neighbourhood(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.goal = new Goal(semantics, trace.invariant());
    this.looseMatcher = new LooseMatcher(semantics, trace);
    this.graph = new StateGraph(semantics);
    this.budget =
        (int) Math.min(MAX_STEPS, BASE_STEPS + (long) STEPS_PER_TRACE_STEP * trace.steps().size());
    this.detours = new Detours(semantics, looseMatcher, budget);
  }

  /** Tells whether the search ran out of runs before it ran out of budget. */
  boolean isExhausted() {
    return tasks.stream().allMatch(Deque::isEmpty);
  }

  @Nullable Counterexample search() {
    Counterexample found =
        goal.property < 0 ? new InitialStates(semantics).failure().orElse(null) : null;
    found = found != null ? found : searchRuns();
    if (found != null || !goal.isLiveness()) {
      return found;
    }
    for (int state = 0; state < graph.size(); state++) {
      graph.expand(state, 0);
    }
    return LassoFinder.find(graph, goal.property).orElse(null);
  }

  private @Nullable Counterexample searchRuns() {
    addStarts();
    while (steps < budget) {
      semantics.handlers.requireTime();
      Task task = tasks.get(0).poll();
      if (task == null) {
        hasFollowedTheTrace = true;
        if (isExhausted()) {
          return null;
        }
        Collections.rotate(tasks, -1);
      } else if (task.fork() > 0) {
        fork(task.place(), task.fork());
      } else if (goal.isMet(task.place().run())) {
        return new Counterexample(
            trace.invariant(), task.place().starts(), task.place().run().steps());
      } else {
        visit(task.place());
      }
    }
    return null;
  }

  private void addStarts() {
    long ways = 1;
    for (TraceStep start : trace.startOfEach(semantics.definition)) {
      List<Move> options = semantics.starts(recordedStarts.size());
      Move move = looseMatcher.wayOf(start.cause(), options.get(0));
      recordedStarts.add(move);
      looseMatcher.noteTaken(start, move);
      ways = Math.min(MAX_STARTS + 1, ways * options.size());
    }
    addStart(0, recordedStarts);
    for (int node = 0; node < recordedStarts.size(); node++) {
      for (Move start : semantics.starts(node)) {
        if (start != recordedStarts.get(node)) {
          List<Move> starts = new ArrayList<>(recordedStarts);
          starts.set(node, start);
          addStart(FAR, starts);
        }
      }
    }
    if (ways > 1 && ways <= MAX_STARTS) {
      InitialStates initial = new InitialStates(semantics);
      IntStream.range(0, initial.count()).forEach(way -> addStart(FAR, initial.starts(way)));
    }
  }

  private void addStart(int cost, List<Move> starts) {
    if (starts.stream().allMatch(move -> move.thrown == null)) {
      if (goal.isLiveness()) {
        graph.addInitial(starts);
      }
      tasks
          .get(cost)
          .add(new Task(new Place(new Run<>(semantics.initial(starts)), 0, starts, 0), 0));
    }
  }

  private void visit(Place place) {
    int[] state = place.run().state;
    int length = trace.steps().size();
    long stage =
        place.position() >= length ? length : Hashes.of(place.position(), place.lateMillis());
    if (!seen.add(Hashes.of(semantics.fingerprint(state, 0), stage))) {
      return;
    }
    reachedAnEnd = reachedAnEnd || (goal.needsAnEnd() && semantics.isEnd(state, 0));
    if (goal.isLiveness()) {
      graph.add(state);
      if (place.position() >= length && !gaveAResponse) {
        noteResponse(place.run());
      }
    }
    tasks.get(NEAR).add(new Task(place, NEAR));
    tasks.get(FAR).add(new Task(place, FAR));
    if (place.position() < length) {
      follow(place);
    } else if (place.position() < 2 * length + TAIL_STEPS) {
      Move onward =
          semantics.ends.firstProgress(
              state,
              event -> goal.needsAnEnd() || goal.isLiveness() || !looseMatcher.wasLeftOut(event));
      if (onward != null) {
        add(0, place, onward, place.position() + 1);
      }
    }
  }

  private void noteResponse(Run<Move> run) {
    if (Lasso.isOwed(semantics, goal.property, run)) {
      owedAResponse = true;
    } else {
      gaveAResponse = run.before != null && Lasso.isOwed(semantics, goal.property, run.before);
    }
  }

  /** Tells whether runs came to wait for a response, and none of them got it. */
  boolean waitedInVain() {
    return owedAResponse && !gaveAResponse;
  }

  private void follow(Place place) {
    TraceStep step = trace.steps().get(place.position());
    boolean isTimed = semantics.definition.hasVirtualTime();
    boolean isWait = isTimed && step.cause().millis() >= 0;
    boolean isTaken =
        isWait
            ? followWait(place, step.cause().millis())
            : followEvent(place, step) || (isTimed && waitForTimer(place, step.cause()));
    if (!isTaken && !hasFollowedTheTrace) {
      addDetour(place);
    }
    tasks
        .get(isTaken ? NEAR : 0)
        .add(
            new Task(
                new Place(place.run(), place.position() + 1, place.starts(), place.lateMillis()),
                0));
  }

  private void addDetour(Place place) {
    boolean isEnabled =
        !looseMatcher
            .eventsFor(place.position(), semantics.enabled.in(place.run().state))
            .isEmpty();
    Run<Move> run = isEnabled ? null : detours.before(place.position(), place.run());
    if (run != null) {
      tasks
          .get(0)
          .add(new Task(new Place(run, place.position(), place.starts(), place.lateMillis()), 0));
    }
  }

  /** Tells whether the step could go as recorded. */
  private boolean followEvent(Place place, TraceStep step) {
    int[] state = place.run().state;
    boolean isTaken = false;
    for (Event event : looseMatcher.eventsFor(place.position(), semantics.enabled.in(state))) {
      Move recorded = looseMatcher.wayOf(step.cause(), semantics.step(state, 0, event));
      looseMatcher.noteTaken(step, recorded);
      for (Move move : semantics.moves(state, event)) {
        if (allows(move, move.faults() <= recorded.faults())) {
          add(
              move == recorded ? 0 : move.faults() > recorded.faults() ? FAR : NEAR,
              place,
              move,
              place.position() + 1);
          matched.set(place.position());
          isTaken |= move == recorded;
        }
      }
    }
    return isTaken;
  }

  /** Any event may be late, so a timeout that has merely grown is no fix. */
  private boolean followWait(Place place, long recorded) {
    long now = semantics.enabled.now(place.run().state, 0);
    long until = Math.max(now, recorded + place.lateMillis());
    matched.set(place.position());
    if (until > now) {
      addWait(0, place, until, place.position() + 1);
    }
    for (long more : new long[] {1, 10, 100, 1_000, until / 10, until, 9 * until, DAY_MILLIS}) {
      if (more > 0) {
        addWait(NEAR, place.lateBy(place.lateMillis() + more), until + more, place.position() + 1);
      }
    }
    return until > now;
  }

  /**
   * A recorded timer that is now due later is waited for. The waits after it may have moved too, or
   * not.
   */
  private boolean waitForTimer(Place place, TraceStep.Cause cause) {
    int[] state = place.run().state;
    int node = semantics.definition.indexOf(cause.node());
    List<Event> armed = node < 0 ? List.of() : semantics.local(state, 0, node).armedTimers();
    boolean waits = false;
    for (Event timer : looseMatcher.eventsFor(place.position(), armed)) {
      long due = semantics.enabled.dueTime(state, 0, timer);
      long more = due - semantics.enabled.now(state, 0);
      if (more > 0) {
        addWait(0, place.lateBy(place.lateMillis() + more), due, place.position());
        addWait(NEAR, place, due, place.position());
        waits = true;
      }
    }
    return waits;
  }

  private void addWait(int cost, Place place, long until, int position) {
    add(
        cost,
        place,
        semantics.step(place.run().state, 0, semantics.enabled.waitUntil(until)),
        position);
  }

  private void fork(Place place, int cost) {
    for (Move move :
        semantics.moves(
            place.run().state, event -> cost == FAR || !looseMatcher.wasLeftOut(event))) {
      boolean isFar =
          looseMatcher.wasLeftOut(move.event) || (move.faults() > 0 && !move.event.kind.isFault());
      if (isFar == (cost == FAR) && allows(move, !isFar)) {
        add(0, place, move, place.position());
      }
    }
  }

  private boolean allows(Move move, boolean isOnTheWay) {
    if (!goal.allows(move)) {
      leftAThrowOut = true;
      throwing = throwing == null && isOnTheWay ? move : throwing;
    }
    return goal.allows(move);
  }

  private void add(int cost, Place place, Move move, int position) {
    steps++;
    Run<Move> longer = semantics.then(place.run(), move);
    tasks
        .get(cost)
        .add(new Task(new Place(longer, position, place.starts(), place.lateMillis()), 0));
  }
}
