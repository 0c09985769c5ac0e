package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.table.Route;
import dev.testlab.internal.table.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All the paths of one step, and its outcomes. Only by comparing paths does it show whether a hash
 * order or a random value made a difference, so here those that made none lose their cost.
 */
public final class StepPaths {
  public final List<HandlerPath> all;

  /** Whether some outcome needs an open choice, and so a trace must show them. */
  final boolean openChoicesMatter;

  private final Nodes nodes;
  private final Local from;

  /** The paths whose fresh values reach their outcome. */
  private Set<HandlerPath> keepFreshValues = Set.of();

  StepPaths(Nodes nodes, Local from, List<HandlerPath> all) {
    this.nodes = nodes;
    this.from = from;
    this.all = all;
    boolean isOpen = false;
    for (int i = 0; i < all.size(); i++) {
      isOpen |= all.get(i).openings != null;
    }
    this.openChoicesMatter = isOpen && settle();
    if (!keepFreshValues.isEmpty()) {
      nodes.definition.jvm().noteKeptFreshValue();
    }
    if (openChoicesMatter || !keepFreshValues.isEmpty()) {
      nodes.hasOpenChoices = true;
    }
  }

  /** Returns them without repeats, in the order of their first paths. */
  public List<Outcome> outcomes() {
    if (all.size() == 1) {
      return List.of(all.get(0).outcome);
    }
    Set<Outcome> outcomes = new LinkedHashSet<>();
    for (HandlerPath path : all) {
      if (!path.isLeftOut) {
        outcomes.add(path.outcome);
      }
    }
    return List.copyOf(outcomes);
  }

  /** Returns the first route to each of the {@link #outcomes}. */
  public List<Route> routes() {
    if (all.size() == 1 && all.get(0).picks.length == 0) {
      return List.of(Route.ONLY);
    }
    Map<Outcome, Route> routes = new LinkedHashMap<>();
    for (HandlerPath path : all) {
      if (!path.isLeftOut) {
        routes.putIfAbsent(path.outcome, path.route());
      }
    }
    return List.copyOf(routes.values());
  }

  /** Returns the path that {@code other}, a later run of the same step, took. */
  @Nullable HandlerPath find(HandlerPath other) {
    for (HandlerPath path : all) {
      if (Arrays.equals(path.picks, other.picks)
          && Objects.equals(path.run.restart(), other.run.restart())) {
        return path;
      }
    }
    return null;
  }

  private boolean settle() {
    keepFreshValues = new HashSet<>();
    settleFreshValues(0);
    settleFreshValues(1);
    groups(
            path -> path.openings != null && path.openings.delays != null,
            path -> likeness(path, false))
        .forEach(StepPaths::keepExtremeDelays);
    groups(path -> true, path -> likeness(path, true)).forEach(this::merge);
    Set<Outcome> plain = new HashSet<>();
    for (HandlerPath path : all) {
      if (!path.isLeftOut && (path.openings == null || path.openings.tookFirstOptions)) {
        plain.add(path.outcome);
      }
    }
    return plain.size() < outcomes().size();
  }

  private Collection<List<HandlerPath>> groups(
      Predicate<HandlerPath> wanted, ToLongFunction<HandlerPath> key) {
    Map<Long, List<HandlerPath>> groups = new LinkedHashMap<>();
    for (HandlerPath path : all) {
      if (!path.isLeftOut && wanted.test(path)) {
        groups.computeIfAbsent(key.applyAsLong(path), unused -> new ArrayList<>()).add(path);
      }
    }
    return groups.values();
  }

  /**
   * If each salt gives other outcomes, the value is an id, and any one will do. If some salts
   * agree, the code has reduced it to a few cases, such as a remainder, and all are kept.
   */
  private void settleFreshValues(int kind) {
    ToLongFunction<HandlerPath> salt =
        path -> path.openings == null ? Openings.NO_SALT : path.openings.salts[kind];
    List<List<HandlerPath>> bySalt =
        List.copyOf(groups(path -> salt.applyAsLong(path) != Openings.NO_SALT, salt));
    List<Set<Long>> results = new ArrayList<>();
    for (List<HandlerPath> paths : bySalt) {
      results.add(paths.stream().map(path -> likeness(path, true)).collect(Collectors.toSet()));
    }
    int distinct = Set.copyOf(results).size();
    if (distinct > 1 && distinct < results.size()) {
      nodes.tally.noteWideDraw(requireNonNull(bySalt.get(0).get(0).openings).freshLine);
    } else if (results.size() > 1) {
      bySalt.get(0).stream()
          .filter(path -> !results.get(1).contains(likeness(path, true)))
          .forEach(keepFreshValues::add);
      bySalt
          .subList(1, bySalt.size())
          .forEach(paths -> paths.forEach(path -> path.isLeftOut = true));
    }
  }

