package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Interner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An unordered network: a multiset, sorted by id. */
final class BagWire extends Wire {
  BagWire(Interner<Event> events) {
    super(events);
  }

  @Override
  public void normalize(List<Event> sends) {
    sends.sort(BY_ID);
  }

  @Override
  public int deliverable(int[] states, int from, int to, int[] out, int count) {
    return listDistinct(states, from, to, out, count);
  }

  static int listDistinct(int[] states, int from, int to, int[] out, int count) {
    int size = count;
    int previous = -1;
    for (int i = from; i < to; i++) {
      int message = states[i];
      out[size] = message;
      size += (previous - message) >>> 31; // Adds 1 unless it is a repeat, with no branch.
      previous = message;
    }
    return size;
  }

  @Override
  public int write(int[] states, int from, int to, Move move, int[] out, int outAt) {
    int end = outAt;
    int consumed = move.consumed;
    if (consumed < 0) {
      System.arraycopy(states, from, out, outAt, to - from);
      end += to - from;
    } else {
      for (int i = from; i < to - 1; i++) {
        // From the consumed message on, each place takes its right neighbour.
        out[end++] = states[i + ((consumed - 1 - states[i]) >>> 31)];
      }
    }
    for (int sent : move.sends) {
      int place = end++;
      for (; place > outAt && out[place - 1] > sent; place--) {
        out[place] = out[place - 1];
      }
      out[place] = sent;
    }
    return end;
  }

  @Override
  public boolean isFixed(Move move) {
    return true;
  }

  @Override
  long fixedChange(@Nullable Event consumed, List<Event> sends) {
    long change = consumed == null ? 0 : -consumed.hash;
    for (Event sent : sends) {
      change += sent.hash;
    }
    return change;
  }
}
