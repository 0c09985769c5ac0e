package dev.testlab.internal.calls;

import dev.testlab.internal.hashing.Hashes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a task is after some replies: a node in the tree of all that it has been seen to do. So the
 * user's code runs only when a task gets a reply that it has not had at that place before.
 */
public final class Position {
  public final long digest;
  public final @Nullable Position before;

  /** The reply that led here. */
  public final Reply reply;

  /** The same, with the version of the app's memory if the task could see that. */
  final long key;

  /** Null for the place before a task's first line. */
  public final @Nullable Request request;

  public final String line;

  /** What getting here adds to the version of the app's memory and locks. */
  public final long change;

  /** Whether the task has used shared memory, and so may see changes at any later time. */
  final boolean hasSeenMemory;

  /** The values of redacted fields that the code has used on its way here. */
  public final List<Object> secrets;

  /** The places in shared memory that the code has changed on its way here. */
  public final Set<String> changed;

  /** Whether it lies on a loop that repeats for as long as the replies stay the same. */
  public boolean isPolling;

  /** The length of a loop around it that has been seen to end by itself, or 0. */
  int boundedLoop;

  final Map<Long, Position> next = new HashMap<>(2);

  /** For a wait: by the version of the memory, whether it is over. */
  final Map<Long, Boolean> isFree = new HashMap<>(0);

  /** What one run of code up to its next request has shown. */
  record Segment(
      Request request,
      String line,
      long change,
      boolean hasSeenMemory,
      List<Object> secrets,
      Set<String> changed) {}

  Position(long digest) {
    this.digest = digest;
    this.before = null;
    this.reply = Reply.GO;
    this.key = 0;
    this.request = null;
    this.line = "";
    this.change = 0;
    this.hasSeenMemory = false;
    this.secrets = List.of();
    this.changed = Set.of();
  }

  Position(Position before, Reply reply, long key, Segment segment) {
    this.digest = Hashes.of(before.digest, key);
    this.before = before;
    this.reply = reply;
    this.key = key;
    this.request = segment.request();
    this.line = segment.line();
    this.change = segment.change();
    this.hasSeenMemory = segment.hasSeenMemory();
    this.secrets = segment.secrets();
    this.changed = segment.changed();
  }

  /** Returns the positions from the first that has a request up to this one. */
  List<Position> path() {
    Deque<Position> path = new ArrayDeque<>();
    for (Position at = this; at.before != null; at = at.before) {
      path.push(at);
    }
    return List.copyOf(path);
  }
}
