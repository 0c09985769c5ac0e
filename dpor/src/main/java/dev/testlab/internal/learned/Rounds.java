package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.liveness.Cycles;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.symmetry.StepBack;
import dev.testlab.internal.symmetry.Symmetry;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One reduced search. Each round decides by the automaton as it was when the round began, and notes
 * the steps that it did not have. Only a round that notes none may say that it is complete.
 */
final class Rounds implements Search {
  /**
   * An endless model learns in every round, so its budget of states must end the search some time.
   */
  private static final int MAX_FULL_ROUNDS = 4;

  /** A search without learning gets this many states for each unit of work that learning takes. */
  private static final int TRIAL_STATES_PER_WORK = 8;

  /** The step table would take gigabytes. */
  private static final long MAX_WORK = 20_000_000;

  /** In a checkpoint, in the place of version 1's flag for whether there are facts. */
  private static final int LEARNING_FOLLOWS = 2;

  private final Settings settings;
  private final Control control;
  private final Plan plan;
  private final boolean isAuto;
  private final Semantics semantics;
  private final Prober.Failures failures;
  private final RealRuns found;
  private final Automaton automaton;
  private final Cycles cycles;
  private final Learning learning;
  private @Nullable Symmetry symmetry;

  /** A first round that was complete. It used no facts, so it stands whatever it learned. */
  private @Nullable Coverage proof;

  /** The last trial: a round without facts, in the middle of {@link Learning}. */
  private @Nullable Coverage trial;

  /** Null while a round only learns, and in a trial. */
  private @Nullable Facts facts;

  private boolean comparesWholeLocals;
  private int count;
  private long statesBefore;
  private int fullRounds;

  // Of the round at hand, if one has begun.
  private @Nullable RoundGraph graph;
  private @Nullable Search walk;
  private long walked;

  Rounds(
      Semantics semantics,
      Settings settings,
      Control control,
      Plan plan,
      boolean isAuto,
      Cycles cycles) {
    this.cycles = cycles;
    this.settings = settings;
    this.control = control;
    this.plan = plan;
    this.isAuto = isAuto;
    this.semantics = semantics.fork(control::isStopped);
    this.failures =
        new Prober.Failures(ConcurrentHashMap.newKeySet(), new TreeSet<>(control.nodesThatHang));
    this.found = new RealRuns(this.semantics, cycles);
    this.automaton = new Automaton(this.semantics);
    this.learning = new Learning(automaton, plan, isAuto);
  }

  @Override
  public Coverage advance(long budget) {
    Coverage coverage;
    try {
      coverage = searchUntilNothingIsNew(budget);
    } catch (Cancelled e) {
      coverage = cutShort(control.statistics().soFar(requireNonNull(control.reason())), true);
    }
    return ShortestRuns.of(coverage, isAuto, semantics, control);
  }

  @Override
  public void close() {
    if (walk != null) {
      walk.close();
      walk = null;
    }
  }

  private Coverage searchUntilNothingIsNew(long budget) {
    for (long left = budget; ; ) {
      try {
        if (walk == null && !beginRound()) {
          return withoutLearning(requireNonNull(proof), Note.FINISHED_WITHOUT);
        }
        Coverage coverage = requireNonNull(walk).advance(left);
        left -= coverage.states() - walked;
        walked = coverage.states();
        if (coverage.stop() == Stop.PAUSED) {
          return result(coverage, true);
        }
        close();
        Coverage last = endRound(coverage, requireNonNull(graph));
        if (last != null) {
          return last;
        }
      } catch (StepBack back) {
        stepBack(back);
      }
    }
  }

  /** Returns false if learning has become costly, and a first round has made it needless. */
  private boolean beginRound() {
    PartReader resumed = control.storage.resumed();
    graph = resumed == null ? null : restore(resumed);
    if (graph == null) {
      if (learning.isUnderWay() && !learn() && proof != null) {
        return false;
      }
      graph = nextGraph();
    }
    long trialStates = learning.work() * (symmetry == null ? TRIAL_STATES_PER_WORK : 1);
    walk =
        cycles.walk(
            graph,
            learning.isUnderWay()
                ? settings.withMaxStates(Math.max(1, Math.min(trialStates, settings.maxStates())))
                : settings);
    walked = 0;
    return true;
  }

