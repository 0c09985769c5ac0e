package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interner;
import dev.testlab.internal.model.Definition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The interned locals and events, and through the locals every step that has been run. Threads
 * share it.
 *
 * <p>A handler is a function of a local, an event and its choices, and a search meets the same
 * pairs millions of times. So users' code runs once per pair, and the search works on ids.
 */
public final class StepTable implements Parts {
  public final FirstUses firstUses = new FirstUses();
  public final Interner<Local> locals = new Interner<>(Local[]::new, 4);
  public final Interner<Event> events = new Interner<>(Event[]::new);
  public final Wire wire;

  /**
   * The nodes that have ever set a timer, in order. It is replaced before a local with one exists.
   */
  public volatile int[] timedNodes = {};

  private final long[] addressHashes;
  private final int[] inboxSizes;

  public StepTable(Definition definition) {
    wire = Wire.of(definition, events);
    addressHashes = new long[definition.nodes().size()];
    inboxSizes = new int[addressHashes.length];
    Arrays.setAll(addressHashes, node -> Hashes.of(definition.nameOf(node)));
  }

  @Override
  public Local local(int id) {
    return locals.get(id);
  }

  @Override
  public int localCount() {
    return locals.size();
  }

  @Override
  public Event event(int id) {
    return events.get(id);
  }

  @Override
  public List<Event> events(int[] ids) {
    List<Event> list = new ArrayList<>(ids.length);
    for (int id : ids) {
      list.add(events.get(id));
    }
    return list;
  }

  @Override
  public int eventCount() {
    return events.size();
  }

  /** Returns an event that comes from no other node and has no value. */
  public Event event(Event.Kind kind, int node, long number) {
    return event(kind, node, node, new byte[0], number);
  }

  @Override
  public Event start(int node) {
    return event(Event.Kind.START, node, Event.NO_NUMBER);
  }

  @Override
  public Local unborn(int node) {
    return local(node, Local.UNBORN, Event.NONE, Extras.NONE, null);
  }

  public Local local(int node, byte[] fields, Event[] timers, Extras extras, @Nullable Past past) {
    long hash =
        Event.hash(Hashes.of(addressHashes[node], Hashes.of(fields)), Arrays.asList(timers));
    long extrasHash = extras.hash();
    boolean hasExtras = extrasHash != Extras.NONE_HASH || !extras.hasContentOf(Extras.NONE);
    return locals.intern(
        new Local(
            node,
            fields,
            timers,
            hasExtras ? extras : Extras.NONE,
            past,
            hasExtras ? Hashes.of(extrasHash, hash) : hash));
  }

  /** Returns a local with the fields of {@code like}. */
  public Local with(Local like, Event[] timers, Extras extras) {
    return local(like.node, like.fields, timers, extras, like.past);
  }

  /** Returns {@code local} with its clock moved on to {@code millis}, if that is later. */
  public Local withClock(Local local, long millis) {
    if (millis <= local.extras.clock) {
      return local;
    }
    Extras later = local.extras.copy();
    later.clock = millis;
    return with(local, local.timers, later);
  }

  public Event event(Event.Kind kind, int sender, int receiver, byte[] value) {
    return event(kind, sender, receiver, value, Event.NO_NUMBER);
  }

  public Event event(Event.Kind kind, int sender, int receiver, byte[] value, long number) {
    long route = Hashes.of(Hashes.of(addressHashes[sender], addressHashes[receiver]), kind.hash);
    long hash =
        Hashes.of(number == Event.NO_NUMBER ? route : Hashes.of(route, number), Hashes.of(value));
    synchronized (events) {
      Event candidate =
          new Event(kind, sender, receiver, value, number, hash, inboxSizes[receiver]);
      Event event = events.intern(candidate);
      if (event == candidate && kind != Event.Kind.DATA) {
        inboxSizes[receiver]++;
        if (kind.isArmed() && Arrays.binarySearch(timedNodes, receiver) < 0) {
          timedNodes =
              IntStream.concat(IntStream.of(timedNodes), IntStream.of(receiver)).sorted().toArray();
        }
      }
      return event;
    }
  }
}
