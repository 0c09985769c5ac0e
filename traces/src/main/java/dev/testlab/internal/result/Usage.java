package dev.testlab.internal.result;

import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.live.LiveCheck;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.space.Semantics;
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
 * @param assumptions the line of each {@code assume}
 * @param seededRuns those beside an exhaustive search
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
    List<Sampled> sampled,
    List<String> assumptions,
    long seededRuns) {
  public static final Usage UNKNOWN =
      new Usage(
          List.of(), List.of(), Map.of(), false, List.of(), Map.of(), null, List.of(), List.of(),
          List.of(), 0);

  public static Usage of(
      Semantics semantics, Coverage coverage, Control control, LiveCheck.@Nullable Share live) {
    Statistics statistics = control.statistics();
    Set<String> wideDraws = new TreeSet<>(semantics.tally.wideDraws());
    wideDraws.addAll(semantics.definition.jvm().wideDraws());
    Map<String, Long> sometimes = new LinkedHashMap<>();
    List<PropertySpec> properties = semantics.definition.properties();
    for (int index = 0; index < properties.size(); index++) {
      if (properties.get(index).kind() == PropertySpec.Kind.SOMETIMES) {
        // A state is counted when it is expanded, which the one that reached it may never have
        // been.
        sometimes.put(
            properties.get(index).name(),
            Math.max(statistics.of(index), coverage.reached().get(index) ? 1 : 0));
      }
    }
    return new Usage(
        semantics.tallier.neverDelivered(),
        semantics.tallier.faultsNeverTaken(),
        sometimes,
        statistics.isEstimate(),
        List.copyOf(statistics.statesByDepth),
        new TreeMap<>(statistics.saved),
        live,
        List.copyOf(wideDraws),
        semantics.definition.jvm().sampled(),
        List.copyOf(semantics.definition.world().assumptions),
        control.seededRuns.sum());
  }
}
