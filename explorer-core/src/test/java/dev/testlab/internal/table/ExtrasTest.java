package dev.testlab.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExtrasTest {
  private static final Event DATA =
      new Event(Event.Kind.DATA, 0, 0, new byte[] {1}, Event.NO_NUMBER, 7, 0);

  private static final Map<String, Consumer<Extras>> CHANGES =
      Map.ofEntries(
          Map.entry("isDown", extras -> extras.isDown = true),
          Map.entry("clock", extras -> extras.clock = 1),
          Map.entry("skew", extras -> extras.skew = 1),
          Map.entry("drift", extras -> extras.drift = 0.5),
          Map.entry("faults", extras -> extras.useFault(4)),
          Map.entry("effects", extras -> extras.addEffect(DATA)),
          Map.entry("firings", extras -> extras.firings = new TreeMap<>(Map.of("tick", 1))),
          Map.entry(
              "disk", extras -> extras.store("log", new Extras.Block(DATA, false, List.of(DATA)))),
          Map.entry(
              "schedule",
              extras -> extras.schedule = new Schedule(List.of(), List.of(DATA), false)),
          Map.entry("draws", extras -> extras.draws = 1),
          Map.entry("orders", extras -> extras.orders = new TreeMap<>(Map.of(1L, new BitSet()))));

  @Test
  void everyFieldIsComparedHashedAndWritten() {
    assertThat(
            Stream.of(Extras.class.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .map(Field::getName))
        .containsExactlyInAnyOrderElementsOf(CHANGES.keySet());
    CHANGES.forEach(
        (field, change) -> {
          Extras changed = Extras.NONE.copy();
          change.accept(changed);
          assertThat(changed.hasContentOf(Extras.NONE)).as(field).isFalse();
          assertThat(changed.hash()).as(field).isNotEqualTo(Extras.NONE.hash());
          assertThat(changed.renamed(event -> event).hasContentOf(changed)).as(field).isTrue();
        });
    assertThat(Extras.NONE.copy().hash()).isEqualTo(Extras.NONE.hash());
  }
}
