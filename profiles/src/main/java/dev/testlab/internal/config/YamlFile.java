package dev.testlab.internal.config;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.model.InputException;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Parses a YAML file into nodes that know their lines. It builds no object that the file names. */
final class YamlFile {
  private static final int MAX_MEGABYTES = 2;
  private static final int MAX_DEPTH = 50;
  private static final int MAX_ALIASES = 1_000;

  private static final LoadSettings SETTINGS =
      LoadSettings.builder()
          .setSchema(new CoreSchema())
          .setMaxAliasesForCollections(MAX_ALIASES)
          .build();

  private YamlFile() {}

  /** Hands the root to {@code reader}, and puts the file's name before any complaint. */
  static <T> T read(Path file, Function<Yaml, T> reader) {
    try {
      return reader.apply(parse(UserFiles.read(file, MAX_MEGABYTES)));
    } catch (InputException e) {
      throw new InputException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static Yaml parse(byte[] bytes) {
    try {
      requireShallow(bytes);
      return new Yaml(
          new Compose(SETTINGS).composeInputStream(new ByteArrayInputStream(bytes)).orElse(null),
          "the file",
          1);
    } catch (MarkedYamlEngineException e) {
      String context =
          e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ": ";
      throw new InputException(
          e.getProblemMark().map(mark -> "line " + (mark.getLine() + 1) + ": ").orElse("")
              + "it is not valid YAML: "
              + context
              + e.getProblem(),
          e);
    } catch (YamlEngineException e) {
      throw new InputException(
          e.getCause() instanceof CharacterCodingException
              ? "it is not UTF-8; save it as that"
              : "it is not valid YAML: " + e.getMessage(),
          e);
    }
  }

  /** Composing is recursive, and parsing is not. */
  private static void requireShallow(byte[] bytes) {
    int depth = 0;
    for (Object event : new Parse(SETTINGS).parseInputStream(new ByteArrayInputStream(bytes))) {
      depth +=
          event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
      if (depth > MAX_DEPTH) {
        throw new InputException("it is nested more than " + MAX_DEPTH + " deep");
      }
    }
  }
}
