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
  /**
   * Orders by {@link #show} without full names, which depend on what else a search has met. Values
   * that show alike, such as 1 and "1", still get one order.
   */
  Comparator<Value> ORDER =
      Comparator.comparing((Value value) -> show(value, false)).thenComparing(Object::toString);

  /** Null, a boolean or a finite number, as JSON spells it. */
  record Literal(String text) implements Value {}

  /** A string. */
  record Text(String text) implements Value {}

  /**
   * A value shown by its name alone: an enum constant, an address, a date.
   *
   * @param fullName as in a {@link Struct}
   */
  record Symbol(String text, String fullName) implements Value {
    public Symbol(String text) {
      this(text, "");
    }
  }

  /** A list, an array, or any other collection with an order of its own. */
  record Sequence(List<Value> elements) implements Value {}

  /** A set. One with no order of its own is sorted by {@link #show}. */
  record Members(List<Value> elements) implements Value {}

  /** A map. One with no order of its own is sorted by {@link #show}. */
  record Table(List<Map.Entry<Value, Value>> entries) implements Value {}

  /**
   * A record or another object, under its simple class name.
   *
   * @param fullName empty unless another class has that name too. No hash has it, and a replay does
   *     not require it
   */
  record Struct(String type, Map<String, Value> fields, String fullName) implements Value {
    public Struct(String type, Map<String, Value> fields) {
      this(type, fields, "");
    }
  }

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
      return new Struct(struct.type(), fields, struct.fullName());
    }
    return this;
  }

  /** Returns the short form that people read, such as {@code Pay[m1/k1]} or {@code {a=1}}. */
  default String show() {
    return show(this, true);
  }

  private static String show(Value value, boolean fullNames) {
    if (value instanceof Literal literal) {
      return literal.text();
    } else if (value instanceof Text text) {
      return text.text().isEmpty() ? "\"\"" : text.text();
    } else if (value instanceof Symbol symbol) {
      return fullNames && !symbol.fullName().isEmpty() ? symbol.fullName() : symbol.text();
    } else if (value instanceof Sequence sequence) {
      return join(sequence.elements(), "[", "]", fullNames);
    } else if (value instanceof Members members) {
      return join(members.elements(), "{", "}", fullNames);
    } else if (value instanceof Table table) {
      return table.entries().stream()
          .map(entry -> show(entry.getKey(), fullNames) + "=" + show(entry.getValue(), fullNames))
          .collect(joining(", ", "{", "}"));
    }
    Struct struct = (Struct) value;
    return (fullNames && !struct.fullName().isEmpty() ? struct.fullName() : struct.type())
        + (struct.fields().isEmpty() ? "" : join(struct.fields().values(), "[", "]", fullNames));
  }

  private static String join(
      Collection<Value> values, String open, String close, boolean fullNames) {
    StringJoiner text = new StringJoiner(", ", open, close);
    for (Value value : values) {
      text.add(show(value, fullNames));
    }
    return text.toString();
  }
}
