package dev.testlab.internal.dpor;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.Outcome;
import dev.testlab.internal.semantics.Semantics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Checks the declaration of symmetry on the handlers: permute a step, run it, compare. It covers
 * every permutation of each step that the search meets, since the search will stand in for all of
 * them. Threads share it.
 */
final class StepSymmetry {
  private final Permutations permutations;
  private final Consumer<Move> learner;
  private final Set<Move> checked = ConcurrentHashMap.newKeySet();

  /** {@code learner} is told of each permuted step that is not idle. */
  StepSymmetry(Permutations permutations, Consumer<Move> learner) {
    this.permutations = permutations;
    this.learner = learner;
  }

  void checkStarts(Semantics semantics) {
    for (int node = 0; node < semantics.table.layout.nodes; node++) {
      check(semantics.starts(node).get(0), semantics);
    }
  }

  /** Hot, for a step that has been checked. */
  void check(Move first, Semantics semantics) {
    if (!checked.contains(first)) {
      checkOrbit(first, semantics);
    }
  }

  private void checkOrbit(Move first, Semantics semantics) {
    List<Move> orbit = new ArrayList<>(List.of(first));
    Set<Move> met = new HashSet<>(orbit);
    for (int i = 0; i < orbit.size(); i++) {
      for (int[] generator : permutations.generators) {
        Move image = checkedImage(orbit.get(i), generator, semantics);
        if (met.add(image)) {
          orbit.add(image);
        }
      }
    }
    for (Move step : orbit.subList(1, orbit.size())) {
      if (!step.idle && step.event.kind != Event.Kind.START) {
        learner.accept(step);
      }
    }
    checked.addAll(orbit);
  }

  private Move checkedImage(Move step, int[] permutation, Semantics semantics) {
    Move image =
        semantics.step(
            permutations.apply(step.from, permutation),
            permutations.apply(step.event, permutation));
    List<Outcome> expected = new ArrayList<>();
    for (Outcome outcome : semantics.outcomes(step)) {
      expected.add(permutations.apply(outcome, permutation, semantics));
    }
    List<Outcome> actual = semantics.outcomes(image);
    if (actual.equals(expected) || Set.copyOf(actual).equals(Set.copyOf(expected))) {
      return image;
    }
    Narrator narrator = new Narrator(semantics.table);
    expected.removeIf(Outcome::interrupted);
    actual.removeIf(Outcome::interrupted);
    if (Set.copyOf(actual).equals(Set.copyOf(expected))) {
      throw new StepBack(
          "a restart can interrupt a broadcast ("
              + narrator.step(step.event)
              + "), and then the order of the symmetric nodes matters. If restarts between handlers"
              + " are enough, add betweenHandlersOnly()");
    }
    throw new ModelError(
        "the nodes declared symmetric are not. With "
            + permutations.show(permutation)
            + ", the step of "
            + narrator.step(step.event)
            + " should mirror that of "
            + narrator.step(image.event)
            + ". But in the mirror image and then in the real step, "
            + narrator.difference(expected, actual)
            + ". Symmetric nodes must differ in nothing but their addresses, and state must not"
            + " order those; or remove setup.symmetric(...)");
  }
}
