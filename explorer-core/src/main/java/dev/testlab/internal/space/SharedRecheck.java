package dev.testlab.internal.space;

import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.jvm.SharedState;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.node.ConstantChanges;
import dev.testlab.internal.node.Handlers;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Shows that no outcome depends on shared state or constants that steps change. The search ran
 * every step on that state as it was at the start; here each runs again on the changed states that
 * the search met.
 */
public final class SharedRecheck {
  /** For the later changes of what has been tried changed already, such as a counter's. */
  private static final int MAX_FURTHER_RUNS = 50_000;

  private static final String WAY_OUT =
      ", which a step changes. A search follows only the state of nodes: keep it in a node's"
          + " field, @Durable if it must outlive a restart, and send that node messages";

  private final Semantics semantics;
  private final List<Move> steps = new ArrayList<>();
  private final int locals;
  private final Set<Set<String>> tried = new HashSet<>();
  private long furtherRuns;

  private SharedRecheck(Semantics semantics) {
    this.semantics = semantics;
    this.locals = semantics.table.localCount();
    for (int id = 0; id < locals; id++) {
      steps.addAll(semantics.table.local(id).knownSteps());
    }
  }

  public static void run(Semantics semantics) {
    SharedState shared = semantics.definition.jvm().shared;
    if (shared.sample(0) == null
        && Stream.of(semantics.nodes.classes).allMatch(node -> node.changes.samples().isEmpty())) {
      return;
    }
    semantics.definition.jvm().note(Sampled.SHARED_STATE);
    SharedRecheck recheck = new SharedRecheck(semantics);
    SharedState.Sample sample;
    for (int number = 0; (sample = shared.sample(number)) != null; number++) {
      Set<String> names = sample.names();
      if (recheck.isWorthTrying(names)) {
        shared.assume(sample, () -> recheck.recheck(first -> true, names));
      }
    }
    for (int index = 0; index < semantics.layout.nodes; index++) {
      int node = index;
      ConstantChanges changes = semantics.nodes.classes[node].changes;
      for (int number = 0; number < changes.samples().size(); number++) {
        ConstantChanges.Sample changed = changes.samples().get(number);
        if (number == 0 || recheck.isWorthTrying(changed.names())) {
          changes.assume(
              changed, () -> recheck.recheck(first -> first.from.node == node, changed.names()));
        }
      }
    }
  }

  private boolean isWorthTrying(Set<String> names) {
    boolean isFirst = tried.add(names);
    furtherRuns += isFirst ? 0 : steps.size();
    return isFirst || furtherRuns <= MAX_FURTHER_RUNS;
  }

  private void recheck(Predicate<Move> wanted, Set<String> names) {
    String cause = "it depends on " + String.join(" or ", names) + WAY_OUT;
    for (Move first : steps.stream().filter(wanted).toList()) {
      List<Outcome> expected = semantics.steps.outcomes(first);
      List<Outcome> again = semantics.handlers.paths(first.from, first.event).outcomes();
      if (!Handlers.areAlike(expected, again)) {
        StepDescriber describer = semantics.describer();
        throw ModelError.nondeterminism(
            describer.step(first.event)
                + ": "
                + cause
                + ". Once that had changed, "
                + describer.difference(expected, again));
      }
    }
    PropertySpec property = semantics.properties.findChanged(locals);
    if (property != null) {
      throw ModelError.nondeterminism(
          "property " + property.name() + " is not deterministic: " + cause);
    }
  }
}
