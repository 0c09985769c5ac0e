package dev.testlab.live;

import dev.testlab.live.Handler.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Draws a program from a seed. Each node has a topic or two of the {@link Grammar}, so that its
 * handlers work on the same fields. A handler only causes later ones, so every run ends.
 */
final class ProgramGenerator {
  static final int MAX_SCHEDULES = 5_000;

  /** The features that a program notes besides its {@link Shape} and its grammar. */
  enum Traffic {
    TIMER,
    CANCELLED_TIMER,
    NOTE,
    PARCEL,
    BATCH,
    SENT_TWICE,
    SENT_ON_A_CONDITION,
    SENT_IN_A_LOOP,
    DURABLE_FIELD
  }

  private final Random random;
  private final Set<Shape> shape;
  private final List<List<String>> topics;
  private final Set<String> features = new HashSet<>();
  private final Grammar grammar;
  private final List<String> fields = new ArrayList<>();
  private final List<Handler> handlers = new ArrayList<>();

  private ProgramGenerator(Random random, Set<Shape> shape, List<List<String>> topics) {
    this.random = random;
    this.shape = shape;
    this.topics = topics;
    this.grammar = new Grammar(random, features);
  }

  static Program generate(long seed) {
    List<Kind> kinds = List.of(Kind.values());
    return generate(seed, kinds.get(Math.floorMod(seed, kinds.size())));
  }

  static Program generate(long seed, Kind kind) {
    // The first draws of a Random are alike for neighbouring seeds.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Set<Shape> shape = EnumSet.allOf(Shape.class);
    shape.removeIf(feature -> !feature.isDrawn(random));
    List<List<String>> topics = drawTopics(random, kind, shape.contains(Shape.THIRD_NODE) ? 3 : 2);
    // The shape and topics stay, or the ones that make for many schedules would become rare.
    while (true) {
      ProgramGenerator attempt = new ProgramGenerator(random, shape, topics);
      attempt.drawNodes();
      List<Handler> starts = attempt.handlers.subList(0, topics.size());
      if (ScheduleBound.of(attempt.fields, starts, shape.contains(Shape.RESTART))
          <= MAX_SCHEDULES) {
        return attempt.write(seed, kind);
      }
    }
  }

