package dev.testlab.internal.reports;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.trace.Divergence;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Two traces, step beside step. */
public final class TraceDiff {
  /** The table of a longest common subsequence has a cell for each pair of steps. */
  private static final long MAX_CELLS = 50_000_000;

  private final List<String> lines = new ArrayList<>();
  private final Map<String, Map<String, Value>> states = new HashMap<>();
  private boolean differs;

  public TraceDiff(Trace one, Trace other) {
    compare("model", one.origin().model(), other.origin().model());
    compare("invariant", one.invariant(), other.invariant());
    Set<String> names = new TreeSet<>(one.parameters().keySet());
    names.addAll(other.parameters().keySet());
    names.forEach(
        name ->
            compare("parameter " + name, one.parameters().get(name), other.parameters().get(name)));
    compare(
        "loop from step",
        one.loop() < 0 ? null : one.loop() + 1,
        other.loop() < 0 ? null : other.loop() + 1);
    align(one.start(), other.start(), true);
    align(one.steps(), other.steps(), false);
  }

  public boolean differs() {
    return differs;
  }

  public String text() {
    return differs
        ? lines.stream().map(line -> Text.printable(line) + "\n").collect(joining())
        : "the traces are the same\n";
  }

  private void compare(String what, @Nullable Object one, @Nullable Object other) {
    if (!Objects.equals(one, other)) {
      differs = true;
      lines.add(
          what + ": " + Objects.toString(one, "none") + " → " + Objects.toString(other, "none"));
    }
  }

  private static String told(TraceStep step) {
    return step.cause().node() + ": " + step.show();
  }

  private void align(List<TraceStep> one, List<TraceStep> other, boolean areStarts) {
    if ((long) one.size() * other.size() > MAX_CELLS) {
      throw new InputException(
          "the traces are too long to compare: the product of their steps may be "
              + Text.number(MAX_CELLS)
              + " at most");
    }
    List<String> left = one.stream().map(TraceDiff::told).toList();
    List<String> right = other.stream().map(TraceDiff::told).toList();
    int[][] common = new int[left.size() + 1][right.size() + 1];
    for (int i = left.size() - 1; i >= 0; i--) {
      for (int j = right.size() - 1; j >= 0; j--) {
        common[i][j] =
            left.get(i).equals(right.get(j))
                ? common[i + 1][j + 1] + 1
                : Math.max(common[i + 1][j], common[i][j + 1]);
      }
    }
    for (int i = 0, j = 0; i < left.size() || j < right.size(); ) {
      boolean isShared = i < left.size() && j < right.size() && left.get(i).equals(right.get(j));
      boolean isLeft =
          isShared
              || (i < left.size() && (j == right.size() || common[i + 1][j] >= common[i][j + 1]));
      boolean isRight = isShared || !isLeft;
      String numbers =
          number(isLeft, areStarts ? 0 : i + 1) + number(isRight, areStarts ? 0 : j + 1) + "  ";
      if (isShared) {
        addShared(numbers + left.get(i), one.get(i), other.get(j), areStarts);
      } else {
        differs = true;
        lines.add((isLeft ? "-" : "+") + numbers + (isLeft ? left.get(i) : right.get(j)));
      }
      if (isLeft) {
        states
            .computeIfAbsent(one.get(i).cause().node(), unused -> new HashMap<>())
            .putAll(one.get(i).effect().changes());
      }
      i += isLeft ? 1 : 0;
      j += isRight ? 1 : 0;
    }
  }

  private void addShared(String line, TraceStep one, TraceStep other, boolean isStart) {
    if (!one.effect().hash().equals(other.effect().hash())) {
      differs = true;
      lines.add(
          "~"
              + line
              + " · "
              + Wording.of(
                  Divergence.describe(
                      one, other, states.getOrDefault(one.cause().node(), Map.of()))));
    } else if (!isStart) {
      lines.add(" " + line);
    }
  }

  private static String number(boolean isThere, int number) {
    return isThere ? String.format(Locale.ROOT, "%5d", number) : "     ";
  }
}
