package dev.testlab.internal.reports;

import dev.testlab.internal.trace.Trace;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What the pipeline has established of one failure.
 *
 * @param key the signature, or for a failure that has none a name of the same form
 * @param category by the rules alone; the list of known failures has not been asked
 * @param invariant null for a failure that is of no one property
 * @param stages those that it went through
 * @param rerun a command that needs no artifact
 */
public record Diagnosis(
    String key,
    boolean hasSignature,
    Category category,
    Scenario scenario,
    @Nullable String invariant,
    String message,
    OptionalLong seed,
    List<Stage> stages,
    @Nullable Trace full,
    @Nullable Trace minimal,
    Explanation explanation,
    String rerun) {
  /** Returns null if the time ran out before the trace was shrunk. */
  public @Nullable String signature() {
    return hasSignature ? key : null;
  }

  /** Returns the shortest trace that there is. */
  public @Nullable Trace trace() {
    return minimal != null ? minimal : full;
  }

  /**
   * A violation that the environment kept from being confirmed may be a product bug, so no profile
   * lets it pass.
   */
  public boolean isUnconfirmed() {
    return category == Category.ENVIRONMENT && full != null;
  }
}
