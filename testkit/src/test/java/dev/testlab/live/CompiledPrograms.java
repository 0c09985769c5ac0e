package dev.testlab.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.testlab.Model;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A batch of programs, compiled by one call of javac into a folder that closing deletes. */
final class CompiledPrograms implements AutoCloseable {
  private final Path folder;

  CompiledPrograms(List<Program> programs, Path parent) throws IOException, URISyntaxException {
    folder = Files.createTempDirectory(parent, "programs");
    String classPath = location(Model.class) + File.pathSeparator + location(AnyOrder.class);
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", classPath, "-d", classes().toString()));
    for (Program program : programs) {
      arguments.add(write(program.className(), program.source()));
      if (!program.oracleClassName().equals(program.className())) {
        arguments.add(write(program.oracleClassName(), program.oracleSource()));
      }
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new))
        != 0) {
      throw new AssertionError("the generator wrote bad Java:\n" + errors.toString(UTF_8));
    }
  }

  /** Returns a plain loader, in which the programs have fresh statics. */
  URLClassLoader newLoader() throws IOException {
    return new URLClassLoader(
        new URL[] {classes().toUri().toURL()}, CompiledPrograms.class.getClassLoader());
  }

  /** Returns a folder for Testlab's traces. */
  Path out() {
    return folder.resolve("out");
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private Path classes() {
    return folder.resolve("classes");
  }

  private String write(String className, String source) throws IOException {
    return Files.writeString(folder.resolve(className + ".java"), source).toString();
  }

  private static Path location(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
