package dev.testlab.cli;

import dev.testlab.internal.config.Config;
import dev.testlab.internal.config.Starter;
import dev.testlab.internal.reports.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description =
        "Writes a testlab.yaml with the profiles pull_request, nightly and regression, its JSON"
            + " Schema, and known-failures.yaml.",
    footer = {"  testlab init", "  testlab init --model com.shop.CheckoutModel"})
final class InitCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "The project's folder. Default: this one.")
  private Path folder = Path.of("");

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description =
          "A model for the profiles to list. May be repeated. Default: the bundled checkout.")
  private List<String> models = new ArrayList<>();

  InitCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Starter.write(folder, models.isEmpty() ? List.of("checkout") : models)
        .forEach(line -> console.out.println(Text.printable(line)));
    console.out.println(
        (models.isEmpty() ? "List your models in " + Config.FILE_NAME + ". " : "")
            + "Next: testlab run --profile pull_request");
    return ExitCodes.PASSED;
  }
}
