package dev.testlab.services;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.system.Declarations;
import org.jspecify.annotations.Nullable;

/**
 * One process. Its calls share its objects and its statics; two apps share neither.
 *
 * @param <S> what its factory builds
 */
public final class App<S> {
  private final Declarations declared;
  private final Declarations.AppSpec spec;

  App(Declarations declared, Declarations.AppSpec spec) {
    this.declared = declared;
    this.spec = spec;
  }

  /**
   * Lets it crash so many times: between two steps, or with a request on its way. Its calls end
   * with no {@code catch} or {@code finally} taking effect, its transactions roll back, and it is
   * built anew.
   */
  public App<S> crashes(int budget) {
    declared.require(budget >= 0, "the budget of crashes cannot be negative, but is " + budget);
    spec.crashes = budget;
    return this;
  }

  /** Bounds how often each periodic task runs. The default is 2. */
  public App<S> ticks(int most) {
    declared.require(
        most >= 1, "a periodic task must be let run at least once, not " + most + " times");
    spec.ticks = most;
    return this;
  }

  /**
   * Declares one request, which runs on a thread of its own and overlaps with the others in every
   * way.
   */
  @SuppressWarnings("unchecked") // It gets what the factory of an S gave.
  public <R extends @Nullable Object> Call<R> call(String name, Work<S, R> work) {
    requireNonNull(work, "work");
    return new Call<>(declared, declared.call(name, spec, service -> work.run((S) service)));
  }

  /** Like {@link #call}, for a method that returns nothing. */
  @SuppressWarnings("unchecked") // As in call.
  public Call<@Nullable Void> run(String name, Action<S> action) {
    requireNonNull(action, "action");
    return new Call<>(
        declared,
        declared.call(
            name,
            spec,
            service -> {
              action.run((S) service);
              return null;
            }));
  }
}
