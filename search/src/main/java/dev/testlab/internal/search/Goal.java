package dev.testlab.internal.search;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import org.jspecify.annotations.Nullable;

/** One invariant, whose violation a search of runs is after. */
public final class Goal {
  private final Semantics semantics;

  /** The index of the property, or -1 for a handler that throws. */
  public final int property;

  /**
   * For a handler that throws: where it must, so that one exception never stands in for another.
   */
  public final @Nullable String throwSite;

  public Goal(Semantics semantics, String invariant) {
    this(semantics, invariant, null);
  }

  /** Returns the goal of failing as {@code run} does. */
  public static Goal of(Semantics semantics, Counterexample run) {
    String site = run.throwSite();
    if (site == null && run.last().thrown != null) {
      site = semantics.steps.throwSites(run.last()).keySet().stream().findFirst().orElse(null);
    }
    return new Goal(semantics, run.invariant(), site);
  }

  private Goal(Semantics semantics, String invariant, @Nullable String throwSite) {
    this.throwSite = throwSite;
    this.semantics = semantics;
    this.property = semantics.definition.indexOfProperty(invariant);
  }

  public boolean isMet(Run<Move> run) {
    if (property < 0) {
      return run.last != null && run.last.thrown != null && allows(run.last);
    }
    return semantics.violates(property, run.state)
        || (isLiveness() && Lasso.find(semantics, property, run) != Lasso.NONE);
  }

  /** Then a violation is a matter of the whole run, and not of its last state. */
  public boolean isLiveness() {
    return property >= 0 && semantics.definition.kindOf(property).isLiveness();
  }

  /** A step that throws is another failure, and no way to a violated property. */
  public boolean allows(Move move) {
    return !semantics.avoids(move)
        && (move.thrown == null
            || (property < 0
                && (throwSite == null || semantics.steps.throwSites(move).containsKey(throwSite))));
  }

  public boolean needsAnEnd() {
    return property >= 0 && semantics.definition.kindOf(property) == PropertySpec.Kind.AT_END;
  }
}
