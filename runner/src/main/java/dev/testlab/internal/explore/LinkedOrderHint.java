package dev.testlab.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Local;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Points out nodes whose states differ only in the order of a linked set or map. */
final class LinkedOrderHint {
  private static final int MAX_LOCALS = 5_000;

  private LinkedOrderHint() {}

  static List<Statement> find(Semantics semantics) {
    StepDescriber describer = semantics.describer();
    if (!describer.hasMetLinkedOrder()) {
      return List.of();
    }
    Map<List<Object>, Local> byContent = new HashMap<>();
    Map<Integer, Statement> notes = new TreeMap<>();
    for (int id = 0; id < Math.min(MAX_LOCALS, semantics.parts.localCount()); id++) {
      Local local = semantics.parts.local(id);
      if (local.isUnborn() || notes.containsKey(local.node)) {
        continue;
      }
      Local twin =
          byContent.putIfAbsent(
              List.of(
                  local.node,
                  List.of(local.timers),
                  ByteBuffer.wrap(describer.ignoringLinkedOrder(local))),
              local);
      if (twin != null) {
        Map<String, Value> one = describer.state(twin);
        Map<String, Value> other = describer.state(local);
        String fields =
            one.keySet().stream()
                .filter(field -> !Objects.equals(one.get(field), other.get(field)))
                .collect(joining(", "));
        notes.put(
            local.node, Note.LINKED_ORDER.of(semantics.definition.nameOf(local.node), fields));
      }
    }
    return List.copyOf(notes.values());
  }
}
