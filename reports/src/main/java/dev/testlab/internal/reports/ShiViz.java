package dev.testlab.internal.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.testlab.internal.json.Json;
import dev.testlab.internal.trace.TraceStep;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A trace as a log with vector clocks. */
final class ShiViz {
  private ShiViz() {}

  static String render(Story story) {
    StringBuilder log = new StringBuilder("(?<host>\\S+) (?<clock>{.*})\\n(?<event>.*)\n\n");
    Map<String, Map<String, Integer>> latest = new HashMap<>();
    List<Map<String, Integer>> clocks = new ArrayList<>();
    for (int row = 0; row < story.rows.size(); row++) {
      TraceStep step = story.rows.get(row);
      String host = host(step.cause().node());
      Map<String, Integer> clock = new TreeMap<>(latest.getOrDefault(host, Map.of()));
      if (story.causes[row] != Story.NEVER) {
        clocks
            .get(story.causes[row])
            .forEach((other, count) -> clock.merge(other, count, Math::max));
      }
      clock.merge(host, 1, Integer::sum);
      clocks.add(clock);
      latest.put(host, clock);
      if (story.nodes.contains(step.cause().node())) {
        log.append(host)
            .append(' ')
            .append(Json.write(new Json.Inline(clock)))
            .append(story.numberOf(row))
            .append(". ")
            .append(Text.printable(step.show()))
            .append('\n');
      }
    }
    return log.toString();
  }

  /** A host is one word, and two names must stay two. */
  private static String host(String node) {
    return URLEncoder.encode(Text.printable(node), UTF_8);
  }
}