  /** Tells whether it got to the facts. */
  private boolean learn() {
    Round round = newRound(null, true);
    try {
      if (learning.advance(
          new ReducedSpace(semantics, round), round.newProber(semantics), settings, this::pause)) {
        facts = automaton.facts(plan);
      } else if (learning.work() > MAX_WORK) {
        plan.leaveOut(Note.TOO_MUCH_TO_LEARN.of(), Reduction.STALE, Reduction.DPOR);
      }
      return facts != null;
    } catch (Cancelled e) {
      if (proof == null) {
        saveBetweenRounds();
      }
      throw e;
    }
  }

  private void pause() {
    semantics.handlers.requireTime();
    control.offerTurn();
    if (control.isCheckpointDue()) {
      saveBetweenRounds();
    }
  }

  private void saveBetweenRounds() {
    control.saveBetweenWalks(
        semantics,
        statesBefore,
        parts -> {
          cycles.save(parts);
          save(parts, false);
          automaton.saveLessons(parts);
        });
  }

  /** Returns the result of the search, or null if it goes on. */
  private @Nullable Coverage endRound(Coverage coverage, RoundGraph ended) {
    absorb(coverage, ended);
    Stop stop = coverage.stop();
    if (!found.isEmpty() && !settings.keepGoing()) {
      Coverage last = coverage.endedBy(Stop.VIOLATION);
      return learning.isUnderWay()
          ? withoutLearning(last, Note.FINISHED_WITHOUT)
          : result(last, facts != null);
    } else if (learning.isUnderWay()) {
      return endTrial(coverage);
    }
    plan.leaveOut(Note.SAVES_TOO_LITTLE.of(), ended.useless.toArray(new Reduction[0]));
    boolean learned =
        !ended.useless.isEmpty()
            || (plan.learns()
                && automaton.lessonCount() > 0
                && (count < 2 || plan.tuning.keeps(Condition.ONLY_A_QUIET_ROUND_VERIFIES)));
    if (facts == null && stop == Stop.COMPLETE) {
      proof = coverage;
    }
    if (stop == Stop.MEMORY || (control.isStopped() && (learned || stop != Stop.COMPLETE))) {
      return cutShort(
          coverage.endedBy(Objects.requireNonNullElse(control.reason(), Stop.MEMORY)),
          facts != null);
    }
    if (!learned || (stop == Stop.STATES && ++fullRounds == MAX_FULL_ROUNDS)) {
      return result(coverage, facts != null && (learned || plan.uses(Reduction.DPOR)));
    }
    statesBefore = coverage.states();
    boolean walks = !learning.hasBegun() && proof == null;
    if (walks && isAuto) {
      Review.afterFirstRound(plan, coverage.states(), automaton.lessonCount());
    }
    facts = null;
    learning.begin(walks);
    return null;
  }

  private @Nullable Coverage endTrial(Coverage coverage) {
    if (coverage.stop() == Stop.COMPLETE || coverage.stop() == Stop.DEPTH) {
      return withoutLearning(coverage, Note.FINISHED_WITHOUT);
    } else if (coverage.stop() == Stop.MEMORY || control.isStopped()) {
      Stop reason = Objects.requireNonNullElse(control.reason(), Stop.MEMORY);
      trial = trial != null && trial.states() > coverage.states() ? trial : coverage;
      return withoutLearning(trial.endedBy(reason), Note.STILL_LEARNING);
    }
    trial = coverage;
    return null;
  }

  private Coverage withoutLearning(Coverage last, Note why) {
    plan.leaveOut(why.of(), Reduction.STALE, Reduction.DPOR);
    return result(last, false);
  }

  private Coverage cutShort(Coverage last, boolean hidesDepth) {
    if (proof != null) {
      return withoutLearning(proof, Note.FIRST_ROUND_SUFFICED);
    }
    return trial != null && trial.states() >= last.states()
        ? withoutLearning(trial.endedBy(last.stop()), Note.STILL_LEARNING)
        : result(last, hidesDepth);
  }

  private RoundGraph nextGraph() {
    count++;
    long limit = Math.max(plan.tuning.roundStates(), plan.tuning.growth() * statesBefore);
    return new RoundGraph(
        semantics,
        control,
        newRound(facts, !learning.isUnderWay()),
        automaton,
        limit,
        parts -> save(parts, true),
        this::review);
  }

  private Set<Reduction> review() {
    return isAuto && facts != null
        ? Review.onWalks(newRound(facts, false), semantics, settings)
        : Set.of();
  }

