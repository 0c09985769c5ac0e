package dev.testlab.internal.runner;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.InputException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/**
 * A hash of all the code that a model can run: its compiled source, its own jar or folder, and its
 * class path. It takes in names and content alone, so a build that gives the same classes gives the
 * same digest.
 */
final class CodeDigest {
  private final List<Path> outputs;
  private final Set<Path> entries = new HashSet<>();
  private long hash;

  private CodeDigest(List<Path> outputs) {
    this.outputs = outputs.stream().map(CodeDigest::absolute).toList();
  }

  /**
   * {@code outputs} are folders that Testlab writes to, which may lie within one of the class path.
   */
  static String of(LoadedModel model, List<Path> outputs) {
    CodeDigest digest = new CodeDigest(outputs);
    new TreeMap<>(model.compiled()).forEach(digest::add);
    model.classpath().forEach(digest::addEntry);
    ModelLoader.homeOf(model.program().type()).ifPresent(digest::addEntry);
    return HexFormat.of().toHexDigits(digest.hash);
  }

  private void addEntry(Path given) {
    Path entry = absolute(given);
    if (!entries.add(entry)) {
      return;
    }
    try {
      if (Files.isDirectory(entry)) {
        addFolder(entry);
      } else {
        addJar(entry);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new InputException("cannot read " + entry + " of the class path: " + e.getMessage(), e);
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private void addFolder(Path folder) throws IOException {
    List<Path> skipped = outputs.stream().filter(output -> !folder.startsWith(output)).toList();
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        if (matters(name) && skipped.stream().noneMatch(file::startsWith)) {
          add(name, Files.readAllBytes(file));
        }
      }
    }
  }

  private void addJar(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile(), false)) {
      for (ZipEntry entry : jar.stream().sorted(Comparator.comparing(ZipEntry::getName)).toList()) {
        if (!entry.isDirectory() && matters(entry.getName())) {
          add(entry.getName(), jar.getInputStream(entry).readAllBytes());
        }
      }
      Manifest manifest = jar.getManifest();
      String others = manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
      if (others != null) {
        Stream.of(others.split(" ", -1)).forEach(url -> addNamed(file, url));
      }
    }
  }

  /** A class loader follows a manifest's class path, and passes over what it cannot find. */
  private void addNamed(Path jar, String url) {
    Path entry;
    try {
      entry = Path.of(jar.toUri().resolve(url));
    } catch (IllegalArgumentException | FileSystemNotFoundException e) {
      return;
    }
    if (!url.isEmpty() && Files.exists(entry)) {
      addEntry(entry);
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
