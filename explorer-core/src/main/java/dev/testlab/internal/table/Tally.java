package dev.testlab.internal.table;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which sorts of message a search has delivered, and which faults it has taken. Threads share it.
 */
public final class Tally {

  // The flags that end a saved tally.
  private static final int HAS_COMPLETION = 1;
  private static final int UNDECIDED_FOLLOW = 2;
  private static final int WIDE_DRAWS_FOLLOW = 4;

  public final Set<String> sent = ConcurrentHashMap.newKeySet();
  public final Set<String> delivered = ConcurrentHashMap.newKeySet();
  public final Set<String> faults = ConcurrentHashMap.newKeySet();
  private final Set<String> triggered = ConcurrentHashMap.newKeySet();
  private final Set<String> undecided = ConcurrentHashMap.newKeySet();
  private final Set<String> wideDraws = ConcurrentHashMap.newKeySet();

  /** Whether any client completed an operation. */
  public volatile boolean hasCompletion;

  public void noteTrigger(PropertySpec property) {
    triggered.add(property.name());
  }

  /** Tells whether a {@code leadsTo} ever had to wait for its response. */
  public boolean wasTriggered(PropertySpec property) {
    return triggered.contains(property.name());
  }

  public void noteWideDraw(String line) {
    wideDraws.add(line);
  }

  /** Returns the lines at which a draw had too many values to try each. */
  public Set<String> wideDraws() {
    return Set.copyOf(wideDraws);
  }

  public void noteUndecided(PropertySpec property) {
    undecided.add(property.name());
  }

  /** Returns the properties for which the search past {@code limitTimers} ran out of states. */
  public List<String> undecided() {
    return undecided.stream().sorted().toList();
  }

  public void save(Packer out) {
    List.of(sent, delivered, faults, triggered).forEach(names -> out.each(names, out::text));
    List<String> open = undecided();
    Set<String> lines = wideDraws();
    out.number(
        (hasCompletion ? HAS_COMPLETION : 0)
            | (open.isEmpty() ? 0 : UNDECIDED_FOLLOW)
            | (lines.isEmpty() ? 0 : WIDE_DRAWS_FOLLOW));
    if (!open.isEmpty()) {
      out.each(open, out::text);
    }
    if (!lines.isEmpty()) {
      out.each(lines, out::text);
    }
  }

  /** Adds what another tally has saved. */
  public void absorb(Unpacker in) {
    List.of(sent, delivered, faults, triggered).forEach(names -> names.addAll(in.list(in::text)));
    int flags = in.count();
    if ((flags & HAS_COMPLETION) != 0) {
      hasCompletion = true;
    }
    if ((flags & UNDECIDED_FOLLOW) != 0) {
      undecided.addAll(in.list(in::text));
    }
    if ((flags & WIDE_DRAWS_FOLLOW) != 0) {
      wideDraws.addAll(in.list(in::text));
    }
  }
}
