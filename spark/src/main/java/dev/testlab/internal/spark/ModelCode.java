package dev.testlab.internal.spark;

import dev.testlab.internal.load.Program;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.ModelLoader;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;

/** A model's classes, as an executor finds them. */
final class ModelCode implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String className;
  private final TreeMap<String, byte[]> compiled;
  private final boolean isShipped;

  /** The names of files that Spark has shipped, or else paths of this machine. */
  private final ArrayList<String> classpath = new ArrayList<>();

  ModelCode(LoadedModel model, JavaSparkContext context) {
    this.className = model.program().type().getName();
    this.compiled = new TreeMap<>(model.compiled());
    this.isShipped = !context.isLocal();
    for (Path entry : model.classpath()) {
      try {
        classpath.add(isShipped ? ship(entry, context) : entry.toAbsolutePath().toString());
      } catch (IOException | UncheckedIOException e) {
        throw new InputException(
            "cannot send " + entry + " of the class path to Spark: " + e.getMessage(), e);
      }
    }
  }

  /** Spark knows a file by its name alone, and takes no folder from the driver's own disk. */
  private static String ship(Path entry, JavaSparkContext context) throws IOException {
    Path copy =
        Files.createTempDirectory(Path.of(SparkFiles.getRootDirectory()), "testlab")
            .resolve("testlab-" + UUID.randomUUID() + ".jar");
    if (Files.isDirectory(entry)) {
      zip(entry, copy);
    } else {
      Files.copy(entry, copy);
    }
    context.addFile(copy.toUri().toString());
    return String.valueOf(copy.getFileName());
  }

  private static void zip(Path folder, Path jar) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        out.putNextEntry(
            new ZipEntry(folder.relativize(file).toString().replace(File.separatorChar, '/')));
        Files.copy(file, out);
      }
    }
  }

  Program load() {
    return ModelLoader.rebuild(
        className,
        classpath.stream()
            .map(entry -> Path.of(isShipped ? SparkFiles.get(entry) : entry))
            .toList(),
        compiled);
  }
}
