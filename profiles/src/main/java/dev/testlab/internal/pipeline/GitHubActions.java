package dev.testlab.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.reports.Annotations;
import dev.testlab.internal.reports.Markdown;
import dev.testlab.internal.reports.RunReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Tells GitHub Actions of a run: a step summary, and an annotation for each failure. */
public final class GitHubActions {
  /** GitHub drops a summary that is any longer. */
  private static final long MAX_SUMMARY_BYTES = 1 << 20;

  private static final int MAX_SEARCH_DEPTH = 20;

  private final Map<String, String> environment;

  public GitHubActions(Map<String, String> environment) {
    this.environment = environment;
  }

  public boolean isPresent() {
    return "true".equals(environment.get("GITHUB_ACTIONS"));
  }

  /**
   * Returns {@code text} between two lines that keep the runner from taking any of it for a
   * command.
   */
  public static String asPlainText(String text) {
    String token = UUID.randomUUID().toString();
    return "::stop-commands::" + token + "\n" + text + "::" + token + "::\n";
  }

  /** Appends the summary, and returns the lines to print. */
  public String publish(RunReport report) {
    String commands = Annotations.render(report, this::locate);
    String summary = environment.get("GITHUB_STEP_SUMMARY");
    try {
      if (summary != null) {
        Path file = Path.of(summary);
        String text =
            Markdown.summary(
                report, MAX_SUMMARY_BYTES - (Files.exists(file) ? Files.size(file) : 0));
        Files.write(
            file, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
      return commands;
    } catch (IOException e) {
      return commands
          + "::warning::the step summary could not be written: "
          + FileErrors.reason(e)
          + "\n";
    }
  }

  private Optional<String> locate(String source) {
    Path root = Path.of(environment.getOrDefault("GITHUB_WORKSPACE", "")).toAbsolutePath();
    try (Stream<Path> found =
        Files.find(root, MAX_SEARCH_DEPTH, (file, attributes) -> file.endsWith(source))) {
      // Of several, the nearest to the root is the likeliest to be the project's own.
      return found
          .map(root::relativize)
          .filter(GitHubActions::isSource)
          .min(Comparator.comparingInt(Path::getNameCount).thenComparing(Path::toString))
          .map(Path::toString);
    } catch (IOException | UncheckedIOException | InvalidPathException unsearchable) {
      return Optional.empty();
    }
  }

  /**
   * A hidden folder holds tools, such as Testlab's own checkout, and {@code target} holds copies.
   */
  private static boolean isSource(Path file) {
    return StreamSupport.stream(file.spliterator(), false)
        .noneMatch(part -> part.toString().startsWith(".") || part.toString().equals("target"));
  }
}
