package dev.testlab.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Local;
import dev.testlab.internal.semantics.StepDescriber;
import dev.testlab.internal.semantics.StepTable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Says which nodes, fields and message types take the most distinct values, so that an unbounded
 * counter stands out.
 */
final class SizeHint {
  /** Describing a value is slow, so a large table is sampled. */
  private static final int MAX_SAMPLE = 3_000;

  private static final int SHOWN = 3;

  private SizeHint() {}

  static List<String> find(StepTable table) {
    StepDescriber describer = new StepDescriber(table);
    Map<String, Integer> nodes = new TreeMap<>();
    Map<String, Set<Value>> fields = new TreeMap<>();
    for (int id = 0; id < table.localCount(); id++) {
      Local local = table.local(id);
      String node = table.nameOf(local.node);
      // Each node has one local that stands for not having started.
      nodes.put(node, nodes.getOrDefault(node, -1) + 1);
      if (isSampled(id, table.localCount())) {
        describer
            .state(local)
            .forEach(
                (field, value) ->
                    fields.computeIfAbsent(node + "." + field, name -> new HashSet<>()).add(value));
      }
    }
    Map<String, Set<Value>> messages = new TreeMap<>();
    for (int id = 0; id < table.eventCount(); id++) {
      if (table.event(id).kind == Event.Kind.MESSAGE && isSampled(id, table.eventCount())) {
        messages
            .computeIfAbsent(describer.typeOf(table.event(id)), type -> new HashSet<>())
            .add(describer.value(table.event(id)));
      }
    }
    return List.of(
        "to make the model smaller, look at what has the most distinct values. Nodes: "
            + top(nodes, false)
            + ". Fields: "
            + top(sizes(fields), table.localCount() > MAX_SAMPLE)
            + ". Messages: "
            + top(sizes(messages), table.eventCount() > MAX_SAMPLE)
            + (messages.isEmpty()
                ? ""
                : ". If all these are small, messages may be piling up in flight: bound each"
                    + " retry"));
  }

  private static boolean isSampled(int id, int count) {
    return count <= MAX_SAMPLE || Long.remainderUnsigned(Hashes.of(id, 0), count) < MAX_SAMPLE;
  }

  private static Map<String, Integer> sizes(Map<String, Set<Value>> values) {
    Map<String, Integer> sizes = new TreeMap<>();
    values.forEach((name, distinct) -> sizes.put(name, distinct.size()));
    return sizes;
  }

  private static String top(Map<String, Integer> counts, boolean isSample) {
    return counts.isEmpty()
        ? "none"
        : counts.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .limit(SHOWN)
            .map(entry -> entry.getKey() + " " + entry.getValue() + (isSample ? "+" : ""))
            .collect(joining(", "));
  }
}
