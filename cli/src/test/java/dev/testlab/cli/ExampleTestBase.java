package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.runner.Commands;
import dev.testlab.internal.runner.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Works on a copy of an example, with Testlab as a user has it: jars in a Maven repository, and the
 * archive.
 */
abstract class ExampleTestBase {
  private static final String VERSION = Version.current();

  @TempDir Path folder;
  Path project;

  void unpack(String example) throws IOException, InterruptedException {
    copy("examples/" + example);
  }

  /** {@code source} is from Testlab's root. */
  void copy(String source) throws IOException, InterruptedException {
    install(folder.resolve("repository"));
    project = folder.resolve("it's a \"project\"");
    Run.shell(
            folder,
            "set -e; cp -r "
                + Commands.quote(Run.ROOT.resolve(source).toString())
                + " "
                + Commands.quote(project.toString())
                + "; rm -rf */target */testlab-out; mkdir tools; tar -xzf "
                + Commands.quote(
                    Run.ROOT.resolve("cli/target/testlab-" + VERSION + ".tar.gz").toString())
                + " --strip-components=1 -C tools")
        .assertExit(0);
  }

  /** JUnit would warn of each link that leads out of its folder. */
  @AfterEach
  void removeLinks() throws IOException {
    AtomicFiles.deleteFolder(folder.resolve("repository"));
  }

  /**
   * Lays the built jars out as {@code mvn install} does, beside links to all else that the local
   * repository has.
   */
  private void install(Path repository) throws IOException, InterruptedException {
    Path own = Files.createDirectories(repository.resolve("dev/testlab"));
    for (Path group : UserFiles.list(Path.of(System.getProperty("maven.repository")))) {
      if (!group.endsWith("dev")) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    for (Path source :
        Stream.concat(Stream.of(Run.ROOT), UserFiles.list(Run.ROOT).stream())
            .filter(module -> Files.exists(module.resolve("pom.xml")))
            .toList()) {
      String artifact = "testlab-" + (source.equals(Run.ROOT) ? "parent" : source.getFileName());
      String name = artifact + "-" + VERSION;
      Path target = Files.createDirectories(own.resolve(artifact).resolve(VERSION));
      Files.copy(source.resolve("pom.xml"), target.resolve(name + ".pom"));
      if (Files.exists(source.resolve("target/" + name + ".jar"))) {
        Files.copy(source.resolve("target/" + name + ".jar"), target.resolve(name + ".jar"));
      }
    }
    // Commands that results suggest are run as they are, so Maven must find the repository by
    // itself.
    Files.writeString(
        Files.createDirectories(folder.resolve("bin")).resolve("mvn"),
        "#!/bin/sh\nMAVEN_OPTS=-XX:TieredStopAtLevel=1 exec "
            + Commands.quote(Run.shell(folder, "command -v mvn").out().strip())
            + " --batch-mode --quiet -Dmaven.repo.local="
            + Commands.quote(repository.toString())
            + " \"$@\"\n");
    assertThat(folder.resolve("bin/mvn").toFile().setExecutable(true)).isTrue();
  }

  Run shell(String script) throws IOException, InterruptedException {
    return Run.shell(
        project,
        "PATH=../tools/bin:"
            + Commands.quote(folder.resolve("bin").toString())
            + ":$PATH; "
            + script);
  }

  Run maven(String goal) throws IOException, InterruptedException {
    return shell("mvn " + goal);
  }

  static String lineOf(Run run, String label) {
    return run.out()
        .lines()
        .filter(line -> line.startsWith(label))
        .findFirst()
        .orElseThrow()
        .substring(label.length());
  }

  void edit(String file, String from, String to) throws IOException {
    assertThat(project.resolve(file)).content().contains(from);
    Files.writeString(
        project.resolve(file), Files.readString(project.resolve(file)).replace(from, to));
  }
}
