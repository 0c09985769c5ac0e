package dev.testlab.internal.reports;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of one scenario of a profile.
 *
 * @param verdict that of a search, the status of a replay, or "error" or "incomplete" if neither
 *     ran
 * @param isComplete whether it did all that it was asked to
 * @param search null unless a search ran
 */
public record Check(
    Scenario scenario,
    String verdict,
    String message,
    boolean isComplete,
    Duration elapsed,
    @Nullable ExplorationReport search) {
  public long states() {
    return search == null ? 0 : search.exploration().coverage().states();
  }

  String text() {
    StringBuilder text = new StringBuilder(verdict + " ".repeat(12 - verdict.length()));
    text.append(Text.printable(scenario.show())).append(" · ").append(scenario.strategy());
    text.append(search == null ? "" : " · " + search.covered())
        .append(" · ")
        .append(Text.seconds(elapsed))
        .append('\n');
    details()
        .forEach(detail -> text.append(" ".repeat(12)).append(Text.printable(detail)).append('\n'));
    return text.toString();
  }

  /** Returns what qualifies the verdict. */
  List<String> details() {
    List<String> details =
        new ArrayList<>(isComplete && !verdict.equals("sampled") ? List.of() : List.of(message));
    if (search != null) {
      if (!search.usage().isEmpty()) {
        details.add("coverage: " + search.usage());
      }
      search.notes().forEach(note -> details.add("note: " + note));
    }
    return details;
  }

  Map<String, @Nullable Object> tree() {
    Map<String, @Nullable Object> tree = scenario.tree();
    if (search != null) {
      search.tree().forEach(tree::putIfAbsent);
      tree.remove("failures");
    }
    tree.put("verdict", verdict);
    tree.put("message", message);
    tree.put("complete", isComplete);
    tree.put("seconds", BigDecimal.valueOf(elapsed.toMillis(), 3));
    return tree;
  }
}
