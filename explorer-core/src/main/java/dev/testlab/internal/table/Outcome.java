package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way that a handler can end.
 *
 * @param next the node's state afterwards; if it threw, the state before
 * @param sends in an order that is equal whenever the network cannot tell the difference
 * @param reports what it told the hidden node of history, in order
 * @param interruptions how many restarts struck inside the handler and the onStarts after it
 * @param thrown the class of what it threw; messages often differ from run to run
 */
public record Outcome(
    Local next,
    List<Event> sends,
    List<Event> reports,
    int interruptions,
    @Nullable String thrown) {
  public Outcome(Local next, List<Event> sends, int interruptions, @Nullable String thrown) {
    this(next, sends, List.of(), interruptions, thrown);
  }

  // Written out because the generated ones are slow to link, and every run pays for that.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome that
        && next == that.next
        && sends.equals(that.sends)
        && reports.equals(that.reports)
        && interruptions == that.interruptions
        && Objects.equals(thrown, that.thrown);
  }

  @Override
  public int hashCode() {
    return 31 * next.id() + sends.hashCode();
  }

  /**
   * Hashes all but the next local, by content. The order of sends to one node counts only in a
   * queue.
   */
  public long outputsHash(boolean isFifo) {
    long hash =
        Event.hash(Hashes.of(interruptions, thrown == null ? 0 : Hashes.of(thrown)), reports);
    for (Event sent : sends) {
      hash = isFifo ? Hashes.of(hash, sent.hash) : hash + sent.hash;
    }
    return hash;
  }
}
