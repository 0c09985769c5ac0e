package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.jvm.Learned;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The real copies of one app. To bring one to where a log says, it puts the app's memory back, and
 * gives each task its replies again. A copy is built only for a new way through the factory.
 */
public final class Copies {
  /** An app with fewer objects is quick to build. A Spring context has many more. */
  private static final int FEW_OBJECTS = 5_000;

  /** A task has not made the request that it made before. */
  static final class Differs extends RuntimeException {
    static final long serialVersionUID = 1L;

    Differs(String message) {
      super(message, null, false, false);
    }
  }

  public int builds;

  private final Host host;
  private final Learned learned;
  private final List<RunningApp> copies = new ArrayList<>();

  Copies(Host host) {
    this.host = host;
    this.learned = host.jvm().learned;
  }

  private boolean hasHistory() {
    return learned.has(App.HISTORY);
  }

  private @Nullable RunningApp find(Position factoryAt) {
    return copies.stream().filter(copy -> copy.factoryAt == factoryAt).findFirst().orElse(null);
  }

  boolean hasOneFrom(Position start) {
    return copies.stream().anyMatch(copy -> copy.incarnation == start.digest);
  }

  boolean isQuickToBuild(Position built) {
    return requireNonNull(find(built)).memory.size() < FEW_OBJECTS;
  }

  /** Returns a copy whose factory has come just so far. */
  RunningApp buildingAt(Position reached) {
    RunningApp known = find(reached);
    if (known != null) {
      return known;
    }
    discardUnfinished();
    return replayFactory(reached);
  }

  private void discardUnfinished() {
    copies.stream().filter(RunningApp::isBuilding).toList().forEach(this::discard);
  }

  /** Gives up every factory and task that is under way. */
  void stopAll() {
    discardUnfinished();
    copies.forEach(copy -> copy.runAmong(copy::endThreads));
  }

  void requireNoIntrusion() {
    copies.forEach(RunningApp::requireNoIntrusion);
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

  /**
   * Runs {@code work}, and learns that the app has a history if a task does something new in it.
   */
  <T> T checking(Supplier<T> work) {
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
          List.of(App.HISTORY), e.getMessage() + ", so its app is built anew for each run");
    }
  }

  RunningApp at(AppLog log) {
    RunningApp known = find(log.built());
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
    used.runAmong(used::reset);
    return used;
  }

  /** Returns a digest of what the entries have done to the app's memory. */
  private long replay(RunningApp copy, List<AppLog> entries, Sites sites) {
    copy.at = null;
    copy.sites = sites;
    copy.isRepeating = true;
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
      copy.isRepeating = false;
    }
  }

  long runFromStart(AppLog log, Sites sites) {
    return replay(atStart(find(log.built()), log.built()), requireNonNull(log.since(null)), sites);
  }

  void runOnFreshCopy(AppLog log) {
    // Two copies must not hold the monitors of statics at once.
    stopAll();
    RunningApp fresh = rebuild(log.built());
    try {
      replay(fresh, requireNonNull(log.since(null)), Sites.plain());
    } finally {
      discard(fresh);
    }
  }

  /** From now on, runs begin on a fresh copy if the app is quick to build. */
  public void refresh() {
    copies.stream()
        .filter(copy -> !copy.isBuilding() && copy.memory.size() < FEW_OBJECTS)
        .toList()
        .forEach(this::discard);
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
