package dev.testlab.internal.symmetry;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.symmetry.Permutations.Part;
import dev.testlab.internal.table.Layout;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one representative of a state among its permutations, without trying them all.
 *
 * <p>Each symmetric node gets a colour from the roles that it has in the state's parts, refined by
 * the colours of the nodes that it shares parts with. Sorting by colour gives the permutation.
 * Nodes of one colour are mostly twins, whose swap changes nothing. If not, each is tried as the
 * first, and the smallest fingerprint wins. One thread uses an instance at a time.
 */
public final class Canonizer {
  private final Permutations permutations;
  private final Semantics semantics;
  private final Layout layout;

  // Of the state at hand.
  private int[] state = {};
  private Part[] parts = {};
  private int length;
  private int[] image = {};
  private int[] best = {};
  private long bestFingerprint;
  private int @Nullable [] bestPermutation;

  /** By node: the first node that it can be swapped with, or -1 until that is known. */
  private final int[] twins;

  public Canonizer(Permutations permutations, Semantics semantics) {
    this.permutations = permutations;
    this.semantics = semantics;
    this.layout = semantics.layout;
    this.twins = new int[layout.nodes];
  }

  /** Replaces a state by its representative, and returns the permutation that does so. */
  public int[] canonize(int[] states, int at) {
    length = states[at];
    if (state.length < length) {
      state = new int[2 * length];
      image = state.clone();
      best = state.clone();
      parts = new Part[state.length];
    }
    System.arraycopy(states, at, state, 0, length);
    for (int place = Layout.LOCALS; place < length; place = next(place)) {
      parts[place] =
          place < layout.counters
              ? permutations.localPart(state[place])
              : permutations.eventPart(state[place]);
    }
    Arrays.fill(twins, -1);
    bestPermutation = null;
    search(new long[layout.nodes]);
    System.arraycopy(best, 0, states, at, length);
    return requireNonNull(bestPermutation);
  }

  /** Steps over the fault counters, which belong to no node. */
  private int next(int place) {
    return place + 1 == layout.counters ? layout.messages : place + 1;
  }

  private void search(long[] start) {
    long[] colours = refined(start);
    int[] undecided = undecidedCell(colours);
    for (int before = -1;
        undecided != null && distinct(colours) > before;
        undecided = undecidedCell(colours)) {
      before = distinct(colours);
      colours = refined(colours);
    }
    if (undecided == null) {
      offer(sorting(colours));
      return;
    }
    BitSet tried = new BitSet();
    for (int node : undecided) {
      if (!tried.get(twins[node])) {
        tried.set(twins[node]);
        long[] singled = colours.clone();
        singled[node] = Hashes.of(singled[node], 1);
        search(singled);
      }
    }
  }

  private long[] refined(long[] colours) {
    long[] next = colours.clone();
    for (int place = Layout.LOCALS; place < length; place = next(place)) {
      Part part = parts[place];
      long[] roles = permutations.roles(part);
      long company = 0;
      for (int i = 0; i < part.nodes.length; i++) {
        company += mix(roles[i] + colours[part.nodes[i]]);
      }
      for (int i = 0; i < part.nodes.length; i++) {
        next[part.nodes[i]] += mix(roles[i] ^ company);
      }
    }
    return next;
  }

  private static long mix(long value) {
    long product = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }

  private static int distinct(long[] colours) {
    int count = 0;
    for (int i = 0; i < colours.length; i++) {
      int first = 0;
      while (colours[first] != colours[i]) {
        first++;
      }
      count += first == i ? 1 : 0;
    }
    return count;
  }

  /** Returns the first nodes of one colour that are not all twins, if there are any. */
  private int @Nullable [] undecidedCell(long[] colours) {
    for (int[] group : permutations.groups) {
      int[] order = byColour(group, colours);
      for (int from = 0, to; from < order.length; from = to) {
        boolean allTwins = true;
        for (to = from + 1; to < order.length && colours[order[to]] == colours[order[from]]; to++) {
          allTwins &= twin(order, from, from) == twin(order, from, to);
        }
        if (!allTwins) {
          return Arrays.copyOfRange(order, from, to);
        }
      }
    }
    return null;
  }

  /**
   * Finds the twin of {@code order[index]} among the nodes of its colour before it, from {@code
   * from} on.
   */
  private int twin(int[] order, int from, int index) {
    int node = order[index];
    for (int i = from; i < index && twins[node] < 0; i++) {
      if (twins[order[i]] == order[i]) {
        build(permutations.swap(order[i], node));
        twins[node] = Arrays.equals(image, 0, length, state, 0, length) ? order[i] : -1;
      }
    }
    twins[node] = twins[node] < 0 ? node : twins[node];
    return twins[node];
  }

  private static int[] byColour(int[] group, long[] colours) {
    int[] order = group.clone();
    for (int i = 1; i < order.length; i++) {
      int node = order[i];
      int place = i;
      for (; place > 0 && colours[order[place - 1]] > colours[node]; place--) {
        order[place] = order[place - 1];
      }
      order[place] = node;
    }
    return order;
  }

  private int[] sorting(long[] colours) {
    int[] permutation = permutations.identity();
    for (int[] group : permutations.groups) {
      int[] order = byColour(group, colours);
      for (int i = 0; i < group.length; i++) {
        permutation[order[i]] = group[i];
      }
    }
    return permutation;
  }

  private void offer(int[] permutation) {
    build(permutation);
    long fingerprint = semantics.fingerprint(image, 0);
    if (bestPermutation == null || fingerprint < bestFingerprint) {
      System.arraycopy(image, 0, best, 0, length);
      bestFingerprint = fingerprint;
      bestPermutation = permutation;
    }
  }

  private void build(int[] permutation) {
    System.arraycopy(state, 0, image, 0, layout.messages);
    for (int place = Layout.LOCALS; place < length; place = next(place)) {
      int target =
          place < layout.counters ? Layout.LOCALS + permutation[place - Layout.LOCALS] : place;
      image[target] = permutations.apply(parts[place], permutation).id();
    }
    semantics.arrangeMessages(image, layout.messages, length);
  }
}
