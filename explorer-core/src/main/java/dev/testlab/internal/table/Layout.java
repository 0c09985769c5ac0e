package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.World;
import java.util.Arrays;
import java.util.List;

/**
 * Where things are in a state. A state is a run of ints inside some array: its own length, the id
 * of each node's local, a counter for each fault whose budget is shared, a flag for each liveness
 * property, then the ids of the messages in flight.
 */
public final class Layout {
  /** The place of the first node's local. */
  public static final int LOCALS = 1;

  /**
   * How often a run has had one fault. {@code tag} is hashed into fingerprints, and {@code name} is
   * for people.
   */
  public record Counter(String name, String tag, int budget) {}

  public final int nodes;

  /** The place of the first fault counter. */
  public final int counters;

  /** The place of the first flag. A flag is 1 while the run owes its property a response. */
  public final int obligations;

  /** Whether some property {@linkplain PropertySpec.Kind#followsRuns follows runs}. */
  public final boolean followsRuns;

  /** The place of the first message. */
  public final int messages;

  /** Whether a step depends on and changes no node but its own. */
  final boolean nodesAreApart;

  final Definition definition;

  // By place.
  private final int[] budgets;
  private final long[] counterHashes;

  public Layout(Definition definition, List<Counter> declared) {
    this.definition = definition;
    nodes = definition.nodes().size();
    counters = LOCALS + nodes;
    obligations = counters + declared.size();
    messages = obligations + definition.propertiesOf(PropertySpec.Kind::isLiveness).length;
    followsRuns = definition.hasLiveness() || definition.hasAssumptions();

    budgets = new int[messages];
    counterHashes = new long[messages];
    for (int place = obligations; place < messages; place++) {
      counterHashes[place] = Hashes.of("obligation " + (place - obligations)) | 1;
    }
    for (int place = counters; place < obligations; place++) {
      budgets[place] = declared.get(place - counters).budget();
      // A counter adds its hash once per unit. An odd hash gives every count another sum.
      counterHashes[place] = Hashes.of(declared.get(place - counters).tag()) | 1;
    }
    // A send and a delivery of one message decide by their order whether it is owed.
    nodesAreApart =
        definition.world().networkNode == World.ABSENT
            && definition.world().historyNode == World.ABSENT
            && !definition.tracksOwedMessages();
  }

  public int budget(int counter) {
    return budgets[counter];
  }

  public long counterHash(int counter) {
    return counterHashes[counter];
  }

  /** Returns 1 if a state has some of a counter's budget left, or else 0. */
  public int budgetLeftBit(int[] states, int at, int counter) {
    return (states[at + counter] - budgets[counter]) >>> 31;
  }

  public int faultsUsed(int[] states, int at) {
    return Arrays.stream(states, at + counters, at + obligations).sum();
  }

  /** Tells whether a state has a unit left for each of {@link Move#spends}. */
  public boolean canSpend(int[] states, int at, int[] spends) {
    for (int i = 0, taken = 0; i < spends.length; i++) {
      taken = i > 0 && spends[i] == spends[i - 1] ? taken + 1 : 0;
      if (states[at + spends[i]] + taken >= budgets[spends[i]]) {
        return false;
      }
    }
    return true;
  }
}
