package dev.testlab.internal.runner;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.json.Json;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes command lines that work when pasted into a POSIX shell. */
public final class Commands {
  /** The launcher sets this to the way that it was called. */
  private static final String LAUNCHER_PROPERTY = "testlab.command";

  private static final List<Setting<?>> OTHER_OPTIONS =
      List.of(
          Setting.REDUCTIONS,
          Setting.AUDIT,
          Setting.EXACT,
          Setting.FINGERPRINT_BITS,
          Setting.THREADS,
          Setting.SPARK,
          Setting.OUT,
          Setting.MAX_HANDLER_TIME,
          Setting.MAX_MEMORY,
          Setting.MAX_DEPTH,
          Setting.MAX_RUNS,
          Setting.MAX_STATES,
          Setting.MAX_TIME,
          Setting.CHECKPOINT,
          Setting.CHECKPOINT_EVERY);

  private Commands() {}

  /** What the command line has already, or has no use for. It would only make a command long. */
  private static final Pattern NEEDLESS_JARS =
      Pattern.compile("(testlab|junit|opentest4j|apiguardian|surefire|jspecify)-.*\\.jar");

  public static String replay(LoadedModel model, Path trace) {
    if (!model.canBeLoadedByName()) {
      return "Testlab.replay(Path.of("
          + Json.write(trace.toString()).strip()
          + "), model, Options.defaults())";
    }
    return replay(trace, model.classpath());
  }

  public static String replay(Path trace, List<Path> classpath) {
    return line(classpath, List.of("replay", asArgument(trace.toString())));
  }

  /** For a trace that is replayed on this JVM's class path. */
  public static String replay(Path trace) {
    return replay(trace, ModelLoader.ownClasspath());
  }

  static String explore(LoadedModel model, Request request) {
    return model.canBeLoadedByName()
        ? explore(model.name(), model.classpath(), request)
        : "Testlab.explore(model, options)";
  }

  /** Has every option that decides which runs the search makes. */
  public static String explore(String model, List<Path> classpath, Request request) {
    return line(classpath, runsOf(model, request));
  }

  /** Has the budgets, and how the search is to be kept, too. */
  static String exploreWithEveryOption(LoadedModel model, Request request) {
    List<String> words = runsOf(model.name(), request);
    for (Setting<?> setting : OTHER_OPTIONS) {
      if (request.has(setting) && !words.contains(setting.flag)) {
        words.add(setting.flag);
        words.addAll(asWords(setting, request.get(setting)));
      }
    }
    return line(model.classpath(), words);
  }

  private static List<String> asWords(Setting<?> setting, Object value) {
    if (value instanceof Boolean) {
      return List.of();
    } else if (value instanceof Duration time) {
      return List.of(Quantities.show(time));
    } else if (value instanceof Reductions reductions) {
      return List.of(reductions.words());
    } else if (setting == Setting.MAX_MEMORY) {
      return List.of(Quantities.showBytes((Long) value));
    }
    return List.of(
        asArgument(
            String.valueOf(value instanceof Optional<?> given ? given.orElseThrow() : value)));
  }

  private static List<String> runsOf(String model, Request request) {
    List<String> words = new ArrayList<>(List.of("explore", asArgument(model)));
    request
        .get(Setting.PARAMETERS)
        .forEach((name, value) -> words.addAll(List.of("-p", name + "=" + value)));
    if (request.has(Setting.STRATEGY)) {
      words.addAll(List.of("--strategy", request.get(Setting.STRATEGY).word()));
    }
    // Never a URL, which may hold a password.
    words.addAll(
        request.has(Setting.DATABASE) ? List.of("--database", request.engine()) : List.of());
    if (request.isSeeded()) {
      words.add("--seed=" + request.get(Setting.SEED));
      words.addAll(request.get(Setting.SWARM) ? List.of("--swarm") : List.of());
      Stream.of(Setting.MAX_DEPTH, Setting.MAX_RUNS)
          .filter(request::has)
          .forEach(limit -> words.addAll(List.of(limit.flag, request.get(limit).toString())));
    } else if (request.get(Setting.STRATEGY) == StrategyKind.AUTO && request.has(Setting.SEED)) {
      words.add("--seed=" + request.get(Setting.SEED));
    }
    words.addAll(request.get(Setting.KEEP_GOING) ? List.of("--keep-going") : List.of());
    return words;
  }

  public static String line(List<Path> classpath, List<String> arguments) {
    List<String> words = new ArrayList<>(List.of(System.getProperty(LAUNCHER_PROPERTY, "testlab")));
    words.addAll(arguments);
    String entries =
        classpath.stream()
            .filter(
                entry ->
                    !NEEDLESS_JARS.matcher(String.valueOf(entry.getFileName())).matches()
                        || !ModelLoader.ownClasspath().contains(entry))
            .map(entry -> asArgument(entry.toString()))
            .collect(joining(File.pathSeparator));
    if (!entries.isEmpty()) {
      words.addAll(List.of("--classpath", entries));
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
