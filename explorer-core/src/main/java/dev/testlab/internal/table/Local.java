package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Interned;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one node: its fields, its armed timers and its {@link Extras}. Locals are interned,
 * and each holds its own row of the step table.
 */
public final class Local extends Interned<Local> {
  private static final VarHandle ROW = MethodHandles.arrayElementVarHandle(Move[].class);
  private static final Move[] EMPTY_ROW = new Move[1];
  private static final int FIRST_ROW_LENGTH = 8;

  /** Up to here a row grows rather than let two events collide, so that a lookup is one load. */
  private static final int DIRECT_ROW_LENGTH = 64;

  static final byte[] UNBORN = {-1};

  public final int node;

  /** In the order of {@link Event#BY_CONTENT}. Never changed. */
  public final Event[] timers;

  /** Those of the timers that can fire: the others wait for one with a shorter delay. */
  public final Event[] ready;

  public final byte[] fields;
  public final Extras extras;

  /** Of an opaque node that is up. Its fields are then a hash of this. */
  public final @Nullable Past past;

  /** Found on first need. */
  public volatile @Nullable PropertyValues propertyValues;

  /** Open addressing by {@link Event#slot}, with at least one place free. */
  private volatile @Nullable Move[] row = EMPTY_ROW;

  private int rowSize;

  Local(int node, byte[] fields, Event[] timers, Extras extras, @Nullable Past past, long hash) {
    super(hash);
    this.extras = extras;
    this.past = past;
    this.node = node;
    this.fields = fields;
    this.timers = timers;
    this.ready = extras.schedule.ready(timers);
  }

  @Override
  protected boolean hasContentOf(Local other) {
    return node == other.node
        && Arrays.equals(fields, other.fields)
        && Arrays.equals(timers, other.timers)
        && extras.hasContentOf(other.extras);
  }

  public boolean isUnborn() {
    return Arrays.equals(fields, UNBORN);
  }

  public boolean isDown() {
    return extras.isDown;
  }

  public boolean isArmed(Event timer) {
    return isAmong(timer, timers);
  }

  public boolean canFire(Event timer) {
    return isAmong(timer, ready);
  }

  private static boolean isAmong(Event timer, Event[] timers) {
    for (Event armed : timers) {
      if (armed == timer) {
        return true;
      }
    }
    return false;
  }

  /** Returns the first move of the step on {@code event}, if the table has that step. Hot. */
  public @Nullable Move known(Event event) {
    @Nullable Move[] places = row;
    for (int index = event.slot; ; index++) {
      // A plain read will do: the fields of a move are final, and a stale null is only a miss.
      Move move = places[index & (places.length - 1)];
      if (move == null || move.event == event) {
        return move;
      }
    }
  }

  /** Returns the first move of each step that the table has from here. */
  public List<Move> knownSteps() {
    List<Move> steps = new ArrayList<>();
    for (Move move : row) {
      if (move != null) {
        steps.add(move);
      }
    }
    return steps;
  }

  /** Stores a step, and returns it, or the one that another thread stored first. */
  public synchronized Move remember(Move first) {
    Move earlier = known(first.event);
    if (earlier != null) {
      return earlier;
    }
    rowSize++;
    while (isTooSmallFor(first.event)) {
      @Nullable Move[] larger = new Move[Math.max(FIRST_ROW_LENGTH, 2 * row.length)];
      for (Move move : row) {
        if (move != null) {
          place(move, larger);
        }
      }
      row = larger;
    }
    place(first, row);
    return first;
  }

  private boolean isTooSmallFor(Event event) {
    int length = row.length;
    return length < DIRECT_ROW_LENGTH
        ? rowSize >= length || row[event.slot & (length - 1)] != null
        : rowSize > length / 2;
  }

  private static void place(Move move, @Nullable Move[] places) {
    int index = move.event.slot;
    while (places[index & (places.length - 1)] != null) {
      index++;
    }
    ROW.setRelease(places, index & (places.length - 1), move);
  }

  /** Returns the timers that the node has set, due or not. */
  public List<Event> armedTimers() {
    return Stream.of(timers).filter(timer -> timer.kind == Event.Kind.TIMER).toList();
  }
}
