package dev.testlab.internal.result;

import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.live.LiveCheck;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Frequencies;
import dev.testlab.internal.semantics.StepTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How much of a model a search put to use.
 *
 * @param sometimes for each {@code sometimes}, the states or runs in which it held
 * @param isEstimate whether those counts come from a sample of the states
 * @param statesByDepth the states of each level that was begun
 * @param saved by reduction: the events that it did not run, the messages that it forgot, or the
 *     successors that it renamed
 * @param live what the live check covered, if the search came as far
 * @param wideDraws the lines at which a draw had too many values to try each
 */
public record Usage(
    List<String> neverDelivered,
    List<String> faultsNeverTaken,
    Map<String, Long> sometimes,
    boolean isEstimate,
    List<Long> statesByDepth,
    Map<String, Long> saved,
    LiveCheck.@Nullable Share live,
    List<String> wideDraws,
    List<Sampled> sampled) {
  public static final Usage UNKNOWN =
      new Usage(
          List.of(), List.of(), Map.of(), false, List.of(), Map.of(), null, List.of(), List.of());

  public static Usage of(
      StepTable table, Coverage coverage, Frequencies frequencies, LiveCheck.@Nullable Share live) {
    Set<String> wideDraws = new TreeSet<>(table.tally.wideDraws());
    wideDraws.addAll(table.definition.jvm().wideDraws());
    Map<String, Long> sometimes = new LinkedHashMap<>();
    List<PropertySpec> properties = table.definition.properties();
    for (int index = 0; index < properties.size(); index++) {
      if (properties.get(index).kind() == PropertySpec.Kind.SOMETIMES) {
        // A state is counted when it is expanded, which the one that reached it may never have
        // been.
        sometimes.put(
            properties.get(index).name(),
            Math.max(frequencies.of(index), coverage.reached().get(index) ? 1 : 0));
      }
    }
    return new Usage(
        table.tally.neverDelivered(table),
        table.tally.faultsNeverTaken(table),
        sometimes,
        frequencies.isEstimate(),
        List.copyOf(frequencies.statesByDepth),
        new TreeMap<>(frequencies.saved),
        live,
        List.copyOf(wideDraws),
        table.definition.jvm().sampled());
  }
}
