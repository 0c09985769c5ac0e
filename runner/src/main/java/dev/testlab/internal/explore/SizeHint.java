package dev.testlab.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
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

  static List<Statement> find(Semantics semantics) {
    StepDescriber describer = semantics.describer();
    Map<String, Integer> nodes = new TreeMap<>();
    Map<String, Set<Value>> fields = new TreeMap<>();
    for (int id = 0; id < semantics.parts.localCount(); id++) {
      Local local = semantics.parts.local(id);
      String node = semantics.definition.nameOf(local.node);
      // Each node has one local that stands for not having started.
      nodes.put(node, nodes.getOrDefault(node, -1) + 1);
      if (isSampled(id, semantics.parts.localCount())) {
        describer
            .state(local)
            .forEach(
                (field, value) ->
                    fields.computeIfAbsent(node + "." + field, name -> new HashSet<>()).add(value));
      }
    }
    Map<String, Set<Value>> messages = new TreeMap<>();
    for (int id = 0; id < semantics.parts.eventCount(); id++) {
      if (semantics.parts.event(id).kind == Event.Kind.MESSAGE
          && isSampled(id, semantics.parts.eventCount())) {
        messages
            .computeIfAbsent(describer.typeOf(semantics.parts.event(id)), type -> new HashSet<>())
            .add(describer.value(semantics.parts.event(id)));
      }
    }
    Note note = messages.isEmpty() ? Note.LARGEST_PARTS : Note.LARGEST_PARTS_OR_RETRIES;
    return List.of(
        note.of(
            top(nodes, false),
            top(sizes(fields), semantics.parts.localCount() > MAX_SAMPLE),
            top(sizes(messages), semantics.parts.eventCount() > MAX_SAMPLE)));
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
