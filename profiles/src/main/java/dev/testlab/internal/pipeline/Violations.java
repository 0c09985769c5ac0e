package dev.testlab.internal.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.testlab.internal.explore.OtherViolations;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.result.Exploration;
import dev.testlab.internal.runner.Deadline;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Runner;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Gets from one search of a profile every violation that is worth examining, and hands them to the
 * pipeline.
 */
final class Violations {
  private final LoadedModel model;
  private final Request request;
  private final Deadline deadline;
  private final Pipeline pipeline;

  /** Why the model may have a failure that was not filed under its signature. */
  final List<String> gaps = new ArrayList<>();

  Violations(LoadedModel model, Request request, Deadline deadline, Pipeline pipeline) {
    this.model = model;
    this.request = request;
    this.deadline = deadline;
    this.pipeline = pipeline;
  }

  /** What has been found is filed before the search for more begins. */
  void examine(Exploration exploration) {
    List<Violation> found =
        foundBy(exploration).stream().filter(violation -> violation.trace() != null).toList();
    pipeline.examine(found);
    if (!request.isSeeded() && exploration.error() == null) {
      searchPast(found, exploration.elapsed());
    }
    if (pipeline.hasUnsigned()) {
      gaps.add("the time for shrinking ran out, so a failure has no signature; raise shrink_time");
    }
  }

  /**
   * A mistake in the model that the search met late must not hide a violation that it met early.
   */
  private List<Violation> foundBy(Exploration exploration) {
    ModelError error = exploration.error();
    if (error == null
        || error.kind != ModelError.Kind.MISTAKE
        || !exploration.violations().isEmpty()
        || deadline.hasPassed()) {
      return exploration.violations();
    }
    Request untilFirst = within(request.get(Setting.MAX_TIME)).with(Setting.KEEP_GOING, false);
    return new Runner(untilFirst).search(model).violations();
  }

  private void searchPast(List<Violation> found, Duration spent) {
    // A search that never ends has used all its time, and the others must still get some.
    Deadline end =
        Deadline.in(
            Collections.max(
                List.of(
                    request.get(Setting.MAX_TIME).minus(spent),
                    request.get(Setting.MAX_TIME).dividedBy(4))));
    int room = Math.max(0, Request.MAX_VIOLATIONS - found.size());
    Set<OtherViolations.Gap> left = EnumSet.noneOf(OtherViolations.Gap.class);
    for (List<Trace> ofOneStartUp :
        found.stream()
            .map(violation -> requireNonNull(violation.trace()))
            .collect(groupingBy(Trace::parameters, LinkedHashMap::new, toList()))
            .values()) {
      OtherViolations.Result others =
          new Replays(within(end.left())).searchPast(ofOneStartUp, model.program(), room);
      pipeline.examine(others.violations());
      room -= others.violations().size();
      Optional.ofNullable(others.gap()).ifPresent(left::add);
    }
    for (OtherViolations.Gap gap : left) {
      gaps.add(
          switch (gap) {
            case TOO_MANY ->
                "more violations with other kinds of step were left, beyond the "
                    + Request.MAX_VIOLATIONS
                    + " that were examined";
            case UNFINISHED ->
                "the search for violations with other kinds of step was not finished, so more may"
                    + " be left";
          });
    }
  }

  /**
   * Returns the request for a further search, which leaves half of the profile's time to the rest.
   */
  private Request within(Duration time) {
    Duration share = Deadline.shorter(time, deadline.left().dividedBy(2));
    return request
        .with(Setting.CHECKPOINT, Optional.empty())
        .with(Setting.MAX_TIME, Collections.max(List.of(Duration.ofMillis(1), share)));
  }
}
