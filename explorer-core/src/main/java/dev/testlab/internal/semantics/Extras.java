package dev.testlab.internal.semantics;

import dev.testlab.internal.hashing.Hashes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of a local that is neither fields nor timers. A model that has no use for it shares
 * {@link #NONE}. A handler changes a copy; one that is in a local is never changed.
 */
final class Extras {
  static final Extras NONE = new Extras();

  /**
   * What the disk holds under one name.
   *
   * @param synced null if there is nothing, or if it is damaged
   */
  record Block(@Nullable Event synced, boolean isDamaged, List<Event> unsynced) {}

  boolean isDown;

  /** In milliseconds. For the hidden node of time, the true time. */
  long clock;

  // On virtual time: how this clock stands to the true one.
  long skew;
  double drift;

  // Faults used.
  int pauses;
  int tears;
  int corruptions;

  /** In the order of {@link Event#BY_CONTENT}. */
  final List<Event> effects = new ArrayList<>();

  final SortedMap<String, Integer> firings = new TreeMap<>();
  final SortedMap<String, Block> disk = new TreeMap<>();

  Schedule schedule = Schedule.NONE;

  /** How many fresh random values have reached the node's state or messages. */
  long draws;

  /** See {@link OrderMemory}. Never changed, only replaced. */
  SortedMap<Long, BitSet> orders = Collections.emptySortedMap();

  boolean hasOpenChoices() {
    return draws != 0 || !orders.isEmpty();
  }

  Extras copy() {
    Extras copy = withValues(UnaryOperator.identity());
    copy.schedule = schedule;
    return copy;
  }

  /** Returns a copy in which {@code rename} has replaced each stored value. */
  Extras renamed(UnaryOperator<Event> rename) {
    Extras copy = withValues(rename);
    copy.schedule = schedule.isEmpty() ? schedule : schedule.renamed(rename);
    return copy;
  }

  private Extras withValues(UnaryOperator<Event> rename) {
    Extras copy = new Extras();
    copy.draws = draws;
    copy.orders = orders;
    copy.isDown = isDown;
    copy.clock = clock;
    copy.skew = skew;
    copy.drift = drift;
    copy.pauses = pauses;
    copy.tears = tears;
    copy.corruptions = corruptions;
    effects.forEach(effect -> copy.effects.add(rename.apply(effect)));
    copy.effects.sort(Event.BY_CONTENT);
    copy.firings.putAll(firings);
    disk.forEach(
        (name, block) ->
            copy.disk.put(
                name,
                new Block(
                    block.synced() == null ? null : rename.apply(block.synced()),
                    block.isDamaged(),
                    block.unsynced().stream().map(rename).toList())));
    return copy;
  }

  void addEffect(Event effect) {
    int place = effects.size();
    if (place > 0 && Event.BY_CONTENT.compare(effects.get(place - 1), effect) > 0) {
      place = Collections.binarySearch(effects, effect, Event.BY_CONTENT);
    }
    effects.add(place < 0 ? -place - 1 : place, effect);
  }

  /** Returns what this clock shows at a true time. */
  long readingAt(long time) {
    return skew + time + (long) (time * drift);
  }

  /** Returns the first true time at which this clock shows {@code reading}. */
  long timeOf(long reading) {
    long time = Math.max(0, (long) ((reading - skew) / (1 + drift)) - 2);
    while (readingAt(time) < reading) {
      time++;
    }
    return time;
  }

  private List<Object> content() {
    return List.of(isDown, clock, skew, drift, pauses, tears, corruptions, effects, firings, disk);
  }

  boolean hasContentOf(Extras other) {
    return this == other
        || (content().equals(other.content())
            && schedule.hasContentOf(other.schedule)
            && draws == other.draws
            && orders.equals(other.orders));
  }

  long hash() {
    long hash = isDown ? 1 : 0;
    for (long number :
        new long[] {
          clock,
          skew,
          Double.doubleToLongBits(drift),
          pauses,
          tears,
          corruptions,
          effects.size(),
          firings.size()
        }) {
      hash = Hashes.of(hash, number);
    }
    for (Event effect : effects) {
      hash = Hashes.of(hash, effect.hash);
    }
    for (Map.Entry<String, Integer> fired : firings.entrySet()) {
      hash = Hashes.of(Hashes.of(hash, Hashes.of(fired.getKey())), fired.getValue());
    }
    for (Map.Entry<String, Block> entry : disk.entrySet()) {
      Block block = entry.getValue();
      hash =
          Hashes.of(
              Hashes.of(hash, Hashes.of(entry.getKey())),
              block.synced() != null ? block.synced().hash : block.isDamaged() ? 1 : 0);
      hash = Hashes.of(hash, block.unsynced().size());
      for (Event write : block.unsynced()) {
        hash = Hashes.of(hash, write.hash);
      }
    }
    if (hasOpenChoices()) {
      hash = Hashes.of(hash, draws);
      for (Map.Entry<Long, BitSet> known : orders.entrySet()) {
        hash =
            Hashes.of(Hashes.of(hash, known.getKey()), Hashes.of(known.getValue().toByteArray()));
      }
    }
    return schedule.isEmpty() ? hash : Hashes.of(hash, schedule.hash());
  }
}
