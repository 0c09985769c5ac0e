package dev.testlab.internal.seeded;

import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Picks the failing runs to report. For each property those are the first few, and then those that
 * look like another bug, up to twice as many, so that a frequent bug does not hide a rare one.
 */
final class FailingSeeds {
  private static final class OfProperty {
    final List<Long> kept = new ArrayList<>();
    final Set<Set<String>> sketches = new HashSet<>();
    long total;
    long unlike;
  }

  private final int samples;
  private final Map<String, OfProperty> byInvariant = new LinkedHashMap<>();

  FailingSeeds(int samples) {
    this.samples = samples;
  }

  void add(String invariant, long seed, Set<String> sketch) {
    OfProperty seeds = byInvariant.computeIfAbsent(invariant, unused -> new OfProperty());
    seeds.total++;
    boolean isNew = !seeds.sketches.contains(sketch);
    if (isNew ? seeds.sketches.size() < 2 * samples : seeds.kept.size() < samples) {
      seeds.kept.add(seed);
      seeds.sketches.add(sketch);
    } else if (isNew) {
      seeds.unlike++;
    }
  }

  boolean isEmpty() {
    return byInvariant.isEmpty();
  }

  void forEach(BiConsumer<String, Long> action) {
    byInvariant.forEach(
        (invariant, seeds) -> seeds.kept.forEach(seed -> action.accept(invariant, seed)));
  }

  List<Statement> notes() {
    List<Statement> notes = new ArrayList<>();
    byInvariant.forEach(
        (invariant, seeds) ->
            notes.add(
                seeds.unlike == 0
                    ? Note.FAILING_RUNS.of(invariant, seeds.total)
                    : Note.UNLIKE_FAILING_RUNS.of(invariant, seeds.total, seeds.unlike)));
    return notes;
  }
}
