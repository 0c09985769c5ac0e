package dev.testlab.internal.table;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The steps in which handlers first met each class. Bytes name a class by a hash alone, so another
 * process can decode them once it has run these steps, in order; and it never builds a class
 * because a file or a message names it.
 */
public final class FirstUses {
  public record Step(Local from, Event event) {}

  private final Set<Step> steps = new LinkedHashSet<>();

  public synchronized void add(Local from, Event event) {
    steps.add(new Step(from, event));
  }

  public synchronized List<Step> steps() {
    return List.copyOf(steps);
  }
}