  /**
   * Of paths that differ only in delays, keeps those in which each delay is its shortest or
   * longest.
   */
  private static void keepExtremeDelays(List<HandlerPath> alike) {
    Function<HandlerPath, List<Long>> delays =
        path -> requireNonNull(requireNonNull(path.openings).delays);
    Set<List<Long>> between = new HashSet<>();

    List<List<Long>> extremes = new ArrayList<>();
    for (int i = 0; i < delays.apply(alike.get(0)).size(); i++) {
      int place = i;
      Comparator<List<Long>> order = Comparator.comparing(list -> list.get(place));
      List<Long> least = alike.stream().map(delays).min(order).orElseThrow();
      List<Long> most = alike.stream().map(delays).max(order).orElseThrow();
      extremes.addAll(List.of(least, most));
      for (HandlerPath path : alike) {
        Long delay = delays.apply(path).get(place);
        if (!delay.equals(least.get(place)) && !delay.equals(most.get(place))) {
          between.add(delays.apply(path));
        }
      }
    }

    alike.forEach(
        path ->
            path.isLeftOut =
                between.contains(delays.apply(path)) && !extremes.contains(delays.apply(path)));
  }

  /** Gives paths with one result one outcome, which remembers the hash orders that lead to it. */
  private void merge(List<HandlerPath> alike) {
    Outcome raw = alike.get(0).run.outcome();
    Outcome outcome = raw;
    if (raw.thrown() == null) {
      Extras extras = raw.next().extras.copy();
      if (!nodes.classes[from.node].isOpaque
          && alike.stream().noneMatch(keepFreshValues::contains)) {
        extras.draws = from.extras.draws;
      }
      extras.orders = narrowed(extras.orders, alike);
      requireNoSymmetry(extras);
      Local next = raw.next();
      outcome =
          new Outcome(
              nodes.table.with(next, next.timers, extras),
              raw.sends(),
              raw.reports(),
              raw.interruptions(),
              null);
    }
    for (HandlerPath path : alike) {
      path.outcome = outcome;
    }
  }

  private static SortedMap<Long, BitSet> narrowed(
      SortedMap<Long, BitSet> known, List<HandlerPath> alike) {
    SortedMap<Long, BitSet> orders = new TreeMap<>(known);
    Openings first = alike.get(0).openings;
    for (Map.Entry<Long, Openings.Taken> entry :
        first == null ? Set.<Map.Entry<Long, Openings.Taken>>of() : first.orders.entrySet()) {
      BitSet taken = new BitSet();
      boolean isNarrowed = true;
      for (HandlerPath path : alike) {
        Openings.Taken order =
            path.openings == null ? null : path.openings.orders.get(entry.getKey());
        isNarrowed &= order != null;
        taken.set(order == null ? 0 : order.number());
      }
      if (isNarrowed && taken.cardinality() < entry.getValue().count()) {
        orders.put(entry.getKey(), taken);
      }
    }
    return orders;
  }

  private void requireNoSymmetry(Extras extras) {
    if (!nodes.definition.symmetric().isEmpty()) {
      if (extras.draws != from.extras.draws) {
        throw Refinement.dropSymmetry("each node draws ids of its own, which cannot be renamed");
      } else if (!extras.orders.isEmpty()) {
        throw Refinement.dropSymmetry(
            "a node remembers the order of a hash table, which cannot be renamed");
      }
    }
  }

  /**
   * Hashes what a path comes to, apart from the count of fresh values, and perhaps from all delays.
   */
  private long likeness(HandlerPath path, boolean withDelays) {
    Outcome outcome = path.run.outcome();
    Local next = outcome.next();
    Openings openings = path.openings;
    long hash;
    if (!nodes.classes[from.node].isOpaque || openings == null || outcome.thrown() != null) {
      hash = Hashes.of(next.fields);
    } else {
      // An opaque node's fields are its past, which has every pick in it.
      hash = withDelays ? openings.digest : openings.ownPicks;
    }
    Extras extras = next.extras.copy();
    extras.draws = 0;
    if (!withDelays) {
      extras.clock = 0;
      extras.schedule = Schedule.NONE;
      hash = Hashes.of(hash, requireNonNull(requireNonNull(openings).delays).size());
    }
    for (Event timer : next.timers) {
      hash += withDelays ? timer.hash : Hashes.of(timer.value);
    }
    return Hashes.of(
        Hashes.of(hash, extras.hash()), outcome.outputsHash(nodes.definition.network().fifo()));
  }
}
