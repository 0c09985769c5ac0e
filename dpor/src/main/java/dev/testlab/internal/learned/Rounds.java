package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.semantics.Cancelled;
import dev.testlab.internal.semantics.PartReader;
import dev.testlab.internal.semantics.PartWriter;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.symmetry.Permutations;
import dev.testlab.internal.symmetry.PropertySymmetry;
import dev.testlab.internal.symmetry.StepBack;
import dev.testlab.internal.symmetry.StepSymmetry;
import java.util.ArrayList;
import java.util.BitSet;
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
final class Rounds {
  /**
   * An endless model learns in every round, so its budget of states must end the search some time.
   */
  private static final int MAX_FULL_ROUNDS = 4;

  /** With symmetry, learning more steps than this many per state costs more than it can save. */
  private static final int MAX_LESSONS_PER_STATE = 20;

  private final StepTable table;
  private final Settings settings;
  private final Control control;
  private final Plan plan;
  private final boolean isAuto;
  private final Semantics semantics;
  private final Prober.Failures failures;
  private final Map<String, Counterexample> found = new LinkedHashMap<>();
  private final Automaton automaton;
  private @Nullable Permutations permutations;
  private @Nullable StepSymmetry stepSymmetry;

  /** A first round that was complete. It used no facts, so it stands whatever it learned. */
  private @Nullable Coverage proof;

  /** Null while a round only learns. */
  private @Nullable Facts facts;

  private boolean comparesWholeLocals;
  private int count;
  private long statesBefore;

  Rounds(StepTable table, Settings settings, Control control, Plan plan, boolean isAuto) {
    this.table = table;
    this.settings = settings;
    this.control = control;
    this.plan = plan;
    this.isAuto = isAuto;
    this.semantics = new Semantics(table, control::isStopped);
    this.failures =
        new Prober.Failures(ConcurrentHashMap.newKeySet(), new TreeSet<>(control.nodesThatHang));
    this.automaton = new Automaton(semantics);
  }

  Coverage run() {
    try {
      return searchUntilNothingIsNew();
    } catch (Cancelled e) {
      return cutShort(
          new Coverage(
              requireNonNull(control.reason()),
              control.states(),
              control.transitions(),
              control.depth(),
              List.of(),
              new BitSet(),
              Coverage.Means.PLAIN),
          true);
    }
  }

  private Coverage searchUntilNothingIsNew() {
    for (int fullRounds = 0; ; ) {
      try {
        PartReader resumed = control.storage.resumed();
        Coverage coverage = search(resumed != null ? restore(resumed) : nextGraph());
        boolean learned =
            plan.learns()
                && automaton.lessonCount() > 0
                && (count < 2 || plan.tuning.keeps(Condition.ONLY_A_QUIET_ROUND_VERIFIES));
        if (!found.isEmpty() && !settings.keepGoing()) {
          return finish(coverage.endedBy(Stop.VIOLATION), facts != null);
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
          return finish(coverage, facts != null && (learned || plan.uses(Reduction.DPOR)));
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
      return finish(last, hidesDepth);
    }
    plan.leaveOut(
        "a budget ran out, and the first round had already covered every state without them",
        Reduction.STALE,
        Reduction.DPOR);
    return finish(proof, false);
  }

  private RoundGraph nextGraph() {
    count++;
    long limit = Math.max(plan.tuning.roundStates(), plan.tuning.growth() * statesBefore);
    return new RoundGraph(table, control, newRound(facts), automaton, limit, this::save);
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

  private Coverage search(RoundGraph graph) {
    Coverage coverage = control.engine.walk(graph, settings, control);
    if (plan.words().isEmpty()) {
      coverage.counterexamples().forEach(run -> found.put(run.invariant(), run));
      return coverage;
    }
    for (Reduction reduction : Reduction.values()) {
      if (plan.uses(reduction)) {
        control.frequencies().saved.put(reduction.word(), graph.savedBy(reduction));
      }
    }
    for (Counterexample path : coverage.counterexamples()) {
      Counterexample run =
          Unfolder.unfold(
              path, new ReducedSpace(new Semantics(table, () -> false), graph.round), permutations);
      if (run != null) {
        found.merge(
            run.invariant(),
            run,
            (known, other) -> other.steps().size() < known.steps().size() ? other : known);
      } else if (automaton.lessonCount() == 0 && table.tally.undecided().isEmpty()) {
        throw new IllegalStateException(
            "a counterexample to " + path.invariant() + " does not hold unreduced");
      }
    }
    return coverage;
  }

  private Round newRound(@Nullable Facts facts) {
    Automaton learner = plan.learns() ? automaton : null;
    if (plan.uses(Reduction.SYMMETRY) && permutations == null) {
      permutations = new Permutations(table);
      stepSymmetry =
          new StepSymmetry(
              permutations,
              first -> {
                if (plan.learns()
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
      plan.leaveOut(
          "nearly every state has a node state of its own, so learning cannot pay",
          Reduction.IDLE,
          Reduction.STALE,
          Reduction.DPOR);
    } else if (isAuto && automaton.lessonCount() > MAX_LESSONS_PER_STATE * first.states()) {
      plan.leaveOut(
          "the nodes have far more steps than symmetry leaves states, so learning cannot pay",
          Reduction.STALE,
          Reduction.DPOR);
    } else {
      RandomWalks.run(
          new ReducedSpace(semantics, newRound(null)), automaton, plan.tuning, settings, control);
    }
  }

  private void stepBack(StepBack back) {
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

  private Coverage finish(Coverage last, boolean hidesDepth) {
    List<String> notes = new ArrayList<>(plan.notes);
    for (String node : automaton.cappedNodes()) {
      notes.add(
          "dpor lets nothing commute at node "
              + node
              + ": reordering its steps leads to ever new states");
    }
    for (int node : failures.nodes()) {
      notes.add(
          "stale and dpor assume nothing of node "
              + table.nameOf(node)
              + ": its handler hung on an event that may never reach it");
    }
    if (found.isEmpty() && last.stop() != Stop.COMPLETE && last.stop() != Stop.DEPTH) {
      if (hidesDepth) {
        notes.add(
            "an unfinished search with reductions cannot say how deep it has checked; --reduction"
                + " none can");
      }
      if (plan.uses(Reduction.SYMMETRY)) {
        notes.add(
            "checking the declared symmetry runs every permutation of each step, which is slow"
                + " where a node keeps a set of many symmetric addresses");
      }
    }
    return last.with(
        List.copyOf(found.values()),
        new Coverage.Means(plan.words(), count, !hidesDepth, 0, notes));
  }
}
