package dev.testlab.cli;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.runner.Catalog;
import dev.testlab.internal.runner.ModelLoader;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description = "Lists the bundled models and their parameters.",
    footer = "  testlab list")
final class ListCommand implements Callable<Integer> {
  private final Console console;

  ListCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    List<Catalog.Entry> entries = Catalog.entries();
    int width = entries.stream().mapToInt(entry -> entry.name().length()).max().orElse(0) + 2;
    for (Catalog.Entry entry : entries) {
      StringJoiner parameters = new StringJoiner(" ");
      Definition.of(ModelLoader.load(entry.name(), List.of()).program(), Map.of(), Map.of(), false)
          .parameters()
          .forEach((name, value) -> parameters.add("-p " + name + "=" + value));
      console.out.println(
          entry.name() + " ".repeat(width - entry.name().length()) + entry.summary());
      console.out.println(" ".repeat(width) + parameters);
    }
    return ExitCodes.PASSED;
  }
}
