package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Interner;
import java.util.Arrays;
import java.util.List;

/**
 * The network of {@code duplicating()} for a model that judges how runs end. Every message ever
 * sent may come again, but it is <em>owed</em> only from its send to its next delivery. The ids are
 * sorted, and that of an owed message stands twice.
 *
 * <p>A copy that is not owed, changes nothing at its node and sends nothing new is no step, though
 * it would make its replies owed again. That loses nothing: a state that owes less can make the
 * same steps, and is bound to fewer of them.
 */
final class OwingWire extends Wire {
  private static final int OWED = 2;

  OwingWire(Interner<Event> events) {
    super(events);
  }

  @Override
  public void normalize(List<Event> sends) {
    SetWire.sortDistinct(sends);
  }

  @Override
  int growth(int sends) {
    return OWED * sends;
  }

  @Override
  public int deliverable(int[] states, int from, int to, int[] out, int count) {
    return BagWire.listDistinct(states, from, to, out, count);
  }

  @Override
  public boolean isOwed(int[] states, int from, int to, int message) {
    return copies(states, from, to, message) == OWED;
  }

  private static int copies(int[] states, int from, int to, int message) {
    int place = Arrays.binarySearch(states, from, to, message);
    if (place < 0) {
      return 0;
    }
    boolean hasTwin =
        (place > from && states[place - 1] == message)
            || (place + 1 < to && states[place + 1] == message);
    return hasTwin ? OWED : 1;
  }

  @Override
  public int write(int[] states, int from, int to, Move move, int[] out, int outAt) {
    if (changesNothing(states, from, to, move)) {
      System.arraycopy(states, from, out, outAt, to - from);
      return outAt + to - from;
    }
    int delivered = move.event.id();
    int[] sends = move.sends;
    int end = outAt;
    int sent = 0;
    for (int next = from; next < to || sent < sends.length; ) {
      if (sent < sends.length && (next == to || sends[sent] <= states[next])) {
        int message = sends[sent++];
        out[end++] = message;
        out[end++] = message;
        while (next < to && states[next] == message) {
          next++;
        }
      } else {
        int message = states[next++];
        if (message != delivered || next == to || states[next] != message) {
          out[end++] = message;
        }
      }
    }
    return end;
  }

  @Override
  public boolean isFixed(Move move) {
    return move.sends.length == 0 && move.event.kind != Event.Kind.MESSAGE;
  }

  @Override
  public long change(int[] states, int from, int to, Move move) {
    long change = 0;
    for (int sent : move.sends) {
      change += (OWED - copies(states, from, to, sent)) * events.get(sent).hash;
    }
    boolean paysOff = isOwed(states, from, to, move.event.id()) && !sendsItself(move);
    return paysOff ? change - move.event.hash : change;
  }

  private static boolean sendsItself(Move move) {
    return Arrays.binarySearch(move.sends, move.event.id()) >= 0;
  }

  @Override
  public boolean changesNothing(int[] states, int from, int to, Move move) {
    if (move.next != move.from || !move.plain || move.event.kind != Event.Kind.MESSAGE) {
      return false;
    }
    int held = copies(states, from, to, move.event.id());
    for (int sent : move.sends) {
      if (copies(states, from, to, sent) < held) {
        return false;
      }
    }
    return held < OWED || sendsItself(move);
  }
}
