package dev.testlab.services;

import org.jspecify.annotations.Nullable;

/**
 * What a call does with its app. The result is copied, so it must be plain data.
 *
 * @param <S> the app
 * @param <R> the result
 */
@FunctionalInterface
public interface Work<S, R extends @Nullable Object> {
  R run(S service) throws Exception;
}