  /** A first round's proof is not saved: the rounds after it prove the same. */
  private void save(PartWriter parts, boolean isInARound) {
    Packer out = parts.out;
    out.number(isInARound ? count - 1 : count).number(statesBefore).flag(comparesWholeLocals);
    plan.save(out);
    out.each(failures.nodes(), node -> out.number(node));
    out.each(failures.steps(), step -> parts.step(step.from(), step.event()));
    found.save(parts);
    automaton.save(parts);
    out.number(LEARNING_FOLLOWS).flag(facts != null).flag(isInARound);
    learning.save(out);
  }

  /**
   * Returns the graph that {@link Graph#save} wrote, or null for a checkpoint between two rounds.
   */
  @Nullable RoundGraph restore(PartReader parts) {
    Unpacker in = parts.in;
    count = in.count();
    statesBefore = in.number();
    comparesWholeLocals = in.flag();
    plan.restore(in);
    failures.nodes().addAll(in.list(in::count));
    in.times(() -> failures.steps().add(new Prober.Step(parts.local(), parts.event())));
    found.restore(parts);
    automaton.restore(parts);
    int mark = in.count();
    boolean hasFacts = mark == LEARNING_FOLLOWS ? in.flag() : mark == 1;
    boolean isInARound = mark != LEARNING_FOLLOWS || in.flag();
    if (mark == LEARNING_FOLLOWS) {
      learning.restore(in);
    } else if (hasFacts) {
      learning.restoreAsDone();
    }
    facts = hasFacts ? automaton.facts(plan) : null;
    if (!isInARound) {
      automaton.absorbLessons(parts);
      control.storage.endResuming();
      return null;
    }
    RoundGraph graph = nextGraph();
    graph.restore(parts);
    return graph;
  }

  private void absorb(Coverage coverage, RoundGraph graph) {
    for (Reduction reduction : Reduction.values()) {
      if (plan.uses(reduction)) {
        control.statistics().saved.put(reduction.word(), graph.savedBy(reduction));
      }
    }
    for (Counterexample path : coverage.counterexamples()) {
      if (!found.add(path, graph.round)
          && automaton.lessonCount() == 0
          && semantics.tally.undecided().isEmpty()) {
        throw new IllegalStateException(
            "a counterexample to " + path.invariant() + " does not hold unreduced");
      }
    }
  }

  private Round newRound(@Nullable Facts facts, boolean learns) {
    if (plan.uses(Reduction.SYMMETRY) && symmetry == null) {
      symmetry = Symmetry.of(semantics, this::learnImage, cycles, comparesWholeLocals, control);
    }
    return new Round(
        plan, control, failures, learns && plan.learns() ? automaton : null, facts, symmetry);
  }

  private void learnImage(Move first) {
    if (plan.learns() && plan.tuning.keeps(Condition.AUTOMATON_IS_CLOSED_UNDER_PERMUTATIONS)) {
      automaton.note(first);
    }
  }

  private void stepBack(StepBack back) {
    close();
    control.resume();
    comparesWholeLocals = true;
    symmetry = symmetry == null || back.reason != null ? null : symmetry.onWholeLocals(control);
    if (back.reason != null) {
      plan.leaveOut(back.reason, Reduction.SYMMETRY);

      // They remember answers that were given under symmetry.
      facts = facts == null ? null : automaton.facts(plan);
    }
  }

  private Coverage result(Coverage last, boolean hidesDepth) {
    List<Statement> notes = new ArrayList<>(plan.notes);
    for (String node : automaton.cappedNodes()) {
      notes.add(Note.NOTHING_COMMUTES.of(node));
    }
    for (int node : failures.nodes()) {
      notes.add(Note.SPECULATION_HUNG.of(semantics.definition.nameOf(node)));
    }
    if (found.isEmpty()
        && !List.of(Stop.COMPLETE, Stop.DEPTH, Stop.PAUSED, Stop.VIOLATION).contains(last.stop())) {
      if (hidesDepth) {
        notes.add(Note.DEPTH_UNKNOWN.of());
      }
      if (plan.uses(Reduction.SYMMETRY)) {
        notes.add(Note.SYMMETRY_IS_SLOW.of());
      }
    }
    return last.with(
        found.all(),
        new Coverage.Means(
            plan.words(), count, !hidesDepth && !semantics.definition.hasLiveness(), 0, notes));
  }
}