  private static List<List<String>> drawTopics(Random random, Kind kind, int nodes) {
    List<List<String>> topics = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      String main =
          node > 0 && random.nextBoolean() ? topics.get(0).get(0) : pick(random, kind.topics());
      String extra = pick(random, (kind == Kind.MIXED ? kind : Kind.TAME).topics());
      boolean hasExtra = !extra.equals(main) && (kind == Kind.MIXED || random.nextInt(4) == 0);
      topics.add(hasExtra ? List.of(main, extra) : List.of(main));
    }
    return topics;
  }

  private void drawNodes() {
    for (int node = 0; node < topics.size(); node++) {
      fields.add(drawFields(node));
      Handler start = new Handler(node, node, Event.START);
      handlers.add(start);
      if (random.nextInt(3) == 0) {
        start.statements.add(statement(node, ".change"));
      }
      if (node == 0 && shape.contains(Shape.RESTART) && random.nextBoolean()) {
        start.statements.add(statement(node, ".read"));
      }
    }
    int events = 2 + random.nextInt(4);
    int chooser = shape.contains(Shape.CHOOSE) ? random.nextInt(events) : -1;
    for (int event = 0; event < events; event++) {
      drawHandler(event == chooser);
    }
  }

  private String drawFields(int node) {
    List<String> lines = new ArrayList<>();
    boolean isOpaque = ProgramWriter.isOpaque(shape, node);
    for (String topic : topics.get(node)) {
      String line = grammar.expand(topic + ".field");
      boolean isDurable =
          node == 0
              && shape.contains(Shape.RESTART)
              && !isOpaque
              && line.contains("DURABLE")
              && random.nextInt(4) > 0;
      if (isDurable) {
        note(Traffic.DURABLE_FIELD);
      }
      line = line.replace("DURABLE ", isDurable ? "@Durable " : "");
      lines.add(isOpaque ? line.replace("@Constant ", "") : line);
    }
    return String.join("\n    ", lines);
  }

  /** Most events go to the first node, since a copy only matters from one step to the next. */
  private void drawHandler(boolean chooses) {
    int node = random.nextInt(5) < 3 ? 0 : random.nextInt(topics.size());
    Handler cause = handlers.get(random.nextInt(handlers.size()));
    Event event =
        cause.node == node && random.nextBoolean()
            ? Event.TIMER
            : pick(random, List.of(Event.NOTE, Event.NOTE, Event.PARCEL, Event.BATCH));
    note(Traffic.valueOf(event.name()));
    Handler handler = new Handler(handlers.size(), node, event);
    if (chooses) {
      handler.statements.add(
          "if (context.choose(List.of(true, false))) { " + statement(node, ".change") + " }");
    }
    if (random.nextInt(4) == 0) {
      handler.statements.add(statement(node, ".read"));
    }
    for (int changes = random.nextInt(3); changes > 0; changes--) {
      String change = statement(node, ".change");
      handler.statements.add(random.nextInt(6) == 0 ? onCondition(change) : change);
    }
    if (handler.statements.isEmpty() || random.nextInt(4) > 0) {
      handler.statements.add(statement(node, ".read"));
    }
    for (Handler timer : handlers) {
      if (timer.event == Event.TIMER && timer.node == node && random.nextInt(4) == 0) {
        note(Traffic.CANCELLED_TIMER);
        handler.statements.add("context.cancelTimer(new Tick(" + timer.id + "));");
      }
    }
    handlers.add(handler);
    connect(cause, handler);
  }

  private void connect(Handler cause, Handler handler) {
    cause.causes.add(handler);
    String source = pick(random, topics.get(cause.node)) + ".source";
    int form = random.nextInt(8);
    if (handler.event == Event.TIMER) {
      cause.statements.add("context.setTimer(new Tick(" + handler.id + "));");
    } else if (form < 2 && Grammar.has(source) && handler.event != Event.BATCH) {
      note(Traffic.SENT_IN_A_LOOP);
      cause.causes.add(handler);
      cause.statements.add(
          "%s.stream().limit(2).forEach(key -> { %s });"
              .formatted(grammar.expand(source), send(handler, "key", source)));
    } else {
      String send = send(handler, grammar.expand("string"), source);
      if (form == 2) {
        note(Traffic.SENT_TWICE);
        cause.causes.add(handler);
        cause.statements.add(send);
      } else if (form == 3) {
        note(Traffic.SENT_ON_A_CONDITION);
        send = onCondition(send);
      }
      cause.statements.add(send);
    }
  }

  /** No message holds one object twice, since wires differ in whether it arrives as one or two. */
  private String send(Handler handler, String text, String source) {
    String message =
        switch (handler.event) {
          case NOTE ->
              "new Note(%s, %s, %s, %s)"
                  .formatted(handler.id, text, grammar.expand("box"), grammar.expand("color"));
          case PARCEL ->
              "new Parcel(%s, %s)"
                  .formatted(
                      handler.id,
                      pick(random, List.of("item", "NONE", "new Item(" + text + ", number)")));
          case BATCH ->
              "new Batch(%s, new ArrayList<>(new LinkedHashSet<>(%s)))"
                  .formatted(
                      handler.id,
                      Grammar.has(source) ? grammar.expand(source) : "List.of(" + text + ")");
          case START, TIMER -> throw new IllegalStateException("not a message");
        };
    return "context.send(" + ProgramWriter.address(handler.node) + ", " + message + ");";
  }

  private String statement(int node, String rule) {
    return grammar.expand(pick(random, topics.get(node)) + rule);
  }

  private String onCondition(String statement) {
    return "if (" + grammar.expand("condition") + ") { " + statement + " }";
  }

  private Program write(long seed, Kind kind) {
    List<String> views = new ArrayList<>();
    for (List<String> own : topics) {
      String rule = own.get(0) + ".view";
      views.add(
          Grammar.has(rule) && random.nextInt(4) == 0
              ? "n.seen + " + grammar.expand(rule)
              : "n.seen");
    }
    String template =
        new ProgramWriter(kind, shape, grammar)
            .write(Program.className(seed), fields, handlers, views);
    shape.forEach(this::note);
    return new Program(seed, kind, template, features);
  }

  private void note(Enum<?> feature) {
    features.add(feature.name());
  }

  private static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
