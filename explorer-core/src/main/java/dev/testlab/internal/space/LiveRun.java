package dev.testlab.internal.space;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Samples;
import dev.testlab.internal.jvm.SharedState;
import dev.testlab.internal.model.Excerpts;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.node.Execution;
import dev.testlab.internal.node.HandlerPath;
import dev.testlab.internal.node.NodeClass;
import dev.testlab.internal.node.OpaqueNode;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.node.StepPaths;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps of a search again, as a plain JVM would: on nodes that are never copied, among
 * statics that keep what a step does to them. It has the model in a loader of its own, and compares
 * each step with the search's by content. One thread uses an instance at a time.
 */
public final class LiveRun {
  /** Comparing this many variables takes about as long as a step. */
  private static final int VARIABLES_PER_STEP = 1_000;

  private static final int MAX_KEPT_STEPS = 20_000;

  /** For a model without a clock, to show if the time of its start matters. */
  private static final Instant OTHER_START = Instant.parse("2031-08-17T13:47:29.513Z");

  private final Semantics searched;
  private final Semantics live;
  private final SharedState shared;

  /** The live objects of each node that is up. */
  private final @Nullable Object[] nodes;

  private final Map<List<Object>, StepPaths> pathsByStep = new HashMap<>();

  /** What outlives a step besides the nodes' state, as the next step finds it. */
  private @Nullable Snapshot before;

  private int taken;
  private boolean hasChanged;
  private long work;

  public LiveRun(Semantics searched) {
    this(searched, searched.definition.world().time == null ? OTHER_START : Samples.ORIGIN);
  }

  /** {@code startTime} is what the clock shows to {@code define} and to static initialisers. */
  public LiveRun(Semantics searched, Instant startTime) {
    this.searched = searched;
    this.live = searched.anew(searched.definition.jvm().variant, startTime, true);
    this.shared = live.definition.jvm().shared;
    this.nodes = new Object[live.layout.nodes];
    live.handlers.runOn(nodes);
  }

  public Jvm jvm() {
    return live.definition.jvm();
  }

  /** Begins a run, with no node started and the statics as their initialisers left them. */
  public void begin() {
    end();
    shared.start().restore();
    before = null;
    taken = 0;
  }

  /** Drops the nodes, and ends any threads that they have. */
  public void end() {
    for (Object node : nodes) {
      if (node instanceof OpaqueNode opaque) {
        opaque.close();
      }
    }
    Arrays.fill(nodes, null);
  }

  /** Returns the steps taken in all runs, and their like in time spent on shared state. */
  public long work() {
    return work;
  }

  /** Tells whether the last step changed something that belongs to no node's state. */
  public boolean hasChanged() {
    return hasChanged;
  }

  /**
   * Returns how many paths of its step lead to a move, or may if the live objects have another
   * order.
   */
  public int pathCount(Move move) {
    return runsHandler(move) ? pathsOf(move).all.size() : 1;
  }

  private boolean runsHandler(Move move) {
    return !move.fault.loses()
        && !searched.definition.world().isHidden(move.from.node)
        && !(move.event.kind == Event.Kind.MESSAGE && move.from.isDown());
  }

  private StepPaths pathsOf(Move move) {
    if (pathsByStep.size() > MAX_KEPT_STEPS) {
      pathsByStep.clear();
    }
    return pathsByStep.computeIfAbsent(
        List.of(move.from, move.event), unused -> searched.handlers.paths(move.from, move.event));
  }

  /**
   * Takes a step, and tells whether it went as {@code move}. It may go as another move of the same
   * step, since a live table's order can put other options in the same places.
   *
   * @param attempt 0 for the path that gave the move in the search, or else which other to try
   * @throws ModelError if it goes as no move does
   */
  public boolean take(Move move, int attempt) {
    taken += move.event.kind == Event.Kind.START ? 0 : 1;
    hasChanged = false;
    work++;
    searched.handlers.requireTime();
    if (!runsHandler(move)) {
      return true;
    }
    List<HandlerPath> paths = new ArrayList<>(pathsOf(move).all);
    paths.sort(Comparator.comparing(path -> path.isLeftOut || !move.has(path.outcome)));
    Snapshot snapshot = snapshot();
    int statics = shared.start().size();
    Outcome outcome =
        live.handlers
            .attempt(inLive(move.from), inLive(move.event), paths.get(attempt).route().chooser())
            .run
            .outcome();
    work += snapshot.size() / VARIABLES_PER_STEP;
    hasChanged =
        snapshot.hasChanged() || (shared.start().size() != statics && shared.start().hasChanged());
    if (hasChanged
        || shared.start().size() != statics
        || outcome.interruptions() > 0
        || (move.event.kind != Event.Kind.MESSAGE && move.event.kind != Event.Kind.TIMER)) {
      before = null;
    }
    for (HandlerPath path : paths) {
      if (hashOf(path.run.outcome()) == hashOf(outcome)) {
        return !path.isLeftOut
            && move.has(path.outcome)
            && (path == paths.get(attempt) || !isOpaque(move.from.node));
      }
    }
    throw difference(
        searched.describer().step(move.event), paths.get(attempt).run.outcome(), outcome);
  }

  /** Hashes all that belongs to no node's state. */
  public long digestOfShared() {
    return Digest.of(snapshot().values());
  }

