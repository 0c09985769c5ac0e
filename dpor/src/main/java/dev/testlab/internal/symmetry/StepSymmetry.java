package dev.testlab.internal.symmetry;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.liveness.Cycles;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks the declaration of symmetry on the handlers: permute a step, run it, compare. It covers
 * every permutation of each step that the search meets, since the search will stand in for all of
 * them. Threads share it.
 */
public final class StepSymmetry {
  private final Permutations permutations;
  private final Consumer<Move> learner;
  private final Cycles cycles;
  private final Control control;
  private final Set<Move> checked = ConcurrentHashMap.newKeySet();

  private final Map<Move, Boolean> probed = new ConcurrentHashMap<>();
  private final Map<List<Local>, List<List<Local>>> orbits = new ConcurrentHashMap<>();

  /** {@code learner} is told of each permuted step that is not idle. */
  public StepSymmetry(
      Permutations permutations, Consumer<Move> learner, Cycles cycles, Control control) {
    this.cycles = cycles;
    this.control = control;
    this.permutations = permutations;
    this.learner = learner;
  }

  public void checkStarts(Semantics semantics) {
    for (int node = 0; node < semantics.layout.nodes; node++) {
      check(semantics.starts(node).get(0), semantics);
    }
  }

  /** Hot, for a step that has been checked. */
  public void check(Move first, Semantics semantics) {
    if (!checked.contains(first)) {
      checkOrbit(first, semantics);
    }
  }

  /**
   * Tells whether a step that may never occur is mirrored by all its permutations. If not, that is
   * no error.
   */
  public boolean isSymmetric(
      Move first, Semantics semantics, BiFunction<Local, Event, @Nullable Move> probe) {
    Boolean known = checked.contains(first) ? Boolean.TRUE : probed.get(first);
    if (known != null) {
      return known;
    }
    List<Move> orbit =
        orbit(
            first,
            (step, generator) -> {
              Move image =
                  probe.apply(
                      permutations.apply(step.from, generator),
                      permutations.apply(step.event, generator));
              return image != null
                      && isSame(
                          mirrored(step, generator, semantics), semantics.steps.outcomes(image))
                  ? image
                  : null;
            });
    for (Move step : orbit != null ? orbit : List.of(first)) {
      probed.put(step, orbit != null);
    }
    return orbit != null;
  }

  /** Returns every permutation of a pair of locals. */
  public List<List<Local>> orbit(List<Local> pair) {
    List<List<Local>> orbit = orbits.get(pair);
    if (orbit == null) {
      orbit =
          requireNonNull(
              orbit(
                  pair,
                  (member, generator) ->
                      List.of(
                          permutations.apply(member.get(0), generator),
                          permutations.apply(member.get(1), generator))));
      for (List<Local> member : orbit) {
        orbits.put(member, orbit);
      }
    }
    return orbit;
  }

  /**
   * Returns all that the generators lead to from {@code first}, or null as soon as {@code image}
   * does.
   */
  private <T> @Nullable List<T> orbit(T first, Image<T> image) {
    List<T> orbit = new ArrayList<>(List.of(first));
    Set<T> met = new HashSet<>(orbit);
    for (int i = 0; i < orbit.size(); i++) {
      control.learned.increment();
      control.offerTurn();
      for (int[] generator : permutations.generators) {
        T next = image.of(orbit.get(i), generator);
        if (next == null) {
          return null;
        }
        if (met.add(next)) {
          orbit.add(next);
        }
      }
    }
    return orbit;
  }

  private interface Image<T> {
    @Nullable T of(T member, int[] generator);
  }

  private List<Outcome> mirrored(Move step, int[] permutation, Semantics semantics) {
    List<Outcome> outcomes = semantics.steps.outcomes(step);
    outcomes.replaceAll(outcome -> permutations.apply(outcome, permutation, semantics));
    return outcomes;
  }

  private static boolean isSame(List<Outcome> one, List<Outcome> other) {
    return one.equals(other) || Set.copyOf(one).equals(Set.copyOf(other));
  }

  private void checkOrbit(Move first, Semantics semantics) {
    List<Move> orbit =
        requireNonNull(orbit(first, (step, generator) -> checkedImage(step, generator, semantics)));
    orbit.forEach(cycles::note);
    for (Move step : orbit.subList(1, orbit.size())) {
      if (!step.idle && step.event.kind != Event.Kind.START) {
        learner.accept(step);
      }
    }
    checked.addAll(orbit);
  }

  private Move checkedImage(Move step, int[] permutation, Semantics semantics) {
    for (Move move = step; move != null; move = move.sibling) {
      if (move.reports.stream()
          .anyMatch(report -> permutations.apply(report, permutation) != report)) {
        throw new StepBack(Note.HISTORY_IS_NOT_RENAMED.of());
      }
    }
    Move image =
        semantics.steps.expected(
            permutations.apply(step.from, permutation),
            permutations.apply(step.event, permutation));
    List<Outcome> expected = mirrored(step, permutation, semantics);
    List<Outcome> actual = semantics.steps.outcomes(image);
    if (isSame(expected, actual)) {
      return image;
    }
    semantics.steps.recheck(image);
    StepDescriber describer = semantics.describer();
    expected.removeIf(outcome -> outcome.interruptions() > 0);
    actual.removeIf(outcome -> outcome.interruptions() > 0);
    if (isSame(expected, actual)) {
      throw new StepBack(Note.INTERRUPTED_BROADCAST.of(describer.step(step.event)));
    }
    throw StepBack.orError(
        semantics.definition,
        "the nodes declared symmetric are not. Taking "
            + permutations.show(permutation)
            + ", two steps should match: (1) "
            + describer.step(step.event)
            + "; (2) "
            + describer.step(image.event)
            + ", in the state "
            + new Value.Table(
                    describer.state(image.from).entrySet().stream()
                        .map(
                            field ->
                                Map.<Value, Value>entry(
                                    new Value.Text(field.getKey()), field.getValue()))
                        .toList())
                .show()
            + ". But in (1), then in (2): "
            + describer.difference(expected, actual)
            + ". Symmetric nodes must differ in nothing but their addresses, and state must not"
            + " order those; or remove setup.symmetric(...)");
  }
}
