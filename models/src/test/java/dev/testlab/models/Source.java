package dev.testlab.models;

import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.ModelLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a bundled model and of the classes that it uses, without comments, to be edited. */
record Source(String className, String text) {
  private static final Path FOLDER = Path.of("src/main/java/dev/testlab/models");
  private static final String BEGINS_FILE = "(?=package dev\\.testlab\\.models;)";

  static Source of(String className) {
    StringBuilder text = new StringBuilder(read(className));
    for (String helper : List.of("Row", "Paxos")) {
      if (Pattern.compile("\\b" + helper + "\\.").matcher(text).find()) {
        text.append(read(helper));
      }
    }
    return new Source(className, text.append(read("Addresses")).toString());
  }

  private static String read(String className) {
    try {
      return Files.readString(FOLDER.resolve(className + ".java"))
          .replaceAll("(?s)/\\*.*?\\*/|//[^\\n]*", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Source with(String other) {
    return new Source(className, other);
  }

  /** Replaces some code, which must be there, however it is laid out. */
  Source replace(String code, String other) {
    Matcher matcher =
        Pattern.compile("\\Q" + code.replace(" ", "\\E\\s*\\Q") + "\\E").matcher(text);
    if (!matcher.find()) {
      throw new IllegalArgumentException(className + " has no " + code);
    }
    return with(matcher.replaceAll(Matcher.quoteReplacement(other)));
  }

  /** Writes the files into a new folder within {@code parent}, and compiles them. */
  LoadedModel compile(Path parent) {
    try {
      Path folder =
          Files.createDirectories(
              Files.createTempDirectory(parent, "source").resolve("dev/testlab/models"));
      for (String file : text.split(BEGINS_FILE, 0)) {
        Matcher name = Pattern.compile("final class (\\w+)").matcher(file);
        if (name.find()) {
          Files.writeString(folder.resolve(name.group(1) + ".java"), file);
        }
      }
      return ModelLoader.load(folder.resolve(className + ".java").toString(), List.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
