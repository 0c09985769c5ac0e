package dev.testlab.internal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Something that the engine has found, as data. The module {@code reports} has the words for each
 * kind, with a gap for each fact.
 */
public record Statement(Enum<?> kind, List<Object> facts) {
  /** Returns this statement with each text in it replaced, as hiding secrets needs. */
  public Statement map(UnaryOperator<String> change) {
    List<Object> changed = new ArrayList<>(facts);
    changed.replaceAll(
        fact ->
            fact instanceof Statement inner
                ? inner.map(change)
                : fact instanceof String text ? change.apply(text) : fact);
    return new Statement(kind, changed);
  }
}
