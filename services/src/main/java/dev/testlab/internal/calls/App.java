package dev.testlab.internal.calls;

import dev.testlab.internal.database.SchemaFacts;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.jvm.Learned;
import java.util.HashMap;
import java.util.Map;

/**
 * One app as a cached function from a task's position and a reply to its next position. To learn
 * one, it runs the task in one of its {@link Copies}.
 */
public final class App {
  /** The fact that libraries keep state which matters, so that no copy can be used twice. */
  public static final String HISTORY = "history";

  public final Copies copies;
  public final Reruns reruns;

  /** Whether its factory has drawn an id, so that each restart gives another app. */
  public boolean drawsIds;

  private final Host host;
  private final Learned learned;
  private final Map<Long, Position> starts = new HashMap<>();

  public App(Host host) {
    this.host = host;
    this.learned = host.jvm().learned;
    this.copies = new Copies(host);
    this.reruns = new Reruns(host, copies);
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
    copies.stopAll();
    starts.values().removeIf(start -> !copies.hasOneFrom(start));
    reruns.unchecked.clear();
  }

  /** Returns where the factory comes to with {@code reply}. */
  public Position build(Position from, Reply reply) {
    Position known = from.next.get(reply.digest());
    return known != null ? known : host.watch().unwatched(() -> learnBuild(from, reply));
  }

  private Position learnBuild(Position from, Reply reply) {
    RunningApp copy = copies.buildingAt(from);
    Position next = new Position(from, reply, reply.digest(), copy.among(() -> copy.build(reply)));
    from.next.put(reply.digest(), next);
    copy.factoryAt = next;
    copy.at = copy.isBuilding() ? null : AppLog.after(next);
    drawsIds |= copy.hasDrawnIds;
    return next;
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
        : copies.checking(() -> learn(log, task, from, reply, key));
  }

  private AppLog longer(AppLog log, String task, Position from, Reply reply, Position next) {
    long version =
        hasHistory() ? Hashes.of(log.version(), next.digest) : log.version() + next.change;
    return new AppLog(log.built(), log, task, from.request == null, reply, next, version);
  }

  private AppLog learn(AppLog log, String task, Position from, Reply reply, long key) {
    RunningApp copy = copies.at(log);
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

      from.next.put(key, repeated);
      return longer(log, task, from, reply, repeated);
    }
    from.next.put(key, next);
    AppLog longer = longer(log, task, from, reply, next);
    copy.at = repeated == null ? longer : null;
    reruns.unchecked.remove(from);
    reruns.unchecked.put(next, longer);
    return longer;
  }

  /** Tells whether the wait that a task is at is over. */
  public boolean isFree(AppLog log, String task, Position at) {
    Boolean known = at.isFree.get(log.version());
    if (known == null) {
      known =
          copies.checking(
              () -> {
                RunningApp copy = copies.at(log);
                return copy.among(() -> copy.isFree(task));
              });
      at.isFree.put(log.version(), known);
    }
    return known;
  }

  /** Runs a log for real, even though all of it is cached. */
  public void run(AppLog log) {
    copies.checking(() -> copies.at(log));
  }
}
