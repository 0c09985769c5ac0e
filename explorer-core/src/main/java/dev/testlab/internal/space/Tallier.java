package dev.testlab.internal.space;

import dev.testlab.Node;
import dev.testlab.internal.model.History;
import dev.testlab.internal.node.NodeClass;
import dev.testlab.internal.node.Nodes;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Tally;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * One thread's way to add to the {@link Tally}, and to ask what that lacks. Hot, for a move that is
 * no news.
 */
public final class Tallier {
  private final Nodes nodes;
  private final Tally tally;
  private final StepDescriber describer;
  private final boolean[] spent;

  Tallier(Nodes nodes) {
    this.nodes = nodes;
    this.tally = nodes.tally;
    this.describer = new StepDescriber(nodes);
    this.spent = new boolean[nodes.faults.layout.messages];
  }

  /** Notes a message that a reachable state could deliver. */
  public void noteDelivery(Event event) {
    if (!event.isDeliveryTallied) {
      tally.delivered.add(describer.shownLabelOf(event));
      event.isDeliveryTallied = true;
    }
  }

  /** Notes a move that a reachable state can make. */
  public void note(Move move) {
    if (!move.fault.loses()) {
      noteDelivery(move.event);
    }
    for (int counter : move.spends) {
      if (!spent[counter]) {
        spent[counter] = true;
        tally.faults.add(nodes.faults.nameOf(counter));
      }
    }
    for (int i = 0; i < move.reports.size() && !tally.hasCompletion; i++) {
      if (describer.labelOf(move.reports.get(i)).equals(History.Return.class.getSimpleName())) {
        tally.hasCompletion = true;
      }
    }
    if (move.from.extras != move.next.extras && move.hasFault()) {
      tally.faults.addAll(nodes.faults.namesInside(move));
    }
  }

  /** Notes what a move sends, for a search that may end a run before it is delivered. */
  public void noteSends(Move move) {
    for (int id : move.sends) {
      Event message = nodes.table.event(id);
      if (!message.isSendTallied) {
        tally.sent.add(describer.shownLabelOf(message));
        message.isSendTallied = true;
      }
    }
  }

  /** Returns the faults that have a budget, and that no run spent any of. */
  public List<String> faultsNeverTaken() {
    return nodes.faults.names().stream().filter(fault -> !tally.faults.contains(fault)).toList();
  }

  /**
   * Returns the sorts that no node got, of those that were sent or that some node's type of message
   * allows.
   */
  public List<String> neverDelivered() {
    Set<String> sorts = new TreeSet<>(tally.sent);
    for (NodeClass node : nodes.classes) {
      addDeclared(node.declaredType(), sorts);
    }
    sorts.removeAll(tally.delivered);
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
}
