package dev.testlab.cli;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.runner.Commands;
import dev.testlab.internal.runner.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    install(folder.resolve("repository"));
    project = folder.resolve("it's a \"project\"");
    Run.shell(
            folder,
            "set -e; cp -r "
                + Commands.quote(Run.ROOT.resolve("examples/" + example).toString())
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
  private void install(Path repository) throws IOException {
    Path own = Files.createDirectories(repository.resolve("dev/testlab"));
    for (Path group : UserFiles.list(Path.of(System.getProperty("maven.repository")))) {
      if (!group.endsWith("dev")) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    for (String module :
        List.of(
            "parent",
            "api",
            "state-hashing",
            "instrument",
            "explorer-core",
            "search",
            "dpor",
            "traces",
            "reports",
            "runner",
            "services",
            "junit")) {
      String name = "testlab-" + module + "-" + VERSION;
      Path target = Files.createDirectories(own.resolve("testlab-" + module).resolve(VERSION));
      Path source = module.equals("parent") ? Run.ROOT : Run.ROOT.resolve(module);
      Files.copy(source.resolve("pom.xml"), target.resolve(name + ".pom"));
      if (!module.equals("parent")) {
        Files.copy(source.resolve("target/" + name + ".jar"), target.resolve(name + ".jar"));
      }
    }
  }

  Run shell(String script) throws IOException, InterruptedException {
    return Run.shell(project, "PATH=../tools/bin:$PATH; " + script);
  }

  Run maven(String goal) throws IOException, InterruptedException {
    return shell(
        "MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn --batch-mode --quiet -Dmaven.repo.local="
            + Commands.quote(folder.resolve("repository").toString())
            + " "
            + goal);
  }
}
