package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.liveness.Cycles;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.Semantics;
import java.util.EnumSet;
import java.util.Set;

/**
 * The exhaustive search with reductions. Its counterexamples are runs of the unreduced system, with
 * no step to spare.
 */
public final class ReducedSearch implements Strategy {

  private final Set<Reduction> wanted;
  private final boolean isAuto;
  private final Tuning tuning;

  private ReducedSearch(Set<Reduction> wanted, boolean isAuto, Tuning tuning) {
    this.wanted = wanted;
    this.isAuto = isAuto;
    this.tuning = tuning;
  }

  /** Takes every reduction that is sound for the model and can pay. */
  public static Strategy auto() {
    return auto(Tuning.DEFAULT);
  }

  public static Strategy auto(Tuning tuning) {
    return new ReducedSearch(EnumSet.allOf(Reduction.class), true, tuning);
  }

  /** Takes those of {@code wanted} that are sound for the model. */
  public static Strategy of(Set<Reduction> wanted, Tuning tuning) {
    return new ReducedSearch(Set.copyOf(wanted), false, tuning);
  }

  /** Returns the graph of a round that another process saved. */
  public static Graph graphOf(
      PartReader saved, Semantics semantics, Settings settings, Control control, Cycles cycles) {
    return requireNonNull(
        new Rounds(
                semantics,
                settings,
                control,
                new Plan(Set.of(), false, semantics, settings, Tuning.DEFAULT),
                false,
                cycles)
            .restore(saved));
  }

  @Override
  public Search begin(Semantics semantics, Settings settings, Control control) {
    return new Rounds(
        semantics,
        settings,
        control,
        new Plan(wanted, isAuto, semantics, settings, tuning),
        isAuto,
        new Cycles(semantics, settings, control));
  }
}
