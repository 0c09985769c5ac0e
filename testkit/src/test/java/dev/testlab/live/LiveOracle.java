package dev.testlab.live;

import dev.testlab.Model;
import dev.testlab.live.LiveNode.Envelope;
import dev.testlab.live.LiveSetup.Property;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Judges a program by running every schedule from the start, on live objects.
 *
 * <p>It shares no code with the engine, and never copies, compares or stores a state. So whatever
 * the program does with hash order, identity or sharing, the JVM itself gives the meaning.
 */
final class LiveOracle {
  static final String NO_EXCEPTION = "no_exception_in_handler";

  /**
   * What all schedules together show.
   *
   * @param violated the properties that some schedule violates
   * @param unmet each {@code atEnd} that met no end, because every run threw first
   * @param views for each property, how often it saw each view
   */
  record Findings(
      Set<String> violated, Set<String> unmet, Map<String, Map<String, Integer>> views) {}

  private final Set<String> violated = new TreeSet<>();
  private final Map<String, Map<String, Integer>> views = new TreeMap<>();
  private final Set<String> atEnds = new TreeSet<>();
  private final Choices choices = new Choices();

  private LiveOracle() {}

  static Findings judge(Class<? extends Model> program, Map<String, String> parameters)
      throws ReflectiveOperationException {
    LiveOracle oracle = new LiveOracle();
    int schedules = 0;
    do {
      resetStatics(program);
      LiveSetup setup = new LiveSetup(parameters, oracle.choices);
      program.getConstructor().newInstance().define(setup);
      oracle.run(setup);
      if (++schedules > ProgramGenerator.MAX_SCHEDULES) {
        throw new AssertionError("the program has more schedules than its bound");
      }
    } while (oracle.choices.advance());
    oracle.atEnds.removeIf(property -> !oracle.views.get(property).isEmpty());
    return new Findings(oracle.violated, oracle.atEnds, oracle.views);
  }

  private void run(LiveSetup setup) {
    if (setup.restartsInsideHandlers) {
      throw LiveSetup.unused();
    }
    for (Property<?> property : setup.properties) {
      views.putIfAbsent(property.name(), new TreeMap<>());
      if (property.isAtEnd()) {
        atEnds.add(property.name());
      }
    }
    Runnable step = () -> setup.nodes.values().forEach(LiveNode::start);
    while (completes(step)) {
      List<Runnable> steps = pendingEvents(setup);
      for (Property<?> property : setup.properties) {
        if (!property.isAtEnd() || steps.isEmpty()) {
          check(property);
        }
      }
      if (setup.restartsLeft > 0) {
        for (LiveNode<?, ?> node : setup.restartable) {
          steps.add(
              () -> {
                setup.restartsLeft--;
                node.start();
              });
        }
      }
      if (steps.isEmpty()) {
        return;
      }
      step = steps.get(choices.next(steps.size()));
    }
  }

  private boolean completes(Runnable step) {
    try {
      step.run();
      return true;
    } catch (RuntimeException e) {
      violated.add(NO_EXCEPTION);
      return false;
    }
  }

  private static List<Runnable> pendingEvents(LiveSetup setup) {
    List<Runnable> events = new ArrayList<>();
    Set<List<?>> channels = new HashSet<>();
    for (int i = 0; i < setup.inFlight.size(); i++) {
      int index = i;
      Envelope envelope = setup.inFlight.get(i);
      if (!setup.isFifo || channels.add(List.of(envelope.from(), envelope.to()))) {
        events.add(
            () -> {
              setup.inFlight.remove(index);
              setup.nodes.get(envelope.to()).deliver(envelope.from(), envelope.message());
            });
      }
    }
    for (LiveNode<?, ?> node : setup.nodes.values()) {
      node.timers().forEach(timer -> events.add(() -> node.fire(timer)));
    }
    return events;
  }

  private <V> void check(Property<V> property) {
    V view = property.read();
    views.get(property.name()).merge(view.toString(), 1, Integer::sum);
    if (!property.holds().test(view)) {
      violated.add(property.name());
    }
  }

  /** Far faster than a fresh loader. A mutable static is named in lower case, and starts empty. */
  private static void resetStatics(Class<?> program) throws IllegalAccessException {
    for (Field field : program.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())
          && Character.isLowerCase(field.getName().charAt(0))) {
        field.setAccessible(true);
        Object value = field.get(null);
        if (value instanceof Collection<?> collection) {
          collection.clear();
        } else if (value instanceof Map<?, ?> map) {
          map.clear();
        } else if (value instanceof Boolean) {
          field.setBoolean(null, false);
        } else {
          field.setInt(null, 0);
        }
      }
    }
  }
}
