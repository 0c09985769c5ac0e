package dev.testlab.internal.runner;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.InputException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * A hash of all the code that a model can run: its compiled source, its own jar or folder, and its
 * class path. It takes in names and content alone, so a build that gives the same classes gives the
 * same digest.
 */
final class CodeDigest {
  private long hash;

  private CodeDigest() {}

  /**
   * {@code outputs} are folders that Testlab writes to, which may lie within one of the class path.
   */
  static String of(LoadedModel model, List<Path> outputs) {
    CodeDigest digest = new CodeDigest();
    new TreeMap<>(model.compiled()).forEach(digest::add);
    Set<Path> entries =
        new LinkedHashSet<>(model.classpath().stream().map(CodeDigest::absolute).toList());
    ModelLoader.homeOf(model.model().getClass()).ifPresent(home -> entries.add(absolute(home)));
    for (Path entry : entries) {
      try {
        if (Files.isDirectory(entry)) {
          digest.addFolder(
              entry,
              outputs.stream()
                  .map(CodeDigest::absolute)
                  .filter(output -> !entry.startsWith(output))
                  .toList());
        } else {
          digest.addJar(entry);
        }
      } catch (IOException | UncheckedIOException e) {
        throw new InputException(
            "cannot read " + entry + " of the class path: " + e.getMessage(), e);
      }
    }
    return HexFormat.of().toHexDigits(digest.hash);
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private void addFolder(Path folder, List<Path> outputs) throws IOException {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        if (matters(name) && outputs.stream().noneMatch(file::startsWith)) {
          add(name, Files.readAllBytes(file));
        }
      }
    }
  }

  private void addJar(Path file) throws IOException {
    try (ZipFile jar = new ZipFile(file.toFile())) {
      for (ZipEntry entry : jar.stream().sorted(Comparator.comparing(ZipEntry::getName)).toList()) {
        if (!entry.isDirectory() && matters(entry.getName())) {
          add(entry.getName(), jar.getInputStream(entry).readAllBytes());
        }
      }
    }
  }

  /** Leaves out what build tools stamp with the time, and hidden files. */
  private static boolean matters(String name) {
    return !name.startsWith(".")
        && !name.equals("META-INF/MANIFEST.MF")
        && !name.startsWith("META-INF/maven/");
  }

  private void add(String name, byte[] content) {
    hash = Hashes.of(hash, Hashes.of(Hashes.of(name), Hashes.of(content)));
  }
}
