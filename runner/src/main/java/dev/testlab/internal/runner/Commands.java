package dev.testlab.internal.runner;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.json.Json;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes command lines that work when pasted into a POSIX shell. */
public final class Commands {
  /** The launcher sets this to the way that it was called. */
  private static final String LAUNCHER_PROPERTY = "testlab.command";

  private Commands() {}

  static String replay(LoadedModel model, Path trace) {
    if (!model.canBeLoadedByName()) {
      return "Testlab.replay(Path.of("
          + Json.write(trace.toString()).strip()
          + "), model, Options.defaults())";
    }
    return line(model, List.of("replay", asArgument(trace.toString())));
  }

  static String explore(LoadedModel model, Map<String, String> parameters) {
    if (!model.canBeLoadedByName()) {
      return "Testlab.explore(model, options)";
    }
    List<String> words = new ArrayList<>(List.of("explore", asArgument(model.name())));
    parameters.forEach((name, value) -> words.addAll(List.of("-p", name + "=" + value)));
    return line(model, words);
  }

  private static String line(LoadedModel model, List<String> arguments) {
    List<String> words = new ArrayList<>(List.of(System.getProperty(LAUNCHER_PROPERTY, "testlab")));
    words.addAll(arguments);
    if (!model.classpath().isEmpty()) {
      words.add("--classpath");
      words.add(
          model.classpath().stream().map(Path::toString).collect(joining(File.pathSeparator)));
    }
    return words.stream().map(Commands::quote).collect(joining(" "));
  }

  private static String asArgument(String path) {
    return path.startsWith("-") ? "./" + path : path;
  }

  public static String quote(String word) {
    return word.matches("[A-Za-z0-9_./:,+@%-][A-Za-z0-9_./:,+@%=-]*")
        ? word
        : "'" + word.replace("'", "'\\''") + "'";
  }
}
