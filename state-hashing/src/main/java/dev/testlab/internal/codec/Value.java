package dev.testlab.internal.codec;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An object's content as plain data. It names classes only as text, and is the same in every JVM.
 */
public sealed interface Value {
  /** Orders by {@link #show}. Values that show alike, such as 1 and "1", still get one order. */
  Comparator<Value> ORDER = Comparator.comparing(Value::show).thenComparing(Object::toString);

  /** Null, a boolean or a finite number, as JSON spells it. */
  record Literal(String text) implements Value {}

  /** A string. */
  record Text(String text) implements Value {}

  /** A value shown by its name alone: an enum constant, an address, a date. */
  record Symbol(String text) implements Value {}

  /** A list, an array, or any other collection with an order of its own. */
  record Sequence(List<Value> elements) implements Value {}

  /** A set. One with no order of its own is sorted by {@link #show}. */
  record Members(List<Value> elements) implements Value {}

  /** A map. One with no order of its own is sorted by {@link #show}. */
  record Table(List<Map.Entry<Value, Value>> entries) implements Value {}

  /** A record or another object, under its simple class name. */
  record Struct(String type, Map<String, Value> fields) implements Value {}

  /** Returns the values directly inside this one. A map's are its keys and values in turn. */
  default List<Value> parts() {
    if (this instanceof Sequence sequence) {
      return sequence.elements();
    } else if (this instanceof Members members) {
      return members.elements();
    } else if (this instanceof Table table) {
      return table.entries().stream()
          .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
          .toList();
    }
    return this instanceof Struct struct ? List.copyOf(struct.fields().values()) : List.of();
  }

  /** Returns a copy in which {@code change} has replaced each of the {@link #parts}. */
  default Value mapParts(UnaryOperator<Value> change) {
    if (this instanceof Sequence sequence) {
      return new Sequence(sequence.elements().stream().map(change).toList());
    } else if (this instanceof Members members) {
      return new Members(members.elements().stream().map(change).toList());
    } else if (this instanceof Table table) {
      return new Table(
          table.entries().stream()
              .map(entry -> Map.entry(change.apply(entry.getKey()), change.apply(entry.getValue())))
              .toList());
    } else if (this instanceof Struct struct) {
      Map<String, Value> fields = new LinkedHashMap<>(struct.fields());
      fields.replaceAll((name, field) -> change.apply(field));
      return new Struct(struct.type(), fields);
    }
    return this;
  }

  /** Returns the short form that people read, such as {@code Pay[m1/k1]} or {@code {a=1}}. */
  default String show() {
    if (this instanceof Literal literal) {
      return literal.text();
    } else if (this instanceof Text text) {
      return text.text().isEmpty() ? "\"\"" : text.text();
    } else if (this instanceof Symbol symbol) {
      return symbol.text();
    } else if (this instanceof Sequence sequence) {
      return join(sequence.elements(), "[", "]");
    } else if (this instanceof Members members) {
      return join(members.elements(), "{", "}");
    } else if (this instanceof Table table) {
      return table.entries().stream()
          .map(entry -> entry.getKey().show() + "=" + entry.getValue().show())
          .collect(joining(", ", "{", "}"));
    }
    Struct struct = (Struct) this;
    return struct.type()
        + (struct.fields().isEmpty() ? "" : join(struct.fields().values(), "[", "]"));
  }

  private static String join(Collection<Value> values, String open, String close) {
    StringJoiner text = new StringJoiner(", ", open, close);
    for (Value value : values) {
      text.add(value.show());
    }
    return text.toString();
  }
}
