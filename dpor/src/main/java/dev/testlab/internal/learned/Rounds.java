package dev.testlab.internal.learned;
import dev.testlab.internal.liveness.Cycles;

import static java.util.Objects.requireNonNull;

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
import dev.testlab.internal.symmetry.Permutations;
import dev.testlab.internal.symmetry.PropertySymmetry;
import dev.testlab.internal.symmetry.StepBack;
import dev.testlab.internal.symmetry.StepSymmetry;
import dev.testlab.internal.table.Cancelled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /** With symmetry, learning more steps than this many per state costs more than it can save. */
  private static final int MAX_LESSONS_PER_STATE = 20;

  private final Settings settings;
  private final Control control;
  private final Plan plan;
  private final boolean isAuto;
  private final Semantics semantics;
  private final Prober.Failures failures;
  private final Map<String, Counterexample> found = new LinkedHashMap<>();
  private final Automaton automaton; private final Cycles cycles;
  private @Nullable Permutations permutations;
  private @Nullable StepSymmetry stepSymmetry;

  /** A first round that was complete. It used no facts, so it stands whatever it learned. */
  private @Nullable Coverage proof;

  /** Null while a round only learns. */
  private @Nullable Facts facts;

  private boolean comparesWholeLocals;
  private int count;
  private long statesBefore;
  private int fullRounds;

  // Of the round at hand, if one has begun.
  private @Nullable RoundGraph graph;
  private @Nullable Search walk;
  private long walked;

  Rounds(Semantics semantics, Settings settings, Control control, Plan plan, boolean isAuto, Cycles cycles) { this.cycles = cycles;
    this.settings = settings;
    this.control = control;
    this.plan = plan;
    this.isAuto = isAuto;
    this.semantics = semantics.fork(control::isStopped);
    this.failures =
        new Prober.Failures(ConcurrentHashMap.newKeySet(), new TreeSet<>(control.nodesThatHang));
    this.automaton = new Automaton(this.semantics);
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
        if (walk == null) {
          PartReader resumed = control.storage.resumed();
          graph = resumed != null ? restore(resumed) : nextGraph();
          walk = cycles.walk(graph);
          walked = 0;
        }
        Coverage coverage = walk.advance(left);
        left -= coverage.states() - walked;
        walked = coverage.states();
        if (coverage.stop() == Stop.PAUSED) {
          return result(coverage, true);
        }
        close();
        absorb(coverage, requireNonNull(graph));
        boolean learned =
            plan.learns()
                && automaton.lessonCount() > 0
                && (count < 2 || plan.tuning.keeps(Condition.ONLY_A_QUIET_ROUND_VERIFIES));
        if (!found.isEmpty() && !settings.keepGoing()) {
          return result(coverage.endedBy(Stop.VIOLATION), facts != null);
        }
        if (facts == null && coverage.stop() == Stop.COMPLETE) {
          proof = coverage;
        }
        if (coverage.stop() == Stop.MEMORY
            || (control.isStopped() && (learned || coverage.stop() != Stop.COMPLETE))) {
          return cutShort(
              coverage.endedBy(Objects.requireNonNullElse(control.reason(), Stop.MEMORY)),
              facts != null);
        }
        if (!learned || (coverage.stop() == Stop.STATES && ++fullRounds == MAX_FULL_ROUNDS)) {
          return result(coverage, facts != null && (learned || plan.uses(Reduction.DPOR)));
        }
        statesBefore = coverage.states();
        if (facts == null && proof == null) {
          prepareToLearn(coverage);
        }
        facts =
            plan.learns()
                ? automaton.freeze(plan, new Prober(semantics, plan.tuning, failures, stepSymmetry))
                : null;
      } catch (StepBack back) {
        stepBack(back);
      }
    }
  }

  private Coverage cutShort(Coverage last, boolean hidesDepth) {
    if (proof == null) {
      return result(last, hidesDepth);
    }
    plan.leaveOut(Note.FIRST_ROUND_SUFFICED.of(), Reduction.STALE, Reduction.DPOR);
    return result(proof, false);
  }

  private RoundGraph nextGraph() {
    count++;
    long limit = Math.max(plan.tuning.roundStates(), plan.tuning.growth() * statesBefore);
    return new RoundGraph(semantics, control, newRound(facts), automaton, limit, this::save);
  }

  /** A first round's proof is not saved: the rounds after it prove the same. */
  private void save(PartWriter parts) {
    Packer out = parts.out;
    out.number(count - 1).number(statesBefore).flag(comparesWholeLocals);
    plan.save(out);
    out.each(failures.nodes(), node -> out.number(node));
    out.each(failures.steps(), step -> parts.step(step.from(), step.event()));
    out.each(
        found.values(),
        run ->
            out.text(run.invariant())
                .each(run.starts(), parts::move)
                .each(run.steps(), parts::move));
    automaton.save(parts);
    out.flag(facts != null);
  }

  /** Returns the graph that {@link Graph#save} wrote. */
  RoundGraph restore(PartReader parts) {
    Unpacker in = parts.in;
    count = in.count();
    statesBefore = in.number();
    comparesWholeLocals = in.flag();
    plan.restore(in);
    failures.nodes().addAll(in.list(in::count));
    in.times(() -> failures.steps().add(new Prober.Step(parts.local(), parts.event())));
    for (Counterexample run :
        in.list(() -> new Counterexample(in.text(), in.list(parts::move), in.list(parts::move)))) {
      found.put(run.invariant(), run);
    }
    automaton.restore(parts);
    facts = in.flag() ? automaton.facts(plan) : null;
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
      Counterexample real =
          plan.words().isEmpty()
              ? path
              : Unfolder.unfold(path, new ReducedSpace(semantics.fork(() -> false), graph.round), permutations);
      // An incomplete automaton may have taken a message for stale, or the search past limitTimers
      // has more states from the real state, and is undecided.
      Counterexample run = cycles.close(real).orElse(null);
if (run != null) {
        found.merge(
            run.invariant(),
            run,
            (known, other) -> other.steps().size() < known.steps().size() ? other : known);
      } else if (automaton.lessonCount() == 0 && semantics.tally.undecided().isEmpty()) {
        throw new IllegalStateException(
            "a counterexample to " + path.invariant() + " does not hold unreduced");
      }
    }
  }

  private Round newRound(@Nullable Facts facts) {
    Automaton learner = plan.learns() ? automaton : null;
    if (plan.uses(Reduction.SYMMETRY) && permutations == null) {
      permutations = new Permutations(semantics);
      stepSymmetry =
          new StepSymmetry(
              permutations, first -> { cycles.note(first); if (plan.learns()
                    && plan.tuning.keeps(Condition.AUTOMATON_IS_CLOSED_UNDER_PERMUTATIONS)) {
                  automaton.note(first);
                }
              });
      stepSymmetry.checkStarts(semantics);
    }
    PropertySymmetry properties =
        permutations == null
            ? null
            : new PropertySymmetry(permutations, comparesWholeLocals, control);
    return new Round(plan, failures, learner, facts, permutations, stepSymmetry, properties);
  }

  /**
   * Follows a first round that was cut short. That round had no facts, and so shows what the model
   * is like unreduced.
   */
  private void prepareToLearn(Coverage first) {
    boolean isSymmetric = plan.uses(Reduction.SYMMETRY);
    if (isAuto
        && !isSymmetric
        && first.states() > plan.tuning.roundStates()
        && automaton.lessonCount() > first.states() / 2) {
      plan.leaveOut(Note.TOO_MANY_LOCALS.of(), Reduction.IDLE, Reduction.STALE, Reduction.DPOR);
    } else if (isAuto && automaton.lessonCount() > MAX_LESSONS_PER_STATE * first.states()) {
      plan.leaveOut(Note.TOO_MANY_STEPS.of(), Reduction.STALE, Reduction.DPOR);
    } else {
      RandomWalks.run(
          new ReducedSpace(semantics, newRound(null)), automaton, plan.tuning, settings, control);
    }
  }

  private void stepBack(StepBack back) {
    close();
    control.resume();
    comparesWholeLocals = true;
    if (back.reason != null) {
      plan.leaveOut(back.reason, Reduction.SYMMETRY);
      permutations = null;
      stepSymmetry = null;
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
    if (found.isEmpty() && !List.of(Stop.COMPLETE, Stop.DEPTH, Stop.PAUSED).contains(last.stop())) {
      if (hidesDepth) {
        notes.add(Note.DEPTH_UNKNOWN.of());
      }
      if (plan.uses(Reduction.SYMMETRY)) {
        notes.add(Note.SYMMETRY_IS_SLOW.of());
      }
    }
    return last.with(
        List.copyOf(found.values()),
        new Coverage.Means(plan.words(), count, !hidesDepth && !semantics.definition.hasLiveness(), 0, notes));
  }
}
