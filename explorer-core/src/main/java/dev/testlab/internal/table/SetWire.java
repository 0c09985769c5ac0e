package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Interner;
import java.util.Arrays;
import java.util.List;

/** The network of {@code duplicating()}: a set, sorted by id, that delivery never shrinks. */
final class SetWire extends Wire {
  SetWire(Interner<Event> events) {
    super(events);
  }

  @Override
  public void normalize(List<Event> sends) {
    sortDistinct(sends);
  }

  static void sortDistinct(List<Event> sends) {
    sends.sort(BY_ID);
    for (int i = sends.size() - 1; i > 0; i--) {
      if (sends.get(i) == sends.get(i - 1)) {
        sends.remove(i);
      }
    }
  }

  @Override
  public int deliverable(int[] states, int from, int to, int[] out, int count) {
    System.arraycopy(states, from, out, count, to - from);
    return count + to - from;
  }

  @Override
  public int write(int[] states, int from, int to, Move move, int[] out, int outAt) {
    int end = outAt;
    int next = from;
    for (int sent : move.sends) {
      while (next < to && states[next] < sent) {
        out[end++] = states[next++];
      }
      if (next == to || states[next] != sent) {
        out[end++] = sent;
      }
    }
    System.arraycopy(states, next, out, end, to - next);
    return end + to - next;
  }

  @Override
  public boolean isFixed(Move move) {
    return move.sends.length == 0;
  }

  @Override
  public long change(int[] states, int from, int to, Move move) {
    long change = 0;
    for (int sent : move.sends) {
      if (Arrays.binarySearch(states, from, to, sent) < 0) {
        change += events.get(sent).hash;
      }
    }
    return change;
  }

  @Override
  public boolean changesNothing(int[] states, int from, int to, Move move) {
    if (move.next != move.from || !move.plain || move.event.kind != Event.Kind.MESSAGE) {
      return false;
    }
    for (int sent : move.sends) {
      if (Arrays.binarySearch(states, from, to, sent) < 0) {
        return false;
      }
    }
    return true;
  }
}
