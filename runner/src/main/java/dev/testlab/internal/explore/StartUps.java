package dev.testlab.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.jvm.Samples;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.node.NodeClass;
import dev.testlab.internal.space.Semantics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Finds the other ways in which a model can come out of {@code define} and its static initialisers,
 * when those go through a hash table or draw a number. Each way needs a search of its own.
 */
public final class StartUps {
  private static final int MAX_WAYS = 1_024;

  private final Semantics semantics;
  private final Set<String> lines = new TreeSet<>();
  private final Set<String> classes = new LinkedHashSet<>();
  private final SortedMap<String, Jvm.StartUpChoice> choices = new TreeMap<>();

  /** {@code used} has each JVM in which the model has run. */
  StartUps(Semantics semantics, List<Jvm> used) {
    this.semantics = semantics;
    for (Jvm jvm : used) {
      choices.putAll(jvm.startUpChoices());
      if (jvm.variant.startUp().containsKey(Jvm.MIRROR)) {
        choices.put(Jvm.MIRROR, new Jvm.StartUpChoice(2, ""));
      }
      classes.addAll(requireNonNull(jvm.loader()).initialised());
    }
  }

  /**
   * Returns each way that gives a model unlike those before it, after the one that was searched.
   */
  List<Refinement> later() {
    if (choices.isEmpty()) {
      return List.of();
    }
    List<SortedMap<String, Integer>> ways = ways();
    int searched = ways.indexOf(semantics.definition.jvm().variant.startUp());
    if (searched < 0) {
      throw new InputException(
          Variant.START_UP + " names no way in which this model starts; leave it out");
    }
    return distinct(ways).stream()
        .filter(way -> ways.indexOf(way) > searched)
        .map(way -> Refinement.startUp(way, lines))
        .toList();
  }

  /** Returns {@code parameters} for each distinct way but the one that {@code semantics} took. */
  public static List<Map<String, String>> others(
      Semantics semantics, Map<String, String> parameters) {
    Jvm jvm = semantics.definition.jvm();
    StartUps startUps = new StartUps(semantics, List.of(jvm));
    if (startUps.choices.isEmpty()) {
      return List.of();
    }
    List<Map<String, String>> others = new ArrayList<>();
    for (SortedMap<String, Integer> way : startUps.distinct(startUps.ways())) {
      if (!way.equals(jvm.variant.startUp())) {
        Map<String, String> other = new LinkedHashMap<>(parameters);
        other.put(
            Variant.START_UP,
            Variant.PLAIN.withStartUp(way).parameters().getOrDefault(Variant.START_UP, ""));
        others.add(other);
      }
    }
    return others;
  }

  private List<SortedMap<String, Integer>> ways() {
    long first = digest(new TreeMap<>());
    List<SortedMap<String, Integer>> ways = new ArrayList<>(List.of(new TreeMap<>()));
    choices.forEach(
        (name, choice) -> {
          if (IntStream.range(1, choice.count())
              .anyMatch(option -> digest(new TreeMap<>(Map.of(name, option))) != first)) {
            lines.addAll(name.equals(Jvm.MIRROR) ? List.of() : List.of(choice.line()));
            multiply(ways, name, choice, lines);
          }
        });
    return ways;
  }

  private List<SortedMap<String, Integer>> distinct(List<SortedMap<String, Integer>> ways) {
    Set<Long> digests = new HashSet<>();
    return ways.stream().filter(way -> digests.add(digest(way))).toList();
  }

  private static void multiply(
      List<SortedMap<String, Integer>> ways,
      String name,
      Jvm.StartUpChoice choice,
      Set<String> lines) {
    if ((long) ways.size() * choice.count() > MAX_WAYS) {
      throw new ModelError(
          "before its first step the model depends on hash order or random numbers (at "
              + String.join(", ", lines)
              + ") in more than "
              + MAX_WAYS
              + " ways; use lists or sorted sets there, and choose in onStart what may vary");
    }
    List<SortedMap<String, Integer>> known = List.copyOf(ways);
    for (int option = 1; option < choice.count(); option++) {
      for (SortedMap<String, Integer> way : known) {
        SortedMap<String, Integer> other = new TreeMap<>(way);
        other.put(name, option);
        ways.add(other);
      }
    }
  }

  private long digest(SortedMap<String, Integer> way) {
    Semantics other =
        semantics.anew(semantics.definition.jvm().variant.withStartUp(way), Samples.ORIGIN, false);
    for (String name : classes) {
      try {
        Class.forName(name, true, other.definition.jvm().loader());
      } catch (ClassNotFoundException | LinkageError ofWhatASearchWillReport) {
        return way.hashCode();
      }
    }
    return digestOf(other) + way.getOrDefault(Jvm.MIRROR, 0);
  }

  /** Hashes all that the model has before its first step. */
  private static long digestOf(Semantics semantics) {
    Definition definition = semantics.definition;
    List<Object> parts = new ArrayList<>(Arrays.asList(definition.jvm().shared.start().values()));
    for (NodeClass node : semantics.nodes.classes) {
      parts.add(node.constants.valuesIn(node.prototype));
    }
    for (int property = 0; property < definition.properties().size(); property++) {
      parts.add(
          definition.properties().get(property).name()
              + Arrays.toString(semantics.properties.nodesReadBy(property)));
    }
    parts.add(definition.nodes().stream().map(NodeSpec::name).toList());
    parts.add(
        definition.network()
            + " "
            + definition.restarts()
            + definition.symmetric()
            + definition.world().partitioned
            + definition.world().diskFaults);
    return Digest.exact(parts, definition.jvm().variant.startUp().hashCode());
  }
}
