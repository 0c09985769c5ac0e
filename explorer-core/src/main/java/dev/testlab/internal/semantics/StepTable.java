package dev.testlab.internal.semantics;

import dev.testlab.Address;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interner;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.hooks.Clocks;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.RestartGroup;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the threads of one exploration share: the interned locals and events, and through the
 * locals every step that has been run.
 *
 * <p>A handler is a function of local, event and choices, and a search meets the same pairs
 * millions of times. So users' code runs once per pair, and the search works on ids.
 */
public final class StepTable {
  private static final byte[] NO_BYTES = {};

  public final Definition definition;
  public final Layout layout;
  public final Watch watch;
  public final Tally tally;

  /** For the benchmarks, which fail on any rise. */
  public final LongAdder handlerCalls = new LongAdder();

  final Cuts cuts;
  final FirstUses firstUses = new FirstUses();

  final Interner<Local> locals = new Interner<>(Local[]::new, 4);
  final Interner<Event> events = new Interner<>(Event[]::new);
  final Shapes shapes;
  final Wire wire;
  final Readings readings;
  final NodeClass[] nodeClasses;
  final Event[] restarts;

  private final Map<String, Integer> indexes = new HashMap<>();
  private final long[] addressHashes;
  private final int[] inboxSizes;

  /**
   * The nodes that have ever set a timer, in order. It is replaced before a local with one exists.
   */
  volatile int[] timedNodes = {};

  /** Whether the outcomes of some step depend on a hash order or a random value. */
  volatile boolean hasOpenChoices;

  /**
   * The moves that searches leave out, to find a violation that does without them; or null. It is
   * changed only between searches.
   */
  public volatile @Nullable Predicate<Move> avoided;

  /** Calls each node's factory, and so belongs under the watchdog. */
  public StepTable(Definition definition, Watch watch) {
    this(definition, watch, new Tally(), new SharedRoots(definition));
  }

  /** Returns an empty table for the same search. */
  public StepTable successor() {
    return new StepTable(definition, watch, tally, null);
  }

  /** Defines the model where the watchdog sees it, and returns its empty table. */
  public static StepTable prepare(Supplier<Definition> define, Watch watch) {
    Watch.Post post = watch.newPost();
    post.enter(() -> "the model's define method, or a node's factory");
    try {
      Definition definition = define.get();
      return ModelError.hidingSecrets(definition.jvm(), () -> new StepTable(definition, watch));
    } finally {
      post.leave();
    }
  }

  /** Returns an empty table of the same model, with classes and statics of its own. */
  public StepTable anew(Variant variant, Instant startTime, boolean isLive) {
    return prepare(() -> definition.anew(variant, startTime, isLive), watch);
  }

