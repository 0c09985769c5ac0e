package dev.testlab.live;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The code that one node runs for one event, while it is being generated. */
final class Handler {
  enum Event {
    START,
    TIMER,
    NOTE,
    PARCEL,
    BATCH
  }

  final int id;
  final int node;
  final Event event;
  final List<String> statements = new ArrayList<>();

  /** The handlers of the messages and timers that one run of this one can cause, with repeats. */
  final List<Handler> causes = new ArrayList<>();

  Handler(int id, int node, Event event) {
    this.id = id;
    this.node = node;
    this.event = event;
  }

  /** Returns the condition under which {@code onMessage} runs this handler. */
  String guard() {
    return switch (event) {
      case START -> throw new IllegalStateException("onStart has no message");
      case TIMER -> "message.equals(new Tick(" + id + "))";
      case NOTE -> "message instanceof Note m && m.id() == " + id;
      case PARCEL -> "message instanceof Parcel m && m.id() == " + id;
      case BATCH -> "message instanceof Batch m && m.id() == " + id;
    };
  }

  /** Returns the statements, after the declarations of the locals that they use. */
  List<String> body(Grammar grammar) {
    String text =
        switch (event) {
          case START, TIMER -> grammar.expand("literal");
          case NOTE -> "m.text()";
          case PARCEL -> "m.item().name()";
          case BATCH -> "m.names().isEmpty() ? \"p\" : m.names().get(0)";
        };
    String number =
        switch (event) {
          case START, TIMER -> grammar.expand("digits");
          case NOTE -> "m.number()";
          case PARCEL -> "m.item().amount()";
          case BATCH -> "m.names().size() > 1 ? 1009 : 17";
        };
    List<String> body = new ArrayList<>(statements);
    declare(body, "Color", "color", event == Event.NOTE ? "m.color()" : "Color.GREEN");
    declare(body, "Item", "item", event == Event.PARCEL ? "m.item()" : "new Item(text, number)");
    declare(body, "Integer", "number", number);
    declare(body, "String", "text", text);
    return body;
  }

  private static void declare(List<String> body, String type, String name, String value) {
    if (Pattern.compile("(?<![.\\w])" + name + "\\b").matcher(String.join("\n", body)).find()) {
      body.add(0, type + " " + name + " = " + value + ";");
    }
  }
}
