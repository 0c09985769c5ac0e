package dev.testlab.internal.runner;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The folder of promoted traces. */
public final class RegressionFolder {
  public static final String DEFAULT = "src/test/resources/regressions";

  private RegressionFolder() {}

  /**
   * Returns every {@code .json} file in it or below it. A folder that is missing must not pass for
   * one that is empty.
   */
  public static List<Path> traces(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new InputException(
          "there is no regression folder " + folder + "; create it, or correct its path");
    }
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(
              file ->
                  file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                      && !Files.isDirectory(file))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw unreadable(folder, e);
    } catch (UncheckedIOException e) {
      throw unreadable(folder, requireNonNull(e.getCause()));
    }
  }

  private static InputException unreadable(Path folder, IOException e) {
    return new InputException(
        "cannot read the regression folder " + folder + ": " + FileErrors.reason(e), e);
  }
}
