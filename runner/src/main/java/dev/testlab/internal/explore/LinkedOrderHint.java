package dev.testlab.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.semantics.Local;
import dev.testlab.internal.semantics.StepDescriber;
import dev.testlab.internal.semantics.StepTable;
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

  static List<String> find(StepTable table) {
    StepDescriber describer = new StepDescriber(table);
    if (!describer.hasMetLinkedOrder()) {
      return List.of();
    }
    Map<List<Object>, Local> byContent = new HashMap<>();
    Map<Integer, String> notes = new TreeMap<>();
    for (int id = 0; id < Math.min(MAX_LOCALS, table.localCount()); id++) {
      Local local = table.local(id);
      if (local == table.unborn(local.node) || notes.containsKey(local.node)) {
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
            local.node,
            "some states of node "
                + table.nameOf(local.node)
                + " differ only in the linked order of "
                + fields
                + "; if that order does not matter, a HashSet or HashMap gives fewer states");
      }
    }
    return List.copyOf(notes.values());
  }
}
