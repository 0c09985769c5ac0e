package dev.testlab.internal.symmetry;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.VectorMap;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.PropertyValues;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the declaration of symmetry on the properties: each must say the same of a state and of
 * all its permutations. Threads share it.
 *
 * <p>States that no property can tell apart are checked once. That is right only if what the
 * properties see of a permuted local follows from what they see of the local, which is checked too.
 * Where it fails, the round starts again, and compares whole locals.
 */
public final class PropertySymmetry {
  private static final Local[] NO_STAND_INS = {};
  private static final int PAUSE_EVERY = 64;

  private final Permutations permutations;
  private final boolean comparesWholeLocals;
  private final Control control;
  private final Layout layout;

  /** The nodes that some property reads, and those symmetric to them. */
  private final int[] nodes;

  /** The groups among those. */
  private final int[][] groups;

  /** For each local that has been checked, its {@linkplain #standIns stand-ins}. */
  private final Map<Local, Local[]> checkedLocals = new ConcurrentHashMap<>();

  /** So that locals which look alike share them: by the values of the first. */
  private final Map<PropertyValuesAt, Local[]> knownStandIns = new HashMap<>();

  private record PropertyValuesAt(int node, PropertyValues values) {}

  /** The states whose {@link Arrangements} have been checked, each by the stand-ins that it has. */
  private final Set<List<Object>> checkedArrangements = ConcurrentHashMap.newKeySet();

  private final Map<List<Object>, PropertyValues> permutedPropertyValuesByNode = new HashMap<>();
  // Guarded by checkedArrangements.
  private VectorMap checkedOutlooks = new VectorMap();

  private @Nullable Statistics logged;

  public PropertySymmetry(Permutations permutations, boolean comparesWholeLocals, Control control) {
    this.permutations = permutations;
    this.comparesWholeLocals = comparesWholeLocals;
    this.control = control;
    this.layout = permutations.semantics.layout;
    BitSet read = permutations.semantics.properties.watchedNodes();
    for (int[] group : permutations.groups) {
      if (IntStream.of(group).anyMatch(read::get)) {
        IntStream.of(group).forEach(read::set);
      }
    }
    this.nodes = read.stream().toArray();
    this.groups =
        Stream.of(permutations.groups).filter(group -> read.get(group[0])).toArray(int[][]::new);
  }

  /** Checks the {@code atEnd} properties on an end, or the others on any state. */
  public void check(int[] states, int at, boolean isEnd, Semantics semantics) {
    int[] state = Arrays.copyOfRange(states, at, at + layout.counters);
    Local[][] standIns = new Local[layout.nodes][];
    boolean namesNobody = !comparesWholeLocals;
    for (int i = 0; i < nodes.length && !comparesWholeLocals; i++) {
      Local local = semantics.parts.local(state[Layout.LOCALS + nodes[i]]);
      Local[] known = checkedLocals.get(local);
      standIns[nodes[i]] = known != null ? known : checkPropertyValuesByNode(local, semantics);
      namesNobody &= standIns[nodes[i]] != NO_STAND_INS;
    }
    if (!isNew(state, isEnd, semantics)) {
      return;
    } else if (namesNobody) {
      checkArrangements(state, standIns, isEnd, semantics);
    } else {
      checkOrbit(state, isEnd, semantics);
    }
  }

  private void checkArrangements(
      int[] state, Local[][] standIns, boolean isEnd, Semantics semantics) {
    // Arrays are equal only to themselves, and each stands for one look at one group or node.
    Map<Local[], Long> looks =
        IntStream.of(nodes)
            .mapToObj(node -> standIns[node])
            .collect(groupingBy(look -> look, counting()));
    if (!checkedArrangements.add(List.of(isEnd, looks))) {
      return;
    }
    int[] properties =
        semantics.definition.propertiesOf(kind -> (kind == PropertySpec.Kind.AT_END) == isEnd);
    Truth[] truths =
        IntStream.of(properties)
            .mapToObj(property -> semantics.properties.truth(property, state, 0))
            .toArray(Truth[]::new);
    Arrangements arrangements = new Arrangements(groups, standIns);
    int[] image = state.clone();
    int count = 0;
    do {
      if (count++ % PAUSE_EVERY == 0) {
        pause();
      }
      arrangements.write(image);
      for (int i = 0; i < properties.length; i++) {
        control.statistics().recordView(semantics, properties[i], image, 0);
        if (semantics.properties.truthOnce(properties[i], image) != truths[i]) {
          throw tellsApart(
              properties[i], arrangements.permutation(permutations.identity()), semantics);
        }
      }
    } while (arrangements.advance());
  }

