package dev.testlab.cli;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.reports.ExplorationReport;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.runner.Quantities;
import dev.testlab.internal.runner.Reductions;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Runner;
import dev.testlab.internal.runner.StrategyKind;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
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
final class ExploreCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      paramLabel = "MODEL",
      description = "A name from 'testlab list', a class name, or a .java file.")
  private String model = "";

  @Mixin private CommonOptions common = new CommonOptions();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where traces go, and what does not fit in memory. Default: testlab-out.")
  private @Nullable Path out;

  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description =
          "exhaustive (the default); stateless: optimal DPOR, which keeps no states; or random or"
              + " pct: seeded runs of a model too large to exhaust.")
  private @Nullable String strategy;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of the first seeded run. Default: 0.")
  private long seed;

  @Option(
      names = "--swarm",
      description = "Let each seeded run draw its own mix of faults and priorities.")
  private boolean swarm;

  @Option(
      names = "--reduction",
      paramLabel = "LIST",
      description =
          "auto (the default), none, or a comma list of: idle (skip ignored messages), stale"
              + " (forget those ignored for ever), dpor (skip equivalent orders), symmetry.")
  private @Nullable String reduction;

  @Option(
      names = "--audit",
      description = "Search again unreduced, and compare the verdicts and the views reached.")
  private boolean audit;

  @Option(names = "--threads", paramLabel = "N", description = "Default: one per core.")
  private @Nullable Integer threads;

  @Option(names = "--exact", description = "Compare whole states instead of fingerprints.")
  private boolean exact;

  @Option(
      names = "--keep-going",
      description = "Go on past a violation, to find one of each property.")
  private boolean keepGoing;

  @Option(
      names = "--max-time",
      paramLabel = "TIME",
      description = "Stop after this long, such as 90s or 4m.")
  private @Nullable String maxTime;

  @Option(
      names = "--max-states",
      paramLabel = "N",
      description = "Stop rather than keep more states than this.")
  private @Nullable Long maxStates;

  @Option(
      names = "--max-depth",
      paramLabel = "N",
      description =
          "Check only the states within N steps of the start. Seeded runs: 1000 by default.")
  private @Nullable Integer maxDepth;

  @Option(
      names = "--max-memory",
      paramLabel = "SIZE",
      description = "Go on on disk when this much heap is in use, such as 4g. Default: most of it.")
  private @Nullable String maxMemory;

  @Option(
      names = "--checkpoint",
      paramLabel = "DIR",
      description = "Save the search there, and resume from there.")
  private @Nullable Path checkpoint;

  @Option(names = "--checkpoint-every", paramLabel = "TIME", description = "Default: 5m.")
  private @Nullable String checkpointEvery;

  @Mixin private ScaleOptions scale = new ScaleOptions();

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      description = "Stop after N executions. Seeded runs: 10000, unless --max-time is given.")
  private @Nullable Long maxRuns;

  ExploreCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Request request = request();
    Interrupts.allowForSaving(checkpoint != null);
    ExplorationReport report;
    try (ProgressLine progress = new ProgressLine(console.err, Console.isTerminal())) {
      request.listener = progress;
      report = new Runner(request).explore(ModelLoader.load(model, request.classpath));
    }
    console.out.print(common.json ? report.json() : report.text());
    return ExitCodes.of(report.exploration().verdict());
  }

  private Request request() {
    Request request = common.request();
    request.out = Objects.requireNonNullElse(out, request.out);
    request.strategy = strategy == null ? request.strategy : StrategyKind.parse(strategy);
    request.reductions = reduction == null ? request.reductions : Reductions.parse(reduction);
    request.threads = Objects.requireNonNullElse(threads, request.threads);
    request.seed = seed;
    request.swarm = swarm;
    request.exact = exact;
    request.audit = audit;
    request.maxRuns = Objects.requireNonNullElse(maxRuns, request.maxRuns);
    request.keepGoing = keepGoing;
    request.maxTime = maxTime == null ? request.maxTime : Quantities.duration(maxTime);
    request.maxStates = Objects.requireNonNullElse(maxStates, request.maxStates);
    request.maxDepth = Objects.requireNonNullElse(maxDepth, request.maxDepth);
    request.maxMemoryBytes =
        maxMemory == null ? request.maxMemoryBytes : Quantities.bytes(maxMemory);
    request.checkpoint = checkpoint;
    if (checkpointEvery != null) {
      if (checkpoint == null) {
        throw new InputException("--checkpoint-every needs a folder; add --checkpoint DIR");
      }
      request.checkpointEvery = Quantities.duration(checkpointEvery);
    }
    scale.applyTo(request);
    return request;
  }
}