  private Snapshot snapshot() {
    if (before == null) {
      before = shared.now();
      for (int node = 0; node < nodes.length; node++) {
        NodeClass type = live.nodes.classes[node];
        Object object = nodes[node];
        if (object != null && !type.isOpaque) {
          before.add("", type.constants.valuesIn(object).toArray(), object);
        }
      }
      work += 10 * before.size() / VARIABLES_PER_STEP;
    }
    return before;
  }

  private boolean isOpaque(int node) {
    return live.nodes.classes[node].isOpaque;
  }

  /**
   * An opaque node's fields only name its past, and what is known of hash orders follows from the
   * rest.
   */
  private long hashOf(Outcome outcome) {
    Local next = outcome.next();
    Extras extras = next.extras.copy();
    extras.orders = Extras.NONE.orders;
    long hash = Hashes.of(isOpaque(next.node) ? 0 : Hashes.of(next.fields), extras.hash());
    hash = Event.hash(hash, Arrays.asList(next.timers));
    return Hashes.of(hash, outcome.outputsHash(live.definition.network().fifo()));
  }

  private Event inLive(Event event) {
    return live.table.event(event.kind, event.sender, event.receiver, event.value, event.number);
  }

  private Local inLive(Local local) {
    Event[] timers = new Event[local.timers.length];
    Arrays.setAll(timers, i -> inLive(local.timers[i]));
    return live.table.with(local, timers, local.extras.renamed(this::inLive));
  }

  /**
   * Compares the state that the last step led to: each property, and nodes that the step may have
   * reached.
   */
  public void check(int[] state, @Nullable Move last) {
    IntFunction<Local> locals = node -> searched.table.local(state[Layout.LOCALS + node]);
    for (int node = 0; (hasChanged || last == null) && node < nodes.length; node++) {
      requireUntouched(locals.apply(node));
    }
    List<PropertySpec> properties = searched.definition.properties();
    for (int property = 0; property < properties.size(); property++) {
      int[] read = searched.properties.nodesReadBy(property);
      boolean isDue =
          properties.get(property).kind() == PropertySpec.Kind.AT_END
              ? searched.isEnd(state, 0)
              : last == null || hasChanged || last.visible || isOpaque(last.from.node);
      if (isDue && Arrays.stream(read).noneMatch(searched.definition.world()::isHidden)) {
        // A property may change what it is given, and nobody else must see that.
        Snapshot given = new Snapshot(type -> true);
        Arrays.stream(read).forEach(node -> given.add("", userOf(node)));
        Truth truth =
            live.properties.evaluateLive(
                property, node -> inLive(locals.apply(node)), this::userOf);
        given.restore();
        Truth expected = searched.properties.truth(property, state, 0);
        if (truth != expected) {
          throw error(
              "property " + properties.get(property).name(),
              "it is " + word(truth) + ", where the search has " + word(expected));
        }
      }
    }
  }

  private static String word(Truth truth) {
    return truth == Truth.THREW ? "an exception" : truth.name().toLowerCase(Locale.ROOT);
  }

  private @Nullable Object userOf(int node) {
    return nodes[node] instanceof OpaqueNode opaque ? opaque.userIfBuilt() : nodes[node];
  }

  private void requireUntouched(Local expected) {
    Object object = nodes[expected.node];
    if (object != null && !isOpaque(expected.node)) {
      byte[] fields =
          live.nodes.classes[expected.node].encode(object, new Codec(live.nodes.shapes));
      if (!Arrays.equals(fields, expected.fields)) {
        Local same = inLive(expected);
        throw difference(
            "node " + live.definition.nameOf(expected.node) + ", through a step of another",
            Execution.quiet(expected).outcome(),
            Execution.quiet(live.table.local(same.node, fields, same.timers, same.extras, null))
                .outcome());
      }
    }
  }

  private ModelError difference(String where, Outcome expected, Outcome actual) {
    StepDescriber ofSearch = searched.describer();
    StepDescriber ofLive = live.describer();
    ofLive.secrets.addAll(ofSearch.secrets);
    Map<String, String> found = ofLive.summary(actual);
    ofSearch.secrets.addAll(ofLive.secrets);
    Map<String, String> wanted = ofSearch.summary(expected);
    Set<String> parts = new LinkedHashSet<>(wanted.keySet());
    parts.addAll(found.keySet());
    parts.removeIf(part -> Objects.equals(wanted.get(part), found.get(part)));
    String what =
        parts.stream()
            .findFirst()
            .map(
                part ->
                    Excerpts.joined(
                        part + " is ",
                        found.getOrDefault(part, "absent"),
                        ", where the search has ",
                        wanted.getOrDefault(part, "none")))
            .orElse("it has the same values, but shares its objects in another way");
    return error(where, what);
  }

  private ModelError error(String where, String what) {

    return ModelError.nondeterminism(
        where
            + ": a run on live objects differs from the search after "
            + taken
            + (taken == 1 ? " step: " : " steps: ")
            + what
            + ". "
            + likelyCause()
            + "; keep what an outcome depends on in a node's fields");
  }

  private String likelyCause() {
    Set<String> changes = shared.start().changes();
    if (!changes.isEmpty()) {
      return "By then a step had changed " + String.join(" and ", changes);
    }
    return jvm().startUpClockLine() != null
        ? "It may depend on the system clock, which is read before the first step at "
            + jvm().startUpClockLine()
        : "It depends on something that no node's fields hold, such as a change inside a @Constant"
            + " or a library's static, or on a library's own hash table, which needs"
            + " setup.adapter(...)";
  }
}
