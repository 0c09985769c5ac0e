package dev.testlab.live;

import dev.testlab.live.Handler.Event;
import java.util.List;
import java.util.Set;

/** Lays out the source of a program around the fields, handlers and views that were drawn. */
final class ProgramWriter {
  private static final String HEAD =
      """
      import dev.testlab.*;
      import java.util.*;
      import java.util.concurrent.ConcurrentHashMap;
      import java.util.function.*;
      import java.util.stream.*;

      public class PROGRAM implements Model {
        static final String OPEN = "Aa";
        static final Integer LIMIT = 1009;
      """;

  /** Each is written only if it is used, since every class costs time to compile and load. */
  private static final List<List<String>> DECLARATIONS =
      List.of(
          List.of("Tick", "record Tick(int id) {}"),
          List.of("Note", "record Note(int id, String text, Integer number, Color color) {}"),
          List.of("Parcel", "record Parcel(int id, Item item) {}"),
          List.of("Batch", "record Batch(int id, List<String> names) {}"),
          List.of("NONE", "static final Item NONE = new Item(\"Aa\", 1009);"),
          List.of("Item", "record Item(String name, Integer amount) {}"),
          List.of("Color", "enum Color { RED, GREEN, BLUE }"),
          List.of(
              "Holder",
              "static final class Holder { final List<String> names;"
                  + " Holder(List<String> names) { this.names = names; } }"));

  /** The oracle resets the statics whose names are in lower case. */
  private static final String MUTABLE_STATICS =
      """
        static int calls;
        static boolean touched;
        static final List<String> log = new ArrayList<>();
        static final Map<String, Integer> cache = new HashMap<>();
      """;

  private final Kind kind;
  private final Set<Shape> shape;
  private final Grammar grammar;
  private final StringBuilder out = new StringBuilder();

  ProgramWriter(Kind kind, Set<Shape> shape, Grammar grammar) {
    this.kind = kind;
    this.shape = shape;
    this.grammar = grammar;
  }

  static String address(int node) {
    return "AT_" + (char) ('A' + node);
  }

  static boolean isOpaque(Set<Shape> shape, int node) {
    return node == 0 && shape.contains(Shape.OPAQUE);
  }

  String write(String name, List<String> fields, List<Handler> handlers, List<String> views) {
    if (kind == Kind.STATICS || kind == Kind.IDLE_STATICS) {
      out.append(MUTABLE_STATICS);
    }
    for (int node = 0; node < fields.size(); node++) {
      line(1, "static final Address<Object> " + address(node) + " = " + addressOf(node) + ";");
    }
    for (int node = 0; node < fields.size(); node++) {
      writeNode(node, fields.get(node), handlers);
    }
    writeDefine(fields, views);
    for (List<String> declaration : DECLARATIONS) {
      if (out.indexOf(declaration.get(0)) >= 0) {
        out.insert(0, "  " + declaration.get(1) + "\n");
      }
    }
    return HEAD.replace("PROGRAM", name) + out + "}\n";
  }

  private void writeNode(int node, String fields, List<Handler> handlers) {
    line(0, "");
    line(1, "static final class " + className(node) + " implements Node<Object> {");
    line(2, "String seen = \"\";");
    line(2, fields.replace("NODE", className(node)));
    line(2, "void see(Object value) { seen += value + \" \"; }");
    line(2, "public void onStart(Context<Object> context) {");
    handlers.get(node).body(grammar).forEach(statement -> line(3, statement));
    line(2, "}");
    line(2, "public void onMessage(Object message, Context<Object> context) {");
    if (!shape.contains(Shape.HISTORY)) {
      line(3, "seen = \"\";");
    }
    for (Handler handler : handlers) {
      if (handler.node == node && handler.event != Event.START) {
        line(3, "if (" + handler.guard() + ") {");
        handler.body(grammar).forEach(statement -> line(4, statement));
        line(3, "}");
      }
    }
    line(2, "}");
    line(1, "}");
  }

  private void writeDefine(List<String> fields, List<String> views) {
    line(0, "");
    line(1, "public void define(Setup setup) {");
    if (kind == Kind.SHARED) {
      line(2, "List<String> store = new ArrayList<>(List.of(\"a\"));");
    }
    if (shape.contains(Shape.FIFO)) {
      line(2, "setup.network(Network.fifo());");
    }
    for (int node = 0; node < fields.size(); node++) {
      String name = name(node);
      line(
          2,
          "NodeRef<%s> %s = setup.%s(%s, %s -> new %s(%s));"
              .formatted(
                  className(node),
                  name,
                  isOpaque(shape, node) ? "opaque" : "node",
                  address(node),
                  isOpaque(shape, node) ? "environment" : "()",
                  className(node),
                  fields.get(node).contains("NODE") ? "store" : ""));
      line(2, "View<String> " + name + "Sees = " + name + ".map(n -> " + views.get(node) + ");");
      writeProperty("always", name + "_is_allowed", name + "Sees");
    }
    if (shape.contains(Shape.RESTART)) {
      line(2, "setup.restarts(1, List.of(a)).betweenHandlersOnly();");
    }
    String both = "View.of(aSees, bSees, (x, y) -> x + \"& \" + y)";
    if (shape.contains(Shape.TWO_NODE_PROPERTY)) {
      writeProperty("always", "pair_is_allowed", both);
    }
    if (shape.contains(Shape.AT_END)) {
      writeProperty("atEnd", "end_is_allowed", shape.contains(Shape.THIRD_NODE) ? both : "aSees");
    }
    line(1, "}");
    line(1, "static Predicate<String> oneOf(String views) {");
    line(2, "return view -> views.contains(\"<\" + view + \">\");");
    line(1, "}");
  }

  private void writeProperty(String method, String name, String view) {
    line(
        2,
        "setup.%s(\"%s\", %s, oneOf(setup.param(\"%s\", \"\")));"
            .formatted(method, name, view, name));
  }

  private void line(int depth, String text) {
    out.append("  ".repeat(depth)).append(text).append('\n');
  }

  private static String name(int node) {
    return String.valueOf((char) ('a' + node));
  }

  private static String addressOf(int node) {
    return "Address.of(\"" + name(node) + "\")";
  }

  private static String className(int node) {
    return "Node" + (char) ('A' + node);
  }
}
