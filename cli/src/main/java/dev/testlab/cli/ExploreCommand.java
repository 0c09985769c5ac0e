package dev.testlab.cli;

import dev.testlab.internal.reports.ExplorationReport;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Runner;
import dev.testlab.internal.runner.Setting;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explore",
    description = "Searches a model's states for a violation of its properties.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:verified, or sampled",
      "1:violated",
      "2:bad usage or input",
      "3:incomplete: a budget or Ctrl-C ended the search",
      "4:error: nondeterminism, an unsupported field, a handler that hangs"
    },
    footer = {
      "  testlab explore checkout-failover",
      "  testlab explore paxos -p proposers=3 --max-time 90s",
      "  testlab explore raft-election -p nodes=7 --strategy pct --swarm --max-time 1m",
      "  testlab explore MyProtocol.java --json",
      "  testlab explore com.shop.CheckoutModel --classpath target/classes"
    })
final class ExploreCommand extends Subcommand {

  @Parameters(
      paramLabel = "MODEL",
      description = "A name from 'testlab list', a class name, or a .java file.")
  private String model = "";

  ExploreCommand(Console console) {
    super(console);
  }

  @Override
  public Integer call() {
    Request request = flags.request();
    Interrupts.allowForSaving(request.has(Setting.CHECKPOINT));
    ExplorationReport report;
    try (ProgressLine progress = new ProgressLine(console.err, Console.isTerminal())) {
      report =
          new Runner(request.with(Setting.LISTENER, progress))
              .explore(ModelLoader.load(model, request.get(Setting.CLASSPATH)));
    }
    console.out.print(json ? report.json() : report.text());
    return ExitCodes.of(report.exploration().verdict());
  }
}
