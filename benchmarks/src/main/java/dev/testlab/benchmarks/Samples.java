package dev.testlab.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What some forks measured of one build. */
final class Samples {
  /** By benchmark: the nanoseconds of one operation in each fork. */
  final Map<String, List<Double>> nanos = new TreeMap<>();

  /** By benchmark: the bytes that one operation allocates. */
  final Map<String, Double> bytes = new TreeMap<>();

  final Map<String, Long> counts = new TreeMap<>();

  /** Takes in the lines of a {@link Fork}, and passes over whatever else it printed. */
  void add(List<String> lines) {
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      if (words[0].equals("time")) {
        nanos.computeIfAbsent(words[1], name -> new ArrayList<>()).add(Double.valueOf(words[2]));
        bytes.merge(words[1], Double.valueOf(words[3]), Math::min);
      } else if (words[0].equals("count")) {
        counts.put(words[1], Long.valueOf(words[2]));
      }
    }
  }

  /** Noise multiplies times, so tests are made on logarithms. */
  double[] logs(String benchmark) {
    return requireNonNull(nanos.get(benchmark)).stream().mapToDouble(Math::log).toArray();
  }

  /** Returns the geometric mean. */
  double typical(String benchmark) {
    return Math.exp(Arrays.stream(logs(benchmark)).average().orElseThrow());
  }
}
