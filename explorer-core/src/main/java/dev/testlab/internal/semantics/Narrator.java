package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.Redacted;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Owned;
import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.codec.Value;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells locals and events by their content, for traces and messages. Not for threads to share. */
public final class Narrator {
  /** Where {@link #state} lists a node's armed timers. No field can have this name. */
  public static final String TIMERS = "(timers)";

  private static final int MAX_SHOWN_CHARS = 400;

  /** What the redacted fields told so far have held. */
  public final Secrets secrets = new Secrets(field -> field.isAnnotationPresent(Redacted.class));

  private final StepTable table;
  private final Codec codec;
  private final BitSet constantsRead = new BitSet();

  public Narrator(StepTable table) {
    this.table = table;
    this.codec = new Codec(table.shapes);
  }

  /** Returns the value of a message or timer. */
  public Value value(Event event) {
    return codec.describe(codec.decode(event.value, null), secrets);
  }

  /**
   * Returns a word for the sort of a message or timer: its class, its enum constant, or a string's
   * first word.
   */
  public String labelOf(Event event) {
    if (event.value.length == 0) {
      return "";
    }
    Object value = codec.decode(event.value, null);
    return value instanceof Enum<?> constant
        ? constant.name()
        : value instanceof String text ? text.replaceFirst("(?s)[^\\p{L}_].*", "") : typeOf(event);
  }

  /** Returns the simple name of the class of a message or timer. */
  public String typeOf(Event event) {
    Object value = requireNonNull(codec.decode(event.value, null));
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    return type.isHidden() ? "lambda" : type.getSimpleName();
  }

  /** Returns any object as a value; one that the codec refuses goes by its class alone. */
  public Value valueOf(@Nullable Object object) {
    try {
      return codec.describe(object, secrets);
    } catch (UnsupportedValueException e) {
      Class<?> type = requireNonNull(object).getClass();
      return new Value.Symbol(type.isHidden() ? "lambda" : type.getSimpleName());
    }
  }

  /** Returns a node's fields by name, and its timers. */
  public Map<String, Value> state(Local local) {
    if (local == table.unborn(local.node)) {
      return Map.of();
    }
    learnSecretConstants(local.node);
    Map<String, Value> state = new LinkedHashMap<>(codec.describeFields(fieldsOf(local), secrets));
    state.put(
        TIMERS,
        new Value.Members(Stream.of(local.timers).map(this::value).sorted(Value.ORDER).toList()));
    return state;
  }

  /** A constant is never told, but a handler may copy it. */
  private void learnSecretConstants(int node) {
    NodeClass nodeClass = table.nodeClasses[node];
    for (int i = 0; !constantsRead.get(node) && i < nodeClass.constants.size(); i++) {
      Object constant = nodeClass.constants.get(nodeClass.prototype, i);
      if (codec.mutablePartsOf(constant).isPresent()) {
        secrets.filter(nodeClass.constants.list().get(i), valueOf(constant));
      }
    }
    constantsRead.set(node);
  }

  /** Names a step, as in {@code node a, on Pay[k1] from client}. */
  public String step(Event event) {
    return "node "
        + table.nameOf(event.receiver)
        + ", "
        + switch (event.kind) {
          case START -> "in onStart";
          case RESTART -> "on restart";
          case TIMER -> "on timer " + brief(value(event).show());
          case MESSAGE ->
              "on " + brief(value(event).show()) + " from " + table.nameOf(event.sender);
        };
  }

  /** Reports that two runs of a step gave different outcomes. */
  public String nondeterminism(Event event, List<Outcome> first, List<Outcome> second) {

    return step(event)
        + ": the step is not deterministic. Run again from the same state, "
        + difference(first, second)
        + ". A handler or factory must not depend on a clock, random numbers, a mutable static, an"
        + " identity hash, or the order of a Set.of or Map.of. Use context.choose(...) for what may"
        + " vary";
  }

  /** Says how the outcomes of two steps differ, as in {@code count was 1, then 2}. */
  public String difference(List<Outcome> first, List<Outcome> second) {
    Outcome one =
        first.stream()
            .filter(outcome -> !second.contains(outcome))
            .findFirst()
            .orElse(first.get(0));
    Outcome other =
        second.stream()
            .filter(outcome -> !first.contains(outcome))
            .findFirst()
            .orElse(second.get(0));
    if (!Objects.equals(one.thrown(), other.thrown())) {
      return "it threw "
          + Objects.toString(one.thrown(), "nothing")
          + ", then "
          + Objects.toString(other.thrown(), "nothing");
    }
    Map<String, Value> after = state(other.next());
    for (Map.Entry<String, Value> field : state(one.next()).entrySet()) {
      Value value = after.get(field.getKey());
      if (value != null && !value.equals(field.getValue())) {
        return field.getKey()
            + " was "
            + brief(field.getValue().show())
            + ", then "
            + brief(value.show());
      }
    }
    if (!one.sends().equals(other.sends())) {
      return "it sent " + sends(one) + ", then " + sends(other);
    }
    return "it had other choices, or shared its objects in another way";
  }

  private String sends(Outcome outcome) {
    return outcome.sends().isEmpty()
        ? "nothing"
        : brief(
            outcome.sends().stream()
                .map(sent -> value(sent).show() + " to " + table.nameOf(sent.receiver))
                .collect(joining(" and ")));
  }

  /** Tells whether the model has used a linked set or map. */
  public boolean hasMetLinkedOrder() {
    return table.shapes.hasMetLinkedOrder();
  }

  /** Returns the canonical bytes that {@code local} would have if linked order were not state. */
  public byte[] ignoringLinkedOrder(Local local) {
    return codec.encodeIgnoringLinkedOrder(fieldsOf(local));
  }

  private Owned fieldsOf(Local local) {
    NodeClass nodeClass = table.nodeClasses[local.node];
    return nodeClass.stateOf(nodeClass.decode(local.fields, codec, null), nodeClass.state, codec);
  }

  private String brief(String shown) {
    String text = secrets.scrub(shown);
    return text.length() <= MAX_SHOWN_CHARS ? text : text.substring(0, MAX_SHOWN_CHARS) + "...";
  }
}