  /** Hashes all that the model has before its first step. */
  public long digestOfStartUp() {
    List<Object> parts = new ArrayList<>(Arrays.asList(definition.jvm().shared.start().values()));
    for (NodeClass node : nodeClasses) {
      parts.add(node.valuesOf(node.prototype, node.constants));
    }
    for (Readings.Projection[] projections : readings.ofProperty) {
      parts.add(
          Stream.of(projections).map(part -> part.property().name() + " " + part.node()).toList());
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

  private StepTable(Definition definition, Watch watch, Tally tally, @Nullable SharedRoots roots) {
    this.tally = tally;
    this.definition = definition;
    this.watch = watch;
    this.layout = new Layout(definition);
    this.wire = Wire.of(definition, events);
    this.readings = new Readings(definition);
    nodeClasses = new NodeClass[layout.nodes];
    restarts = new Event[layout.nodes];
    addressHashes = new long[layout.nodes];
    inboxSizes = new int[layout.nodes];
    Set<Class<?>> hosts = new LinkedHashSet<>(List.of(definition.model().getClass()));
    for (NodeSpec<?> node : definition.nodes()) {
      indexes.put(node.name(), node.index());
      addressHashes[node.index()] = Hashes.of(node.name());
      nodeClasses[node.index()] = new NodeClass(node, definition.jvm());
      hosts.add(nodeClasses[node.index()].type);
    }
    if (roots != null) {
      roots.pin(this);
    }
    Jvm jvm = definition.jvm();
    shapes =
        new Shapes(
            definition.adapters(),
            List.copyOf(hosts),
            Marks::inspectPart,
            jvm.shared.objects,
            jvm.detail());
    // These keep nothing: the scope of a step answers for them.
    shapes.addAtom(
        Clocks.SystemClock.class,
        clock -> clock.getZone().getId(),
        zone -> new Clocks.SystemClock(ZoneId.of(zone)));
    shapes.addAtom(SecureRandom.class, random -> "unseeded", text -> new SecureRandom());
    shapes.addAtom(
        ThreadLocalRandom.class, random -> "unseeded", text -> ThreadLocalRandom.current());
    shapes.addAtom(Address.class, Object::toString, Address::of);
    Codec codec = new Codec(shapes);
    for (int node = 0; node < layout.nodes; node++) {
      nodeClasses[node].study(layout.canRestart(node), codec);
      restarts[node] =
          event(
              layout.downtime(node) == RestartGroup.Downtime.NONE
                  ? Event.Kind.RESTART
                  : Event.Kind.CRASH,
              node,
              node,
              NO_BYTES);
    }
    cuts = new Cuts(this, codec);
    definition.jvm().shared.start().restore();
  }

  public boolean avoids(Move move) {
    Predicate<Move> test = avoided;
    return test != null && test.test(move);
  }

  public Local local(int id) {
    return locals.get(id);
  }

  public int localCount() {
    return locals.size();
  }

  public Event event(int id) {
    return events.get(id);
  }

  public List<Event> events(int[] ids) {
    List<Event> list = new ArrayList<>(ids.length);
    for (int id : ids) {
      list.add(events.get(id));
    }
    return list;
  }

  /**
   * Forgets every local, and so every step. Only for a search on one thread that does not call
   * {@link Semantics#expand}; it gets its moves back with {@link StepBuilder#recall}.
   */
  public void forgetLocals() {
    locals.clear();
  }

  /** Returns the nodes that some property reads. */
  public BitSet watchedNodes() {
    BitSet nodes = new BitSet();
    IntStream.of(readings.watchedNodes).forEach(nodes::set);
    return nodes;
  }

  /** Returns the nodes that one property, by index, reads. */
  public int[] nodesReadBy(int property) {
    return Stream.of(readings.ofProperty.get(property))
        .mapToInt(Readings.Projection::node)
        .toArray();
  }

  public Class<?> classOf(int node) {
    return nodeClasses[node].declaredType();
  }

  public int eventCount() {
    return events.size();
  }

  public Event restart(int node) {
    return restarts[node];
  }

  Event recovery(int node) {
    return event(Event.Kind.RECOVER, node, node, NO_BYTES);
  }

  /** Returns the event that moves virtual time on to {@code millis}. */
  public Event waitUntil(long millis) {
    int time = definition.world().timeNode;
    return event(Event.Kind.WAIT, time, time, NO_BYTES, millis);
  }

  public Event start(int node) {
    return event(Event.Kind.START, node, node, NO_BYTES);
  }

  /** Returns the local of a node that has not started. It is in no state. */
  public Local unborn(int node) {
    return local(node, new byte[] {-1}, Event.NONE, Extras.NONE, null);
  }

  public String nameOf(int node) {
    return definition.nodes().get(node).name();
  }

  /** Returns the simple name of a node's class, or nothing for a lambda or an anonymous class. */
  public String classNameOf(int node) {
    Class<?> type = classOf(node);
    return type.isHidden() || definition.world().isHidden(node) ? "" : type.getSimpleName();
  }

  /** Returns the node at {@code address}, or -1. */
  public int indexOf(@Nullable Address<?> address) {
    return address == null ? -1 : indexOf(address.name());
  }

  public int indexOf(String name) {
    return indexes.getOrDefault(name, -1);
  }

  Local local(int node, byte[] fields, Event[] timers, Extras extras, @Nullable Past past) {
    long hash = Hashes.of(addressHashes[node], Hashes.of(fields));
    for (Event timer : timers) {
      hash = Hashes.of(hash, timer.hash);
    }
    boolean hasExtras = !extras.hasContentOf(Extras.NONE);
    return locals.intern(
        new Local(
            node,
            fields,
            timers,
            hasExtras ? extras : Extras.NONE,
            past,
            hasExtras ? Hashes.of(extras.hash(), hash) : hash));
  }

  /** Returns the local that stands for {@code old} since {@link #forgetLocals}. */
  Local recall(Local old) {
    return local(old.node, old.fields, old.timers, old.extras, old.past);
  }

  /** Returns {@code local} with its clock moved on to {@code millis}, if that is later. */
  Local withClock(Local local, long millis) {
    if (millis <= local.extras.clock) {
      return local;
    }
    Extras later = local.extras.copy();
    later.clock = millis;
    return local(local.node, local.fields, local.timers, later, local.past);
  }

  Event event(Event.Kind kind, int sender, int receiver, byte[] value) {
    return event(kind, sender, receiver, value, Event.NO_NUMBER);
  }

  Event event(Event.Kind kind, int sender, int receiver, byte[] value, long number) {
    long route =
        Hashes.of(
            Hashes.of(addressHashes[sender], addressHashes[receiver]), Hashes.of(kind.name()));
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
