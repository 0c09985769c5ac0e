package dev.testlab.internal.reports;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** A run's failures as workflow commands of GitHub Actions. */
public final class Annotations {
  /** GitHub shows no more in one step. */
  private static final int MAX_ERRORS = 10;

  private Annotations() {}

  /** {@code locate} gives the path in the repository of a source file, if it finds one. */
  public static String render(RunReport report, Function<String, Optional<String>> locate) {
    return report.failures().stream()
        .limit(MAX_ERRORS)
        .map(failure -> line(failure, locate))
        .collect(joining());
  }

  private static String line(FiledFailure failure, Function<String, Optional<String>> locate) {
    StringJoiner properties = new StringJoiner(",");
    Trace trace = failure.diagnosis().trace();
    Explanation explanation = failure.diagnosis().explanation();
    for (TraceStep step : trace == null ? List.<TraceStep>of() : candidates(trace, explanation)) {
      // The network and the clock have steps, but no handler.
      Explanation.Handler handler = explanation.handlers().get(step.cause().node());
      Optional<String> file = handler == null ? Optional.empty() : locate.apply(handler.source());
      if (handler != null && file.isPresent()) {
        properties
            .add("file=" + property(file.get()))
            .add("line=" + Math.max(1, handler.lineOf(step)));
        break;
      }
    }
    properties.add("title=" + property(failure.title() + " (" + failure.category().title + ")"));
    String why =
        explanation.why() == null ? "" : "%0Awhy: " + data(Wording.of(explanation.why().change()));
    return (failure.blocks() ? "::error " : "::warning ")
        + properties
        + "::"
        + data(failure.diagnosis().message())
        + why
        + "%0Arerun: "
        + data(failure.rerun())
        + "\n";
  }

  /** Returns one step for each node, the most telling first. */
  private static List<TraceStep> candidates(Trace trace, Explanation explanation) {
    List<TraceStep> steps = new ArrayList<>(trace.start());
    steps.addAll(trace.steps());
    // The step that could have gone otherwise says more than the one that was caught.
    if (explanation.why() != null && explanation.why().step() < trace.steps().size()) {
      steps.add(trace.steps().get(explanation.why().step()));
    }
    Collections.reverse(steps);
    Set<String> nodes = new HashSet<>();
    steps.removeIf(step -> !nodes.add(step.cause().node()));
    return steps;
  }

  /** After {@link Text#printable} there is no line break left to escape. */
  private static String data(String text) {
    return Text.printable(text).replace("%", "%25");
  }

  private static String property(String text) {
    return data(text).replace(":", "%3A").replace(",", "%2C");
  }
}
