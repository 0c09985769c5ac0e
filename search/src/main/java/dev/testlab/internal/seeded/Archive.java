package dev.testlab.internal.seeded;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.PropertyValues;
import dev.testlab.internal.table.Run;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The places from which guided runs go on. It has one for each thing that some run has met: each
 * combination of what the properties see, each kind of step, and each two kinds in a row at one
 * node. The fewer runs have met a thing or started from it, the likelier it is to be picked.
 *
 * <p>Whole states would be of no use here, since in a large model nearly all of them are new.
 */
final class Archive {
  /** A pick is the rarest of this many. */
  private static final int CANDIDATES = 12;

  /** With what the properties' caches keep of it. */
  private static final int BYTES_PER_ENTRY = 400;

  private static final int BYTES_PER_STEP = 48;

  private static final class Entry {
    Place place;
    int runs;
    long lastRun = -1;

    Entry(Place place) {
      this.place = place;
    }
  }

  /**
   * The things of one sort. The list is in the order of meeting, which unlike ids the seed decides.
   */
  private static final class Things {
    final Map<Object, Entry> byThing = new HashMap<>();
    final List<Entry> entries = new ArrayList<>();
  }

  private final Semantics semantics;
  private final SeededRandom random;
  private final StepDescriber describer;
  private final int[] watchedNodes;
  private final Things views = new Things();
  private final Things kinds = new Things();
  private final Things pairs = new Things();
  private final Map<Event, Long> sorts = new HashMap<>();
  private long runs;

  // Two bounds on the bytes of the states that it keeps alive: each run once, or each place by
  // itself.
  private long bytesByRun;
  private long bytesByPlace;
  private long lastKeptRun;

  Archive(Semantics semantics, SeededRandom random) {
    this.semantics = semantics;
    this.random = random;
    this.describer = semantics.describer();
    this.watchedNodes = semantics.properties.watchedNodes().stream().toArray();
  }

  /** Notes the steps of a run after the first {@code inherited}. */
  void add(Place end, int inherited) {
    runs++;
    Deque<Run<Move>> way = new ArrayDeque<>();
    for (Run<Move> at = end.run(); at.length > inherited; at = requireNonNull(at.before)) {
      way.push(at);
    }
    long[] lastKinds = new long[semantics.layout.nodes];
    for (Run<Move> at : way) {
      Move move = requireNonNull(at.last);
      if (move.next != move.from || move.sends.length > 0) {
        Place place = new Place(end.starts(), at);
        if (move.visible) {
          meet(views, viewOf(at.state), place, end);
        }
        long kind = kindOf(move);
        meet(kinds, kind, place, end);
        meet(pairs, Hashes.of(lastKinds[move.from.node], kind), place, end);
        lastKinds[move.from.node] = kind;
      }
    }
  }

  private List<PropertyValues> viewOf(int[] state) {
    List<PropertyValues> view = new ArrayList<>(watchedNodes.length);
    for (int node : watchedNodes) {
      view.add(
          semantics.properties.propertyValues(semantics.parts.local(state[Layout.LOCALS + node])));
    }
    return view;
  }

  /**
   * Stands for the branch that a handler took: its node, the sorts of what it got and sent, whether
   * the node grew or shrank, and whether a property saw that.
   */
  private long kindOf(Move move) {
    long sorted = Hashes.of(move.from.node, sortOf(move.event));
    for (int sent : move.sends) {
      sorted += sortOf(semantics.parts.event(sent));
    }
    int growth = Integer.signum(move.next.fields.length - move.from.fields.length);
    return Hashes.of(sorted, 2 * growth + (move.visible ? 1 : 0));
  }

  private long sortOf(Event event) {
    return sorts.computeIfAbsent(event, unused -> Hashes.of(event.kind + describer.labelOf(event)));
  }

  private void meet(Things things, Object thing, Place place, Place end) {
    Entry entry = things.byThing.get(thing);
    if (entry == null) {
      entry = new Entry(place);
      things.byThing.put(thing, entry);
      things.entries.add(entry);
      bytesByPlace += bytesOf(place);
    }
    // So that each way to a thing has its turn.
    if (entry.lastRun != runs && random.below(++entry.runs) == 0) {
      bytesByPlace += bytesOf(place) - bytesOf(entry.place);
      bytesByRun += lastKeptRun == runs ? 0 : bytesOf(end);
      lastKeptRun = runs;
      entry.place = place;
    }
    entry.lastRun = runs;
  }

  private static long bytesOf(Place place) {
    return (long) place.run().length * (BYTES_PER_STEP + Integer.BYTES * place.run().state.length);
  }

  /** Estimates the memory that it holds. */
  long bytes() {
    long entries = views.entries.size() + kinds.entries.size() + (long) pairs.entries.size();
    return BYTES_PER_ENTRY * entries + Math.min(bytesByRun, bytesByPlace);
  }

  /** Returns null if it has nothing of the sort that it drew. */
  @Nullable Place pick() {
    List<Entry> entries = random.pick(List.of(views, kinds, pairs)).entries;
    if (entries.isEmpty()) {
      return null;
    }
    Entry rarest = random.pick(entries);
    for (int i = 1; i < CANDIDATES; i++) {
      Entry other = random.pick(entries);
      rarest = other.runs < rarest.runs ? other : rarest;
    }
    rarest.runs++;
    return rarest.place;
  }
}
