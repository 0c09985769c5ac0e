package dev.testlab.cli;

import dev.testlab.internal.pipeline.ArtifactFolder;
import dev.testlab.internal.reports.PassingFile;
import dev.testlab.internal.reports.ReplayReport;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description =
        "Runs a trace through the model's real handlers, then the runs near it, and says whether"
            + " the failure is still there.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:fixed; or an artifact's passing run still passes",
      "1:reproduced; or that run now fails",
      "2:bad usage, or an unreadable trace",
      "4:stale: the trace no longer fits the model"
    },
    footer = {
      "  testlab replay trace.json",
      "  testlab replay trace.json -p sticky=true",
      "  testlab replay trace.json --model Fixed.java"
    })
final class ReplayCommand extends Subcommand {

  @Parameters(paramLabel = "TRACE", description = "A trace, or the folder of an artifact.")
  private Path trace = Path.of("");

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "Use this model, not the one that the trace names.")
  private @Nullable String model;

  ReplayCommand(Console console) {
    super(
        console, Setting.PARAMETERS, Setting.CLASSPATH, Setting.DATABASE, Setting.MAX_HANDLER_TIME);
  }

  @Override
  public Integer call() {
    Request request = flags.request();
    Replays runner = new Replays(request);
    trace = ArtifactFolder.traceAt(trace);
    Trace read = TraceReader.read(trace);
    boolean passes = PassingFile.isOne(trace);
    ReplayReport report =
        model == null
            ? runner.replay(read, trace, passes)
            : runner.replay(
                read, ModelLoader.load(model, request.get(Setting.CLASSPATH)).program(), passes);
    console.out.print(json ? report.json() : report.text());
    return ExitCodes.of(report.replay().status());
  }
}
