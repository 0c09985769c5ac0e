package dev.testlab.internal.reports;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trace in the Informal Trace Format, with a variable for each field of each node. ITF is typed
 * and has no null, so a field whose values have no one type is given as text.
 */
final class Itf {
  private Itf() {}

  static String render(Story story) {
    // By node and field: the value in each state, or null before it has one.
    Map<List<String>, List<@Nullable Value>> columns = new LinkedHashMap<>();
    int states = story.trace.steps().size() + 1;
    for (int row = 0; row < story.rows.size(); row++) {
      TraceStep step = story.rows.get(row);
      int from = story.numberOf(row);
      step.effect()
          .changes()
          .forEach(
              (field, value) ->
                  Collections.fill(
                      columns
                          .computeIfAbsent(
                              List.of(step.cause().node(), field),
                              unused -> new ArrayList<>(Collections.nCopies(states, null)))
                          .subList(from, states),
                      value));
    }
    List<Map<String, Object>> tree =
        IntStream.range(0, states).mapToObj(index -> emptyState(story, index)).toList();
    Map<String, String> types = new LinkedHashMap<>();
    Map<String, String> origins = new LinkedHashMap<>();
    columns.forEach(
        (origin, values) -> {
          String name = identifier(String.join("_", origin), types.keySet());
          origins.put(name, String.join(".", origin));
          Value empty =
              values.get(states - 1) instanceof Value.Table
                  ? new Value.Table(List.of())
                  : new Value.Members(List.of());
          String type =
              typeOf(values.stream().map(value -> value != null ? value : empty).toList());
          types.put(name, type != null ? type : "Str");
          for (int index = 0; index < states; index++) {
            Value value = Objects.requireNonNullElse(values.get(index), empty);
            tree.get(index)
                .put(name, new Json.Inline(type != null ? convert(value) : value.show()));
          }
        });
    Map<String, Object> root = new LinkedHashMap<>();
    root.put(
        "#meta",
        new TreeMap<>(
            Map.of(
                "format",
                "ITF",
                "source",
                story.trace.origin().model(),
                "description",
                story.trace.invariant(),
                "varTypes",
                types,
                "varOrigins",
                origins)));
    root.put("vars", List.copyOf(types.keySet()));
    root.put("states", tree);
    if (story.trace.loop() != Trace.NO_LOOP) {
      root.put("loop", story.trace.loop());
    }
    return Json.write(root);
  }

  private static Map<String, Object> emptyState(Story story, int index) {
    Map<String, Object> meta = new LinkedHashMap<>(Map.of("index", index));
    if (index > 0) {
      meta.put("node", story.trace.steps().get(index - 1).cause().node());
      meta.put("event", story.trace.steps().get(index - 1).show());
    }
    return new LinkedHashMap<>(Map.of("#meta", new Json.Inline(meta)));
  }

  private static String identifier(String text, Set<String> taken) {
    String name =
        text.replaceAll("\\W+", "_")
            .replaceAll("_+", "_")
            .replaceAll("^_|_$", "")
            .replaceFirst("^(?![A-Za-z])", "v");
    String unique = name;
    for (int number = 2; taken.contains(unique); number++) {
      unique = name + "_" + number;
    }
    return unique;
  }

  /**
   * Returns the one type of all {@code values} as Apalache writes it, or null if they have none.
   */
  private static @Nullable String typeOf(List<Value> values) {
    List<String> sorts = values.stream().map(Itf::sortOf).distinct().toList();
    if (sorts.size() != 1) {
      return sorts.isEmpty() ? "Str" : null;
    }
    List<Value> parts = values.stream().flatMap(value -> value.parts().stream()).toList();
    return switch (sorts.get(0)) {
      case "Seq", "Set" -> format(sorts.get(0) + "(%s)", typeOf(parts));
      case "Map" ->
          format("(%s -> %s)", typeOf(everyOther(parts, 0)), typeOf(everyOther(parts, 1)));
      case "Variant" -> variantOf(values.stream().map(Value.Struct.class::cast).toList());
      case "None" -> null;
      default -> sorts.get(0);
    };
  }

  private static String sortOf(Value value) {
    if (value instanceof Value.Literal literal) {
      return literal.text().matches("-?\\d+")
          ? "Int"
          : literal.text().matches("true|false") ? "Bool" : "None";
    } else if (value instanceof Value.Struct struct) {
      return Stream.concat(Stream.of(struct.type()), struct.fields().keySet().stream())
              .allMatch(name -> name.matches("[A-Za-z_]\\w*"))
          ? "Variant"
          : "None";
    }
    return value instanceof Value.Sequence
        ? "Seq"
        : value instanceof Value.Members ? "Set" : value instanceof Value.Table ? "Map" : "Str";
  }

  private static @Nullable String variantOf(List<Value.Struct> structs) {
    StringJoiner options = new StringJoiner(" | ");
    for (List<Value.Struct> alike :
        structs.stream()
            .collect(Collectors.groupingBy(Value.Struct::type, TreeMap::new, Collectors.toList()))
            .values()) {
      Set<String> names = alike.get(0).fields().keySet();
      StringJoiner fields = new StringJoiner(", ", "{ ", " }");
      for (String name : names) {
        String type =
            alike.stream().allMatch(struct -> struct.fields().keySet().equals(names))
                ? typeOf(
                    alike.stream()
                        .map(struct -> requireNonNull(struct.fields().get(name)))
                        .toList())
                : null;
        if (type == null) {
          return null;
        }
        fields.add(name + ": " + type);
      }
      options.add(alike.get(0).type() + "(" + fields + ")");
    }
    return options.toString();
  }

  private static List<Value> everyOther(List<Value> values, int first) {
    return IntStream.range(0, values.size() / 2)
        .mapToObj(pair -> values.get(2 * pair + first))
        .toList();
  }

  private static @Nullable String format(String pattern, @Nullable String... types) {
    return Stream.of(types).anyMatch(Objects::isNull)
        ? null
        : String.format(pattern, (Object[]) types);
  }

  private static Object convert(Value value) {
    List<Object> parts = value.parts().stream().map(Itf::convert).toList();
    if (value instanceof Value.Struct struct) {
      Map<String, Object> fields = new LinkedHashMap<>();
      struct.fields().keySet().forEach(name -> fields.put(name, parts.get(fields.size())));
      return new TreeMap<>(Map.of("tag", struct.type(), "value", fields));
    }
    return switch (sortOf(value)) {
      case "Int" -> Map.of("#bigint", value.show());
      case "Bool" -> Boolean.valueOf(value.show());
      case "Seq" -> parts;
      case "Set" -> Map.of("#set", parts);
      case "Map" ->
          Map.of(
              "#map",
              IntStream.range(0, parts.size() / 2)
                  .mapToObj(pair -> parts.subList(2 * pair, 2 * pair + 2))
                  .toList());
      default -> value instanceof Value.Text text ? text.text() : value.show();
    };
  }
}
