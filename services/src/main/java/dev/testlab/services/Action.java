package dev.testlab.services;

/**
 * What a call without a result does with its app.
 *
 * @param <S> the app
 */
@FunctionalInterface
public interface Action<S> {
  void run(S service) throws Exception;
}
