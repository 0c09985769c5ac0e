package dev.testlab.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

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

  /**
   * Takes in two forks that ran in turns. The second one's time is the first one's times the median
   * ratio of neighbouring iterations, which the machine's changes of speed leave alone.
   */
  static void addPair(Samples before, List<String> then, Samples after, List<String> now) {
    before.add(then);
    after.add(now);
    Map<String, double[]> earlier = iterations(then);
    iterations(now)
        .forEach(
            (name, times) -> {
              double[] beside = earlier.get(name);
              if (beside != null && beside.length == times.length) {
                double[] ratios =
                    IntStream.range(0, times.length)
                        .mapToDouble(i -> times[i] / beside[i])
                        .toArray();
                List<Double> base = requireNonNull(before.nanos.get(name));
                List<Double> forks = requireNonNull(after.nanos.get(name));
                forks.set(
                    forks.size() - 1, base.get(base.size() - 1) * new Median().evaluate(ratios));
              }
            });
  }

  private static Map<String, double[]> iterations(List<String> lines) {
    return lines.stream()
        .map(line -> line.split(" ", -1))
        .filter(words -> words[0].equals("iterations"))
        .collect(
            Collectors.toMap(
                words -> words[1],
                words -> Arrays.stream(words).skip(2).mapToDouble(Double::parseDouble).toArray()));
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
