package dev.testlab.internal.jvm;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * What running a model's services has shown to matter, such as a field that calls share. A search
 * starts by assuming that nothing does, which has the fewest states, and begins again with each new
 * fact.
 */
public final class Learned {
  private final Set<String> facts = new ConcurrentSkipListSet<>();

  Learned(String known) {
    facts.addAll(known.isEmpty() ? List.of() : List.of(known.split(",", -1)));
  }

  public boolean has(String fact) {
    return facts.contains(fact);
  }

  public boolean hasAny(String prefix) {
    return facts.stream().anyMatch(fact -> fact.startsWith(prefix));
  }

  public void addAll(Learned other) {
    facts.addAll(other.facts);
  }

  /** Adds facts, and returns what to throw, since all that was worked out without them is void. */
  public Refinement add(List<String> more, String why) {
    if (!facts.addAll(more)) {
      throw new IllegalStateException("learned twice: " + more);
    }
    return new Refinement(Map.of(Variant.LEARNED, String.join(",", facts)), why);
  }
}
