package dev.testlab.services;

import static java.util.Objects.requireNonNull;

import dev.testlab.View;
import dev.testlab.internal.system.Declarations;
import java.util.function.Supplier;

/**
 * Something outside that apps call through a {@linkplain Resources#port port}. Arguments and
 * results are copied, and what the fake throws reaches the caller.
 *
 * @param <D> the class of its fake
 */
public final class Dependency<D> {
  final Declarations.DependencySpec spec;
  private final Declarations declared;

  Dependency(Declarations declared, Declarations.DependencySpec spec) {
    this.declared = declared;
    this.spec = spec;
  }

  /**
   * Lets so many calls throw {@code thrown}. The request was then lost, or was carried out, or is
   * carried out at any later moment.
   */
  public Dependency<D> timeouts(int budget, Supplier<? extends Exception> thrown) {
    declared.require(budget >= 0, "the budget of timeouts cannot be negative, but is " + budget);
    spec.timeouts = budget;
    spec.timeout = requireNonNull(thrown, "thrown");
    return this;
  }

  /**
   * Keeps arguments out of traces and reports: all of a method as {@code "charge"}, or its second
   * as {@code "charge.2"}.
   */
  public Dependency<D> redact(String... arguments) {
    for (String argument : arguments) {
      declared.require(
          argument.strip().matches("[^.\\s]+(\\.[1-9]\\d?)?"),
          "an argument to redact is named as method, or as method.2 for its second; not '"
              + argument
              + "'");
      spec.redacted.add(argument.strip());
    }
    return this;
  }

  /** Returns the view of the fake. */
  @SuppressWarnings("unchecked") // It is a copy of what the supplier of a D gave.
  public View<D> state() {
    return declared.view(state -> (D) state.stateOf(spec));
  }
}
