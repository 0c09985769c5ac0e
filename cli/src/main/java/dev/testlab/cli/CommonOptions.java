package dev.testlab.cli;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.runner.Quantities;
import dev.testlab.internal.runner.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code explore} and {@code replay} share. */
final class CommonOptions {
  @Option(
      names = {"-p", "--param"},
      paramLabel = "NAME=VALUE",
      description = "Set a parameter of the model. May be repeated.")
  private List<String> parameters = new ArrayList<>();

  @Option(
      names = "--classpath",
      paramLabel = "PATH",
      description = "Folders and jars with the model's classes, or those that it uses.")
  private String classpath = "";

  @Option(
      names = "--json",
      description = "Print one JSON object, and nothing else, on standard output.")
  boolean json;

  @Option(
      names = "--max-handler-time",
      paramLabel = "TIME",
      description = "When one call of a handler counts as hung. Default: 10s.")
  private @Nullable String maxHandlerTime;

  Request request() {
    Request request = new Request();
    Map<String, String> values = new LinkedHashMap<>();
    for (String parameter : parameters) {
      int equals = parameter.indexOf('=');
      if (equals < 1) {
        throw new InputException("-p takes name=value, not '" + parameter + "'");
      }
      values.put(parameter.substring(0, equals), parameter.substring(equals + 1));
    }
    request.parameters = values;
    request.classpath = ModelLoader.splitClasspath(classpath);
    if (maxHandlerTime != null) {
      request.maxHandlerTime = Quantities.duration(maxHandlerTime);
    }
    return request;
  }
}
