package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.SchemaFacts;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.jvm.Learned;
import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One app as a cached function from a task's position and a reply to its next position. To learn
 * one, it brings a real copy of the app to where its log says: it puts the app's memory back, and
 * gives each task its replies again. A copy is built only for a new way through the factory.
 */
public final class App {
  /** The fact that libraries keep state which matters, so that no copy can be used twice. */
  public static final String HISTORY = "history";

  /** An app with fewer objects is quick to build. A Spring context has many more. */
  private static final int FEW_OBJECTS = 5_000;

  private static final int MAX_BUILDS_TO_CHECK = 3;

  /** A task has not made the request that it made before. */
  private static final class Differs extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Differs(String message) {
      super(message, null, false, false);
    }
  }

  /** The lines of the loops that are taken to be endless. */
  public final Set<String> polls = new TreeSet<>();

  public int builds;

  /** Whether its factory has drawn an id, so that each restart gives another app. */
  public boolean drawsIds;

  private final Host host;
  private final Learned learned;
  private final Map<Long, Position> starts = new HashMap<>();
  private final List<RunningApp> copies = new ArrayList<>();

  /** For each position that has been reached only once and has no successor, the log that did. */
  private final Map<Position, AppLog> unchecked = new LinkedHashMap<>();

  public App(Host host) {
    this.host = host;
    this.learned = host.jvm().learned;
  }

  /** Tells whether any code depends on the clock, and so on how long sleeps are. */
  public static boolean isTimed(Learned learned) {
    return learned.hasAny(Sites.CLOCK) || learned.has(SchemaFacts.TIME);
  }

  public boolean hasHistory() {
    return learned.has(HISTORY);
  }

  /** Returns the place before the first line of the task that {@code digest} stands for. */
  public Position start(long digest) {
    return starts.computeIfAbsent(digest, Position::new);
  }

  /** Tells whether its factory got to {@code built} with no request but to start tasks. */
  public boolean onlyHandsOver(Position built) {
    return built.path().stream().allMatch(at -> at == built || at.request instanceof Request.Spawn);
  }

  /** Forgets what its tasks do, after a new fact has been learned. */
  public void forget() {
    starts
        .values()
        .removeIf(
            start ->
                copies.stream()
                    .noneMatch(copy -> !copy.isBuilding() && copy.incarnation == start.digest));
    unchecked.clear();
    polls.clear();
    List.copyOf(copies).stream().filter(RunningApp::isBuilding).forEach(this::discard);
    copies.forEach(
        copy ->
            copy.among(
                () -> {
                  copy.endThreads();
                  return copy;
                }));
  }

  /** Returns where the factory comes to with {@code reply}. */
  public Position build(Position from, Reply reply) {
    Position known = from.next.get(reply.digest());
    return known != null ? known : host.watch().unwatched(() -> learnBuild(from, reply));
  }

  private Position learnBuild(Position from, Reply reply) {
    RunningApp copy =
        copies.stream()
            .filter(other -> other.isBuilding() && other.factoryAt == from)
            .findFirst()
            .orElseGet(
                () -> {
                  copies.stream().filter(RunningApp::isBuilding).toList().forEach(this::discard);
                  return replayFactory(from);
                });
    Position next = new Position(from, reply, reply.digest(), copy.among(() -> copy.build(reply)));
    from.next.put(reply.digest(), next);
    copy.factoryAt = next;
    copy.at = copy.isBuilding() ? null : AppLog.after(next);
    drawsIds |= copy.hasDrawnIds;
    return next;
  }

  private RunningApp newCopy(Position reached) {
    Position start = reached;
    while (start.before != null) {
      start = start.before;
    }
    RunningApp copy = new RunningApp(host, start, builds++ == 0);
    copies.add(copy);
    return copy;
  }

  private RunningApp replayFactory(Position upTo) {
    RunningApp copy = newCopy(upTo);
    for (Position position : upTo.path()) {
      if (copy.among(() -> copy.build(position.reply)).request().digest()
          != requireNonNull(position.request).digest()) {
        throw ModelError.nondeterminism(
            "the factory of "
                + host.name()
                + " is not deterministic: given the same replies, it made another request");
      }
    }
    copy.factoryAt = upTo;
    return copy;
  }

  /** A framework may ask less, or in another order, when it is started again in one JVM. */
  private RunningApp rebuild(Position built) {
    Map<Long, Deque<Reply>> recorded = new HashMap<>();
    for (Position position : built.path()) {
      Request asked = requireNonNull(position.before).request;
      recorded
          .computeIfAbsent(asked == null ? 0 : keyOf(asked), unused -> new ArrayDeque<>())
          .add(position.reply);
    }
    RunningApp copy = newCopy(built);
    for (Request request = copy.among(() -> copy.build(Reply.GO)).request(); copy.isBuilding(); ) {
      if (request instanceof Request.End end) {
        throw ModelError.nondeterminism(
            "the factory of "
                + host.name()
                + " is not deterministic: run again, it threw "
                + Throwables.summary(requireNonNull(end.thrown())));
      }
      Deque<Reply> replies = recorded.get(keyOf(request));
      Reply reply =
          replies == null
              ? host.unrecorded(request)
              : replies.size() > 1 ? replies.remove() : replies.element();
      request = copy.among(() -> copy.build(reply)).request();
    }
    copy.factoryAt = built;
    copy.at = AppLog.after(built);
    return copy;
  }

  private static long keyOf(Request request) {
    return request instanceof Request.Sql sql
        ? sql.database() + sql.sql().digest
        : request.digest();
  }

  private void discard(RunningApp copy) {
    copies.remove(copy);
    copy.close();
  }

  /** Returns the log with one more entry: {@code task}, at {@code from}, gets {@code reply}. */
  public AppLog advance(AppLog log, String task, Position from, Reply reply) {
    boolean seesMemory =
        hasHistory()
            || from.hasSeenMemory
            || (from.request instanceof Request.Local local
                && local.kind() != Request.Local.Kind.SLEEP);
    long key = seesMemory ? Hashes.of(reply.digest(), log.version()) : reply.digest();
    Position next = from.next.get(key);
    return next != null
        ? longer(log, task, from, reply, next)
        : checking(() -> learn(log, task, from, reply, key));
  }

  private AppLog longer(AppLog log, String task, Position from, Reply reply, Position next) {
    long version =
        hasHistory() ? Hashes.of(log.version(), next.digest) : log.version() + next.change;
    return new AppLog(log.built(), log, task, from.request == null, reply, next, version);
  }

  private AppLog learn(AppLog log, String task, Position from, Reply reply, long key) {
    RunningApp copy = copyAt(log);
    copy.at = null;
    Position next =
        new Position(
            from,
            reply,
            key,
            copy.among(
                () -> copy.run(task, from.request == null, reply, Hashes.of(from.digest, key))));
    Position repeated =
        hasHistory()
            ? null
            : Polls.loopOf(
                next,
                replyOf -> copy.among(() -> copy.run(task, false, replyOf, next.digest)).request());
    if (repeated != null && repeated != next) {
      polls.add(next.line);
      from.next.put(key, repeated);
      return longer(log, task, from, reply, repeated);
    }
    from.next.put(key, next);
    AppLog longer = longer(log, task, from, reply, next);
    copy.at = repeated == null ? longer : null;
    unchecked.remove(from);
    unchecked.put(next, longer);
    return longer;
  }

  /** Tells whether the wait that a task is at is over. */
  public boolean isFree(AppLog log, String task, Position at) {
    Boolean known = at.isFree.get(log.version());
    if (known == null) {
      known =
          checking(
              () -> {
                RunningApp copy = copyAt(log);
                return copy.among(() -> copy.isFree(task));
              });
      at.isFree.put(log.version(), known);
    }
    return known;
  }

  /** Runs a log for real, even though all of it is cached. */
  public void run(AppLog log) {
    checking(() -> copyAt(log));
  }

  private <T> T checking(Supplier<T> work) {
    try {
      return host.watch().unwatched(work);
    } catch (Differs e) {
      if (hasHistory()) {
        throw ModelError.nondeterminism(
            e.getMessage()
                + ", although its app was built anew and got the same replies. It depends on"
                + " something that Testlab does not control, such as a library's static, a file, or"
                + " an identity hash code");
      }
      throw learned.add(
          List.of(HISTORY), e.getMessage() + ", so its app is built anew for each run");
    }
  }

  private RunningApp copyAt(AppLog log) {
    RunningApp known =
        copies.stream().filter(copy -> copy.factoryAt == log.built()).findFirst().orElse(null);
    List<AppLog> rest = known == null || known.at == null ? null : log.since(known.at);
    RunningApp copy = known != null && rest != null ? known : atStart(known, log.built());
    replay(copy, rest != null ? rest : requireNonNull(log.since(null)), Sites.plain());
    copy.at = log;
    return copy;
  }

  private RunningApp atStart(@Nullable RunningApp used, Position built) {
    if (used == null || hasHistory()) {
      if (used != null) {
        discard(used);
      }
      return rebuild(built);
    }
    used.among(
        () -> {
          used.reset();
          return used;
        });
    return used;
  }

  /** Returns a digest of what the entries have done to the app's memory. */
  private long replay(RunningApp copy, List<AppLog> entries, Sites sites) {
    copy.at = null;
    copy.sites = sites;
    try {
      return entries.isEmpty()
          ? 0
          : copy.among(
              () -> {
                long changes = 0;
                for (AppLog entry : entries) {
                  Position.Segment segment =
                      copy.run(entry.task(), entry.starts(), entry.reply(), entry.reached().digest);
                  if (segment.request().digest()
                      != requireNonNull(entry.reached().request).digest()) {
                    throw new Differs(
                        entry.task()
                            + " did something else when it was run again"
                            + (entry.reached().line.isEmpty()
                                ? ""
                                : ", at " + entry.reached().line));
                  }
                  changes = Hashes.of(changes, segment.change());
                }
                return hasHistory() ? 0 : changes;
              });
    } finally {
      copy.sites = Sites.plain();
    }
  }

  /** From now on, runs begin on a fresh copy if the app is quick to build. */
  public void refresh() {
    copies.stream()
        .filter(copy -> !copy.isBuilding() && copy.memory.size() < FEW_OBJECTS)
        .toList()
        .forEach(this::discard);
  }

  /**
   * Runs again all that has been run only once: on the used copy, with other times and random
   * values, and on a fresh copy if that is quick to build.
   */
  public void check(Runnable requireTime) {
    checking(
        () -> {
          for (AppLog log : List.copyOf(unchecked.values())) {
            requireTime.run();
            checkSites(log);
            RunningApp used =
                copies.stream()
                    .filter(copy -> copy.factoryAt == log.built())
                    .findFirst()
                    .orElseThrow();
            if (!hasHistory() && used.memory.size() < FEW_OBJECTS) {
              runOnFreshCopy(log);
            }
          }
          copies.forEach(RunningApp::requireNoIntrusion);
          unchecked.clear();
          return this;
        });
  }

  /** For an app that is slow to build: runs a few logs, in which different calls go first. */
  public void checkOnFreshCopies(List<AppLog> logs) {
    checking(
        () -> {
          logs.stream().limit(hasHistory() ? 0 : MAX_BUILDS_TO_CHECK).forEach(this::runOnFreshCopy);
          return this;
        });
  }

  private void runOnFreshCopy(AppLog log) {
    // Two copies must not hold the monitors of statics at once.
    copies.forEach(
        copy ->
            copy.among(
                () -> {
                  if (!copy.isBuilding()) {
                    copy.endThreads();
                  }
                  return copy;
                }));
    RunningApp fresh = rebuild(log.built());
    try {
      replay(fresh, requireNonNull(log.since(null)), Sites.plain());
    } finally {
      discard(fresh);
    }
  }

  private long runFromStart(AppLog log, Sites sites) {
    RunningApp used =
        copies.stream().filter(copy -> copy.factoryAt == log.built()).findFirst().orElse(null);
    return replay(atStart(used, log.built()), requireNonNull(log.since(null)), sites);
  }

  private void checkSites(AppLog log) {
    Sites plain = Sites.plain();
    long changes = runFromStart(log, plain);
    if (plain.met.stream().anyMatch(site -> site.startsWith(Sites.CLOCK))) {
      host.jvm().note(Sampled.CLOCK);
    }
    for (int variation = 0; variation < plain.width; variation++) {
      int number = variation;
      if (differs(log, new Sites(site -> true, number), changes)) {
        // The plain run must still agree, or else the cause is a library's state.
        runFromStart(log, Sites.plain());
        List<String> causes =
            plain.met.stream()
                .filter(site -> differs(log, new Sites(site::equals, number), changes))
                .toList();
        List<String> sites = causes.isEmpty() ? List.copyOf(plain.met) : causes;
        throw learned.add(sites, "what a call does depends on " + String.join(" and ", sites));
      }
    }
  }

  private boolean differs(AppLog log, Sites sites, long changes) {
    try {
      return runFromStart(log, sites) != changes;
    } catch (Differs e) {
      return true;
    }
  }

  /** Gives up the tasks of each copy that holds {@code monitor}, unless it is the one that runs. */
  public void vacate(Object monitor) {
    RunningApp asking = Thread.currentThread() instanceof TaskThread thread ? thread.app : null;
    for (RunningApp copy : copies) {
      if (copy != asking && !copy.isBuilding() && copy.isHeldByOther(monitor, null)) {
        Snapshot statics = host.jvm().shared.now();
        copy.endThreads();
        statics.restore();
      }
    }
  }

  public void close() {
    List.copyOf(copies).forEach(this::discard);
  }
}
