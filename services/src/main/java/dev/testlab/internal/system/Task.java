package dev.testlab.internal.system;

import dev.testlab.internal.calls.Position;
import dev.testlab.internal.hashing.Hashes;
import org.jspecify.annotations.Nullable;

/**
 * One thread of an app that has not ended: an attempt of a call, work handed to another thread, or
 * the factory.
 *
 * @param call null unless it is a call
 * @param start where each of its runs begins
 * @param runs how many of its runs have ended, if it is periodic
 * @param hasBegun whether it has taken a step
 * @param isWaiting whether its statement waits in the database
 * @param dueMillis when its sleep or wait is over
 */
record Task(
    String name,
    int app,
    Declarations.@Nullable CallSpec call,
    Position start,
    Position at,
    int runs,
    boolean hasBegun,
    boolean isWaiting,
    long dueMillis) {
  static Task at(Position start, String name, int app, Declarations.@Nullable CallSpec call) {
    return new Task(name, app, call, start, start, 0, false, false, 0);
  }

  Task movedTo(Position next, boolean isBegun, long due) {
    return new Task(name, app, call, start, next, runs, isBegun, false, due);
  }

  Task waiting() {
    return new Task(name, app, call, start, at, runs, true, true, 0);
  }

  /** Returns it before its next run. */
  Task again() {
    return new Task(name, app, call, start, start, runs + 1, false, false, 0);
  }

  /** Returns the call or app that it works for. */
  String owner() {
    int slash = name.indexOf('/');
    return slash < 0 ? name : name.substring(0, slash);
  }

  long digest(boolean countsRuns) {
    return Hashes.of(
        Hashes.of(at.digest, dueMillis),
        4L * (countsRuns ? runs : 0) + (hasBegun ? 2 : 0) + (isWaiting ? 1 : 0));
  }
}
