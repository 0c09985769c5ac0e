package dev.testlab.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.reports.Wording;
import dev.testlab.internal.result.Exploration;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Runner;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.runner.StrategyKind;
import dev.testlab.internal.trace.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Replays the trace of each bundled bug against edits of its source. A search of the edited model
 * is the judge.
 */
@Tag("ci")
class MutationTest {
  private static final int MUTANTS_PER_BUG = Boolean.getBoolean("tests.long") ? 100 : 18;
  private static final long JUDGES_STATES = 300_000;
  private static final Map<Bug, Trace> TRACES = new ConcurrentHashMap<>();
  private static final List<Bug> BUGS = Bug.all();

  @TempDir static Path folder;

  private static Request request(Bug bug) {
    Request request = Request.DEFAULT.with(Setting.OUT, folder);
    request = request.with(Setting.STRATEGY, StrategyKind.parse(bug.strategy()));
    request = request.with(Setting.SWARM, request.isSeeded());
    request = request.with(Setting.THREADS, 1);
    return request;
  }

  private static Trace traceOf(Bug bug) {
    Trace trace = TRACES.get(bug);
    if (trace == null) {
      LoadedModel model = ModelLoader.load("dev.testlab.models." + bug.className(), List.of());
      trace = new Runner(request(bug)).explore(model).findings().get(0).violation().trace();
      TRACES.put(bug, trace);
    }
    return trace;
  }

  private static Replay replay(Bug bug, LoadedModel model) {
    return new Replays(Request.DEFAULT).replay(traceOf(bug), model.program()).replay();
  }

  private static Exploration search(Bug bug, LoadedModel model) {
    Request request = request(bug);
    request = request.with(Setting.MAX_STATES, JUDGES_STATES);
    return new Runner(request).search(model);
  }

  /** What a replay said of a mutant that still has its bug. */
  private record Verdict(String mutant, Replay.Status status) {}

  private static Stream<Verdict> judge(Bug bug, long seed) {
    Source source = Source.of(bug.className());
    List<Mutations.Mutation> mutations = Mutations.draw(source, seed);
    for (Mutations.Mutation mutation : mutations) {
      source = source.with(mutation.edit().apply(source.text()));
    }
    LoadedModel model;
    try {
      model = source.compile(folder);
    } catch (InputException doesNotCompile) {
      return Stream.empty();
    }
    Replay replay = replay(bug, model);
    // A reproduced violation has been confirmed, and needs no judge.
    boolean keepsBug =
        replay.status() == Replay.Status.REPRODUCED
            || search(bug, model).violations().stream()
                .anyMatch(violation -> violation.trace() != null);
    String label =
        bug
            + " "
            + mutations.stream().map(Mutations.Mutation::label).toList()
            + ": "
            + Wording.of(replay.reason());
    return keepsBug ? Stream.of(new Verdict(label, replay.status())) : Stream.empty();
  }

  @Test
  void noMutantThatKeepsItsBugIsFixed() {
    List<Verdict> verdicts =
        BUGS.parallelStream()
            .flatMap(
                bug ->
                    LongStream.range(0, MUTANTS_PER_BUG)
                        .boxed()
                        .flatMap(seed -> judge(bug, 1_000L * BUGS.indexOf(bug) + seed)))
            .toList();
    System.out.println(
        verdicts.size()
            + " mutants keep their bug: "
            + verdicts.stream()
                .collect(Collectors.groupingBy(Verdict::status, Collectors.counting())));
    assertThat(verdicts.stream().filter(verdict -> verdict.status() == Replay.Status.FIXED))
        .isEmpty();
    assertThat(verdicts).hasSizeGreaterThanOrEqualTo(200);
  }

  /** Gives each message one more field. */
  private static Source withNewFields(Source source) {
    return source.with(
        Pattern.compile("record (\\w+)\\(([^)]*)\\)([\\w\\s]*)\\{}")
            .matcher(source.text())
            .replaceAll(
                record -> {
                  String parameters = record.group(2);
                  String names = parameters.replaceAll("[\\w<>.]+\\s+(\\w+)", "$1");
                  String comma = parameters.isEmpty() ? "" : ", ";
                  return "record $1($2"
                      + comma
                      + "int format)$3{ $1($2) { this("
                      + names
                      + comma
                      + "2); } }";
                }));
  }

  /** Gives each node a new field, and has it greet a new node in its first step. */
  private static Source withNewMessages(Source source) {
    return source.with(
        source
            .text()
            .replaceAll(
                "@Override\\s+public void onMessage\\([^)]*\\) \\{",
                "boolean hasGreeted; $0 if (!hasGreeted) { hasGreeted = true;"
                    + " context.send(dev.testlab.Address.of(\"audit\"), \"hello\"); }")
            .replaceFirst(
                "public void define\\(Setup setup\\) \\{",
                "$0 setup.node(dev.testlab.Address.<String>of(\"audit\"), () -> (greeting, unused)"
                    + " -> {});"));
  }

  private static Stream<Verdict> judgeFix(Bug bug, Source fixed) {
    assertThat(search(bug, fixed.compile(folder)).violations()).as("%s", bug).isEmpty();
    Map<String, Source> variants =
        Map.of(
            "alone", fixed,
            "with new fields", withNewFields(fixed),
            "with new messages", withNewMessages(fixed),
            "with new names", fixed.with(Mutations.renameEveryType(fixed.text())));
    return variants.entrySet().stream()
        .filter(variant -> variant.getKey().equals("alone") || !variant.getValue().equals(fixed))
        .map(
            variant -> {
              Replay replay = replay(bug, variant.getValue().compile(folder));
              return new Verdict(
                  bug + " " + variant.getKey() + ": " + Wording.of(replay.reason()),
                  replay.status());
            });
  }

  @Test
  void eachTrueFixIsFixed() {
    List<Verdict> verdicts =
        BUGS.parallelStream()
            .flatMap(
                bug ->
                    bug.fixes().stream()
                        .flatMap(fix -> judgeFix(bug, fix.apply(Source.of(bug.className())))))
            .toList();
    System.out.println(verdicts.size() + " true fixes");
    assertThat(verdicts.stream().filter(verdict -> verdict.status() != Replay.Status.FIXED))
        .isEmpty();
    assertThat(verdicts).hasSizeGreaterThanOrEqualTo(50);
  }
}
