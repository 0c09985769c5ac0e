package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.calls.Request.Local;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.jvm.Learned;
import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.SynchronousQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a step of each access by one task to a place that calls share. A place counts as shared
 * once some call has been seen to change it there after the app was built.
 */
final class MemoryAccesses {
  private static final String SHARED = "memory:";

  /** After an access it looks for newly published objects at this many further hooks. */
  private static final int LOOKS_AFTER_AN_ACCESS = 20;

  boolean hasSeenMemory;

  /** The places that it has changed since its last request. */
  final Set<String> changedInStep = new TreeSet<>();

  private final TaskThread thread;
  private final RunningApp app;
  private final Learned learned;
  private int looks;

  MemoryAccesses(TaskThread thread) {
    this.thread = thread;
    this.app = thread.app;
    this.learned = app.host.jvm().learned;
  }

  boolean isShared(Object object) {
    return app.memory.contains(object);
  }

  private static boolean isKnown(Learned learned, String place) {
    return place.startsWith(Memory.TASKS) || learned.has(SHARED + place);
  }

  void beforeField(@Nullable Object owner, String name, boolean writes) {
    if (!isWatching()) {
      return;
    }
    String place = app.memory.placeOfField(owner, name, thread, kind -> isKnown(learned, kind));
    if (place != null && isKnown(learned, place)) {
      access((writes ? "writes " : "reads ") + place);
    } else if (place != null && writes) {
      throw thread.fail(learn(learned, Set.of(place)));
    }
  }

  void beforeUnknownAccess(String words) {
    if (isWatching()) {
      access(words);
    }
  }

  void beforeUse(Object object, boolean walks) {
    if (object instanceof SynchronousQueue
        && (isShared(object) || app.memory.isPartOfApp(object))) {
      thread.scope.beforeUncontrolled("a SynchronousQueue");
    }
    Memory.Use use = isWatching() ? app.memory.useOf(object, walks) : null;
    if (use != null && (use.isOpaque() || isKnown(learned, use.place() + Memory.CONTENT))) {
      // The JDK's synchronized classes take their own monitor, where no hook sees it.
      boolean waits = use.guard() == Memory.Guard.MONITOR;
      step(
          new Local(
              "uses " + use.place(),
              waits ? Local.Kind.WAIT : Local.Kind.ACCESS,
              0,
              use.guard() == Memory.Guard.THREAD_SAFE ? null : use),
          () -> !waits || !app.isHeldByOther(object, thread));
      hasSeenMemory = true;
    } else if (use != null && app.memory.hasChanged(use.place())) {
      // It may be about to undo the change, which the end of the step would then not see.
      throw thread.fail(learn(learned, Set.of(use.place() + Memory.CONTENT)));
    }
  }

  /**
   * The function of {@code compute} and its kin may take steps, and the map keeps its key locked.
   */
  void beforeChange(Object map, @Nullable Object key) {
    Memory.Use use =
        map instanceof ConcurrentHashMap && key != null && isWatching()
            ? app.memory.useOf(map, false)
            : null;
    if (use == null || !isKnown(learned, use.place() + Memory.CONTENT)) {
      beforeUse(map, false);
      return;
    }
    KeyLock lock = new KeyLock(app.memory.nameOfLock(map), requireNonNull(key));
    step(
        new Local("uses " + use.place(), Local.Kind.WAIT, 0),
        () -> !app.isHeldByOther(lock, thread));
    hasSeenMemory = true;
    thread.locks.add(
        new TaskThread.Held(
            lock,
            MemoryAccesses::isInsideMap,
            Hashes.of(Hashes.of(thread.getName()), app.memory.version())));
  }

  record KeyLock(long map, Object key) {}

  private static boolean isInsideMap() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getClassName().equals(ConcurrentHashMap.class.getName())));
  }

  private boolean isWatching() {
    if (app.isBuilding() || thread.isEnded) {
      return false;
    } else if (looks > 0) {
      Set<String> changed = app.memory.update();
      changedInStep.addAll(changed);
      looks = changed.isEmpty() ? looks - 1 : 0;
      Refinement news = newsIn(learned, changed);
      if (news != null) {
        throw thread.fail(news);
      }
    }
    return true;
  }

  /** Returns what to throw if some of the places that have changed were not known to be shared. */
  static @Nullable Refinement newsIn(Learned learned, Set<String> changed) {
    Set<String> unknown = new TreeSet<>(changed);
    unknown.removeIf(place -> isKnown(learned, place));
    return unknown.isEmpty() ? null : learn(learned, unknown);
  }

  private static Refinement learn(Learned learned, Set<String> places) {
    List<String> facts = new ArrayList<>(places.stream().map(place -> SHARED + place).toList());
    if (places.stream().anyMatch(place -> place.startsWith(Memory.ESCAPED))) {
      facts.add(App.HISTORY);
    }
    return learned.add(
        facts, "calls share " + String.join(" and ", places) + ", so each access is a step");
  }

  private void access(String words) {
    step(new Local(words, Local.Kind.ACCESS, 0), () -> true);
    hasSeenMemory = true;
  }

  /** Returns false if it was a wait that has timed out. */
  boolean step(Local request, BooleanSupplier isFree) {
    thread.isFree = isFree;
    boolean isOver = (Boolean) thread.ask(request);
    looks = LOOKS_AFTER_AN_ACCESS;
    return isOver;
  }
}
