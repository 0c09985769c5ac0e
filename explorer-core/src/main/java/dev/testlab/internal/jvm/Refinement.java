package dev.testlab.internal.jvm;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Tells that the model needs a closer {@link Variant}. Whoever began the search begins it again.
 */
public final class Refinement extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, String> parameters;

  /** {@code note} is for the result. */
  public Refinement(Map<String, String> parameters, String note) {
    super(note, null, false, false);
    this.parameters = new TreeMap<>(parameters);
  }

  static Refinement keepLayout(String line) {
    return new Refinement(
        Map.of(Variant.LAYOUT, "true"),
        "an outcome may depend on the order of a hash table at "
            + line
            + ", so each table's capacity and the order within its buckets are state");
  }

  static Refinement keepIdentity(String line) {
    return new Refinement(
        Map.of(Variant.IDENTITY, "true"),
        "an outcome may depend on the == at "
            + line
            + ", so it is state which equal values are one object");
  }

  /** {@code lines} are those whose choices make a difference. */
  public static Refinement startUp(SortedMap<String, Integer> picks, Set<String> lines) {
    return new Refinement(
        Variant.PLAIN.withStartUp(picks).parameters(),
        picks.containsKey(Jvm.MIRROR)
            ? "the model keeps random ids, so a second search has them in the opposite order; the"
                + " counts are of the last"
            : "before its first step the model depends on a hash order or a random number (at "
                + String.join(", ", lines)
                + "), so each way has a search of its own; the counts are of the last");
  }

  public static Refinement dropSymmetry(String why) {
    return new Refinement(Map.of(Variant.SYMMETRY, "false"), "symmetry left out: " + why);
  }

  public static Refinement keepWholeHistory() {
    return new Refinement(
        Map.of(Variant.HISTORY_BY_KEY, "false"),
        "the checkpoint has each history as a whole, so this search does not check it by key");
  }

  /** Returns {@code given} with what the closer variant needs. */
  public Map<String, String> applyTo(Map<String, String> given) {
    Map<String, String> refined = new LinkedHashMap<>(given);
    refined.putAll(parameters);
    if (refined.equals(given)) {
      throw new IllegalStateException("the search was refined twice alike: " + getMessage());
    }
    return refined;
  }
}
