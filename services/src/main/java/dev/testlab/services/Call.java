package dev.testlab.services;

import dev.testlab.View;
import dev.testlab.internal.system.Declarations;
import dev.testlab.internal.system.Ending;
import dev.testlab.internal.system.SystemState;
import org.jspecify.annotations.Nullable;

/**
 * One request to an app. An exception out of it is an outcome; an {@link AssertionError} is a
 * violation.
 *
 * @param <R> its result
 */
public final class Call<R extends @Nullable Object> {
  private final Declarations declared;
  private final Declarations.CallSpec spec;

  Call(Declarations declared, Declarations.CallSpec spec) {
    this.declared = declared;
    this.spec = spec;
  }

  /** Repeats an attempt that did not return from its start, up to so many in all. */
  public Call<R> attempts(int most) {
    declared.require(most >= 1, "a call needs at least one attempt, not " + most);
    spec.attempts = most;
    return this;
  }

  /** Makes it wait until the last attempt of {@code other} has ended. */
  public Call<R> after(Call<?> other) {
    declared.require(
        other.spec != spec && !other.spec.comesAfter(spec),
        spec.name
            + " cannot come after "
            + other.spec.name
            + ", which would then come after itself");
    spec.after.add(other.spec);
    return this;
  }

  /** Says that it is no mistake if this call returns in no run. */
  public Call<R> mayAlwaysFail() {
    declared.requireOpen();
    spec.mayAlwaysFail = true;
    return this;
  }

  /** Returns the view of how its last attempt has ended. */
  public View<Outcome<R>> outcome() {
    return declared.view(this::outcomeIn);
  }

  @SuppressWarnings("unchecked") // It is a copy of what the work for an R gave.
  private Outcome<R> outcomeIn(SystemState state) {
    Ending ending = state.endingOf(spec);
    if (ending == null || ending.end() == null) {
      return new Outcome<>(
          ending == null ? Outcome.Status.PENDING : Outcome.Status.CRASHED, null, null);
    }
    return ending.hasReturned()
        ? new Outcome<>(Outcome.Status.RETURNED, (R) state.valueOf(ending), null)
        : new Outcome<>(Outcome.Status.THREW, null, ending.thrown());
  }
}
