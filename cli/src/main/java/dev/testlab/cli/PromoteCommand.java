package dev.testlab.cli;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.config.Config;
import dev.testlab.internal.init.Initializer;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.pipeline.LatestFailure;
import dev.testlab.internal.pipeline.Promotion;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.reports.Text;
import dev.testlab.internal.runner.Project;
import dev.testlab.internal.runner.RegressionFolder;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "promote",
    description =
        "Files a failure's minimal trace in the regression folder. With -p, the filed trace has"
            + " that parameter in place of its own.",
    footer = {"  testlab promote trace.json --link https://example.com/issues/1"})
final class PromoteCommand extends Subcommand {

  @Parameters(
      paramLabel = "TRACE",
      arity = "0..1",
      description =
          "A trace, or the folder of an artifact. Default: the failure in --out that was found"
              + " last.")
  private @Nullable Path trace;

  @Option(
      names = "--link",
      paramLabel = "URL",
      description = "The incident or issue that it belongs to.")
  private @Nullable String link;

  @Option(
      names = "--to",
      paramLabel = "DIR",
      description =
          "Default: the folder that testlab.yaml names, or else " + RegressionFolder.DEFAULT + ".")
  private @Nullable Path folder;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Default: testlab.yaml, if there is one.")
  private @Nullable Path config;

  PromoteCommand(Console console) {
    super(
        console,
        Setting.PARAMETERS,
        Setting.CLASSPATH,
        Setting.OUT,
        Setting.DATABASE,
        Setting.MAX_HANDLER_TIME);
  }

  @Override
  public Integer call() {
    Request request = flags.request();
    Path target = Project.FOLDER.resolve(RegressionFolder.DEFAULT);
    boolean hasConfig = config != null || Files.exists(Config.DEFAULT);
    if (hasConfig) {
      Config project = Config.read(config != null ? config : Config.DEFAULT);
      request = project.addClasspath(request);
      target = project.regressions;
    }
    Promotion.Promoted promoted =
        Promotion.promote(
            trace != null ? trace : latestIn(request.get(Setting.OUT)),
            folder != null ? folder : target,
            link,
            request);
    // In a module that init has not set up, nothing may run the folder yet.
    List<String> written =
        hasConfig || folder != null || Project.classpathOfMaven().isEmpty()
            ? List.of()
            : Initializer.addRegressionTest(Project.FOLDER);
    String status = promoted.status().name().toLowerCase(Locale.ROOT);
    console.out.print(
        json
            ? Json.write(
                new TreeMap<>(
                    Map.of(
                        "trace",
                        promoted.file().toString(),
                        "steps",
                        promoted.steps(),
                        "status",
                        status)))
            : "promoted "
                + Text.printable(promoted.file().toString())
                + " ("
                + Text.count(promoted.steps(), "step")
                + ")\n"
                + written.stream().map(line -> Text.printable(line) + "\n").collect(joining())
                + (promoted.status() == Replay.Status.REPRODUCED
                    ? "Its test fails until the bug is fixed.\n"
                    : "The bug is fixed already, so its test passes.\n"));
    return ExitCodes.PASSED;
  }

  private static Path latestIn(Path out) {
    return LatestFailure.in(out)
        .orElseThrow(
            () ->
                new InputException(
                    "there is no failure in "
                        + out
                        + "; name a trace, or find one with explore, import or run"));
  }
}
