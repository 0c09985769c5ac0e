package dev.testlab.live;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Fits a program's properties to what it can do. Each allows exactly the views that the oracle saw,
 * so any view that Testlab invents is a violation. In half of the programs one rare view is left
 * out, which Testlab must then reach. Invariants drawn blindly would notice few of either.
 */
final class AllowedViews {
  private record Sighting(String property, String view, int count) {}

  private AllowedViews() {}

  /** Returns the program's parameters. */
  static Map<String, String> draw(long seed, Map<String, Map<String, Integer>> views) {
    List<Sighting> sightings = new ArrayList<>();
    views.forEach(
        (property, counts) ->
            counts.forEach((view, count) -> sightings.add(new Sighting(property, view, count))));
    SplittableRandom random = new SplittableRandom(~seed);
    if (random.nextBoolean() && !sightings.isEmpty()) {
      sightings.remove(
          random
              .ints(3, 0, sightings.size())
              .mapToObj(sightings::get)
              .min(Comparator.comparingInt(Sighting::count))
              .orElseThrow());
    }
    Map<String, String> parameters = new TreeMap<>();
    for (String property : views.keySet()) {
      parameters.put(
          property,
          sightings.stream()
              .filter(sighting -> sighting.property().equals(property))
              .map(sighting -> "<" + sighting.view() + ">")
              .collect(joining()));
    }
    return parameters;
  }
}
