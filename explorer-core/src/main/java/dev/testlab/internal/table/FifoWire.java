package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interner;
import java.util.List;

/**
 * A FIFO network: one queue per sender and receiver, sorted by that pair, each oldest first. A
 * message's part of the fingerprint includes its position in its queue.
 */
final class FifoWire extends Wire {
  FifoWire(Interner<Event> events) {
    super(events);
  }

  @Override
  public void normalize(List<Event> sends) {
    sends.sort((a, b) -> Integer.compare(a.receiver, b.receiver));
  }

  @Override
  public int deliverable(int[] states, int from, int to, int[] out, int count) {
    int size = count;
    long previous = -1;
    for (int i = from; i < to; i++) {
      long link = link(states[i]);
      if (link != previous) {
        out[size++] = states[i];
      }
      previous = link;
    }
    return size;
  }

  @Override
  public int write(int[] states, int from, int to, Move move, int[] out, int outAt) {
    int end = outAt;
    int toSkip = move.consumed;
    for (int i = from; i < to; i++) {
      if (states[i] == toSkip) {
        toSkip = -1;
      } else {
        out[end++] = states[i];
      }
    }
    for (int sent : move.sends) {
      insert(sent, out, outAt, end++);
    }
    return end;
  }

  @Override
  public void arrange(int[] messages, int from, int to) {
    for (int end = from; end < to; end++) {
      insert(messages[end], messages, from, end);
    }
  }

  /**
   * Puts a message at the back of its queue among {@code messages[from..end)}, which grows by one.
   */
  private void insert(int message, int[] messages, int from, int end) {
    long link = link(message);
    int place = end;
    for (; place > from && link(messages[place - 1]) > link; place--) {
      messages[place] = messages[place - 1];
    }
    messages[place] = message;
  }

  @Override
  public boolean isFixed(Move move) {
    return move.consumed < 0 && move.sends.length == 0;
  }

  @Override
  public long change(int[] states, int from, int to, Move move) {
    long change = 0;
    long shortened = move.consumed < 0 ? -1 : link(move.consumed);
    for (int i = from, position = 0; i < to && shortened >= 0; i++) {
      if (link(states[i]) == shortened) {
        change += (position == 0 ? 0 : part(states[i], position - 1)) - part(states[i], position);
        position++;
      }
    }
    long previous = -1;
    int position = 0;
    for (int sent : move.sends) {
      long link = link(sent);
      if (link != previous) {
        position = length(states, from, to, link) - (link == shortened ? 1 : 0);
      }
      change += part(sent, position++);
      previous = link;
    }
    return change;
  }

  @Override
  public long hash(int[] states, int from, int to) {
    long sum = 0;
    long previous = -1;
    int position = 0;
    for (int i = from; i < to; i++) {
      long link = link(states[i]);
      position = link == previous ? position + 1 : 0;
      sum += part(states[i], position);
      previous = link;
    }
    return sum;
  }

  private int length(int[] states, int from, int to, long link) {
    int length = 0;
    for (int i = from; i < to; i++) {
      length += link(states[i]) == link ? 1 : 0;
    }
    return length;
  }

  private long part(int message, int position) {
    return Hashes.of(events.get(message).hash, position);
  }

  private long link(int message) {
    Event event = events.get(message);
    return (long) event.sender << Integer.SIZE | event.receiver;
  }
}