  private void pause() {
    if (control.isStopped()) {
      throw new Cancelled();
    }
    control.learned.increment();
    control.offerTurn();
  }

  private void checkOrbit(int[] state, boolean isEnd, Semantics semantics) {
    Deque<int[]> orbit = new ArrayDeque<>(List.of(state));
    for (int[] member; (member = orbit.poll()) != null; ) {
      pause();
      for (int[] generator : permutations.generators) {
        int[] image = member.clone();
        for (int node : nodes) {
          image[Layout.LOCALS + generator[node]] =
              permutations
                  .apply(semantics.parts.local(member[Layout.LOCALS + node]), generator)
                  .id();
        }
        compare(member, image, generator, isEnd, semantics);
        if (isNew(image, isEnd, semantics)) {
          orbit.add(image);
        }
      }
    }
  }

  private void compare(
      int[] state, int[] image, int[] permutation, boolean isEnd, Semantics semantics) {
    List<PropertySpec> properties = semantics.definition.properties();
    for (int property = 0; property < properties.size(); property++) {
      if ((properties.get(property).kind() == PropertySpec.Kind.AT_END) != isEnd) {
        continue;
      }
      control.statistics().recordView(semantics, property, image, 0);
      if (semantics.properties.truth(property, state, 0)
          != semantics.properties.truth(property, image, 0)) {
        throw tellsApart(property, permutation, semantics);
      }
    }
  }

  private RuntimeException tellsApart(int property, int[] permutation, Semantics semantics) {
    return StepBack.orError(
        semantics.definition,
        "property "
            + semantics.definition.properties().get(property).name()
            + " tells the nodes declared symmetric apart: in a reachable state it changes its"
            + " answer with "
            + permutations.show(permutation)
            + ". State it over all of them alike, as with View.all; or remove"
            + " setup.symmetric(...)");
  }

  private boolean isNew(int[] state, boolean isEnd, Semantics semantics) {
    int[] outlook = new int[nodes.length + 1];
    outlook[nodes.length] = isEnd ? 1 : 0;
    long hash = outlook[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      int local = state[Layout.LOCALS + nodes[i]];
      outlook[i] =
          comparesWholeLocals
              ? local
              : semantics.properties.propertyValues(semantics.parts.local(local)).id();
      hash = Hashes.of(hash, outlook[i]);
    }
    synchronized (checkedArrangements) {
      // An audit compares the views of the last walk, so each walk must log them all.
      if (control.logsViews && logged != control.statistics()) {
        logged = control.statistics();
        checkedOutlooks = new VectorMap();
        checkedArrangements.clear();
      }
      boolean isNew = checkedOutlooks.get(hash, outlook, outlook.length) == VectorMap.ABSENT;
      if (isNew) {
        checkedOutlooks.put(hash, outlook, outlook.length, 0);
      }
      return isNew;
    }
  }

  /** Returns the stand-ins of {@code first}. */
  private synchronized Local[] checkPropertyValuesByNode(Local first, Semantics semantics) {
    List<Local> orbit = new ArrayList<>(List.of(first));
    Set<Local> met = new HashSet<>(orbit);
    for (int i = 0; i < orbit.size(); i++) {
      pause();
      for (int[] generator : permutations.generators) {
        Local image = permutations.apply(orbit.get(i), generator);
        PropertyValues propertyValues = semantics.properties.propertyValues(image);
        if (permutedPropertyValuesByNode.computeIfAbsent(
                List.of(generator, semantics.properties.propertyValues(orbit.get(i))),
                unused -> propertyValues)
            != propertyValues) {
          throw new StepBack(null);
        }
        if (met.add(image)) {
          orbit.add(image);
        }
      }
    }
    Local[] standIns = standIns(orbit, semantics);
    orbit.forEach(local -> checkedLocals.put(local, standIns));
    return standIns;
  }

  /**
   * Returns, by node, one local of an orbit, if the properties cannot tell it from the orbit's
   * others at that node. Otherwise they see an address, and there are {@link #NO_STAND_INS}.
   */
  private Local[] standIns(List<Local> orbit, Semantics semantics) {
    Local[] byNode = new Local[layout.nodes];
    int first = layout.nodes;
    for (Local local : orbit) {
      Local known = byNode[local.node];
      if (known != null
          && semantics.properties.propertyValues(known)
              != semantics.properties.propertyValues(local)) {
        return NO_STAND_INS;
      }
      byNode[local.node] = local;
      first = Math.min(first, local.node);
    }
    return knownStandIns.computeIfAbsent(
        new PropertyValuesAt(first, semantics.properties.propertyValues(byNode[first])),
        unused -> byNode);
  }
}
