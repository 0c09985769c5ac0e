package dev.testlab.internal.semantics;

import dev.testlab.Node;
import dev.testlab.internal.model.History;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.World;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Which sorts of message a search has delivered, and which faults it has taken. Threads share it.
 */
public final class Tally {
  private static final String TEARS = "torn writes";
  private static final String CORRUPTIONS = "disk corruptions";

  // The flags that end a saved tally.
  private static final int HAS_COMPLETION = 1;
  private static final int UNDECIDED_FOLLOW = 2;
  private static final int WIDE_DRAWS_FOLLOW = 4;

  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final Set<String> delivered = ConcurrentHashMap.newKeySet();
  private final Set<String> faults = ConcurrentHashMap.newKeySet();
  private final Set<String> triggered = ConcurrentHashMap.newKeySet();
  private final Set<String> undecided = ConcurrentHashMap.newKeySet();
  private final Set<String> wideDraws = ConcurrentHashMap.newKeySet();
  private volatile boolean hasCompletion;

  /** One thread's way to add to the tally. Hot, for a move that is no news. */
  final class Clerk {
    private final StepTable table;
    private final StepDescriber describer;
    private final boolean hasDiskFaults;
    private final boolean[] spent;

    Clerk(StepTable table) {
      this.table = table;
      this.describer = new StepDescriber(table);
      this.hasDiskFaults = !table.definition.world().diskFaults.isEmpty();
      this.spent = new boolean[table.layout.messages];
    }

    void noteDelivery(Event event) {
      if (!event.isDeliveryTallied) {
        delivered.add(describer.shownLabelOf(event));
        event.isDeliveryTallied = true;
      }
    }

    void note(Move move) {
      if (!move.fault.loses()) {
        noteDelivery(move.event);
      }
      for (int counter : move.spends) {
        if (!spent[counter]) {
          spent[counter] = true;
          faults.add(table.layout.counterName(counter));
        }
      }
      for (int i = 0; i < move.reports.size() && !hasCompletion; i++) {
        if (describer.labelOf(move.reports.get(i)).equals(History.Return.class.getSimpleName())) {
          hasCompletion = true;
        }
      }
      if (hasDiskFaults) {
        noteDisk(move.from.extras, move.next.extras);
      }
    }

    private void noteDisk(Extras before, Extras after) {
      if (after.tears > before.tears) {
        faults.add(TEARS);
      }
      if (after.corruptions > before.corruptions) {
        faults.add(CORRUPTIONS);
      }
    }

    void noteSends(Move move) {
      for (int id : move.sends) {
        Event message = table.event(id);
        if (!message.isSendTallied) {
          sent.add(describer.shownLabelOf(message));
          message.isSendTallied = true;
        }
      }
    }
  }

  void noteTrigger(PropertySpec property) {
    triggered.add(property.name());
  }

  /** Tells whether a {@code leadsTo} ever had to wait for its response. */
  public boolean wasTriggered(PropertySpec property) {
    return triggered.contains(property.name());
  }

  void noteWideDraw(String line) {
    wideDraws.add(line);
  }

  /** Returns the lines at which a draw had too many values to try each. */
  public Set<String> wideDraws() {
    return Set.copyOf(wideDraws);
  }

  void noteUndecided(PropertySpec property) {
    undecided.add(property.name());
  }

  /** Returns the properties for which the search past {@code limitTimers} ran out of states. */
  public List<String> undecided() {
    return undecided.stream().sorted().toList();
  }

  /** Tells whether any client completed an operation. */
  public boolean hasCompletion() {
    return hasCompletion;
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

  /**
   * Returns the sorts that no node got, of those that were sent or that some node's type of message
   * allows.
   */
  public List<String> neverDelivered(StepTable table) {
    Set<String> sorts = new TreeSet<>(sent);
    for (NodeClass node : table.nodeClasses) {
      addDeclared(node.declaredType(), sorts);
    }
    sorts.removeAll(delivered);
    return List.copyOf(sorts);
  }

  private static void addDeclared(Class<?> node, Set<String> sorts) {
    for (Class<?> owner = node; owner != null; owner = owner.getSuperclass()) {
      for (Object parent : owner.getGenericInterfaces()) {
        if (parent instanceof ParameterizedType generic
            && generic.getRawType() == Node.class
            && generic.getActualTypeArguments()[0] instanceof Class<?> messages) {
          addSorts(messages, sorts);
        }
      }
    }
  }

  /** A type that anyone may extend has no list of its sorts. */
  private static void addSorts(Class<?> type, Set<String> sorts) {
    if (type.isEnum()) {
      Stream.of(type.getEnumConstants())
          .forEach(constant -> sorts.add(StepDescriber.sortOf(constant)));
    } else if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(subtype -> addSorts(subtype, sorts));
    } else if (Modifier.isFinal(type.getModifiers()) && type != String.class) {
      sorts.add(type.getSimpleName());
    }
  }

  /** Returns the faults that have a budget, and that no run spent any of. */
  public List<String> faultsNeverTaken(StepTable table) {
    List<String> declared = new ArrayList<>();
    for (int counter = table.layout.counters; counter < table.layout.messages; counter++) {
      declared.add(table.layout.counterName(counter));
    }
    for (World.DiskFaults disk : table.definition.world().diskFaults.values()) {
      declared.addAll(disk.tears() > 0 ? List.of(TEARS) : List.of());
      declared.addAll(disk.corruptions() > 0 ? List.of(CORRUPTIONS) : List.of());
    }
    return declared.stream().distinct().filter(fault -> !faults.contains(fault)).toList();
  }
}
