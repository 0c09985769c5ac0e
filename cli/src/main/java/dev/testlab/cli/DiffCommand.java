package dev.testlab.cli;

import dev.testlab.internal.pipeline.ArtifactFolder;
import dev.testlab.internal.reports.TraceDiff;
import dev.testlab.internal.trace.TraceReader;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description =
        "Compares two traces: - marks a step of A alone, + one of B alone, and ~ one that goes"
            + " another way.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:the same", "1:they differ", "2:bad usage, or an unreadable trace"},
    footer = "  testlab diff minimal.json passing.json")
final class DiffCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(index = "0", paramLabel = "A", description = "A trace.")
  private Path one = Path.of("");

  @Parameters(index = "1", paramLabel = "B", description = "Another.")
  private Path other = Path.of("");

  DiffCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    TraceDiff diff =
        new TraceDiff(
            TraceReader.read(ArtifactFolder.traceAt(one)),
            TraceReader.read(ArtifactFolder.traceAt(other)));
    console.out.print(diff.text());
    return diff.differs() ? 1 : 0;
  }
}
