package dev.testlab.internal.init;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.testlab.internal.config.Config;
import dev.testlab.internal.config.Starter;
import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.files.Resources;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.runner.Commands;
import dev.testlab.internal.runner.Project;
import dev.testlab.internal.runner.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Sets a project up: finds its models or writes a first one, and the files that run them. It
 * replaces none that users edit.
 */
public final class Initializer {
  private static final String TESTS = "src/test/java";

  /**
   * A run fails on it. With a bundled model in its place, a project's build would pass and check
   * nothing of the project.
   */
  private static final String PLACEHOLDER = "com.example.YourModel";

  private final ProjectLayout layout;
  private final List<String> lines = new ArrayList<>();

  private Initializer(Path folder) throws IOException {
    this.layout = new ProjectLayout(folder, Project.classpathOfMaven());
  }

  /**
   * Returns lines on what it has done, and on what to do next. Without {@code given} models it
   * looks for some.
   */
  public static List<String> run(Path folder, List<String> given) {
    try {
      return new Initializer(folder).run(given);
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  /**
   * Gives the plugin's module a test of its promoted traces, if it has none. Returns lines on what
   * it has done.
   *
   * @throws InputException if the module lacks what such a test needs
   */
  public static List<String> addRegressionTest(Path folder) {
    try {
      Initializer initializer = new Initializer(folder);
      if (!initializer.layout.hasJar("testlab-junit")) {
        throw new InputException(
            "the trace is filed, but nothing replays it, since this module has neither a"
                + " testlab.yaml nor the dependency dev.testlab:testlab-junit; add that, or run "
                + Commands.line("init"));
      }
      initializer.writeRegressionTest(initializer.layout.classes());
      return initializer.lines;
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  private static InputException cannotWrite(Path folder, IOException cause) {
    return new InputException(
        "cannot write to " + folder.toAbsolutePath() + ": " + FileErrors.reason(cause), cause);
  }

  /** For the plugin, which asks each module. */
  public static boolean hasAModelOrAnApplication(Path folder, List<Path> classpath) {
    try {
      ProjectLayout layout = new ProjectLayout(folder, classpath);
      List<Class<?>> classes = layout.classes();
      return !layout.models(classes).isEmpty() || SpringModel.applicationIn(classes).isPresent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> run(List<String> given) throws IOException {
    List<Class<?>> classes = layout.classes();
    List<String> models = given.isEmpty() ? layout.models(classes) : given;
    Optional<Class<?>> application = SpringModel.applicationIn(classes);
    if (given.isEmpty() && !models.isEmpty()) {
      lines.add("found " + String.join(", ", models));
    } else if (given.isEmpty() && application.isPresent()) {
      models = writeModel(application.get());
    } else if (given.isEmpty() && isSpringBoot()) {
      throw new InputException(
          "this is a Spring Boot project, but its classes or its jars are not there to look at."
              + " Build its jar, or put the jars that it needs into lib, and run init again");
    }
    lines.addAll(
        Starter.write(
            layout.folder,
            models.isEmpty() ? List.of(isAProject(classes) ? PLACEHOLDER : "checkout") : models,
            layout.entries));
    if (!models.isEmpty()) {
      writeRegressionTest(classes);
    }
    if (!layout.hasJars && Files.exists(layout.folder.resolve("pom.xml"))) {
      lines.add(
          "If the models need other jars, run 'mvn dependency:copy-dependencies' first, or use"
              + " testlab-maven-plugin.");
    }
    boolean isHere = layout.folder.equals(Project.FOLDER);
    lines.add(
        (models.isEmpty() ? "List your models in " + Config.FILE_NAME + ". " : "")
            + (isHere ? "Next: " : "Next, in that folder: ")
            + (models.size() == 1 && given.isEmpty()
                ? Commands.line("explore")
                : Commands.line("run", "--profile", "pull_request")));
    return lines;
  }

  private boolean isAProject(List<Class<?>> classes) {
    return !classes.isEmpty()
        || Stream.of("pom.xml", "build.gradle", "build.gradle.kts", "src/main")
            .map(layout.folder::resolve)
            .anyMatch(Files::exists);
  }

  private boolean isSpringBoot() throws IOException {
    for (Path source :
        ProjectLayout.filesIn(layout.folder.resolve("src/main"), "Application.java")) {
      if (Files.readString(source, ISO_8859_1).contains("@SpringBootApplication")) {
        return true;
      }
    }
    return false;
  }

  /** Among the tests, a model would break a build that does not have Testlab. */
  private List<String> writeModel(Class<?> application) throws IOException {
    boolean isByMaven = !Project.classpathOfMaven().isEmpty();
    boolean isInTheBuild = layout.hasJar("testlab-services");
    if (isByMaven && !isInTheBuild) {
      throw new InputException(
          "a model of a Spring Boot application needs dev.testlab:testlab-starter:"
              + Version.current()
              + ", with <type>pom</type> and <scope>test</scope>; add that dependency, and run init"
              + " again");
    }
    Optional<SpringModel> model =
        SpringModel.of(
            application,
            layout.classesOfAllModules(),
            new SampleArguments(layout.classpath),
            layout.hasJar("spring-jdbc"));
    if (model.isEmpty()) {
      lines.add(
          "No bean of "
              + application.getSimpleName()
              + " has a method whose arguments can be made up, so there is no first model.");
      return List.of();
    }
    SpringModel first = model.get();
    Path file = sourceFile(isInTheBuild ? TESTS : "testlab", first.packageName(), first.name());
    lines.add(
        Starter.writeIfNew(file, first.source())
            + ", which calls "
            + first.call()
            + " twice at once");
    return List.of(
        isByMaven
            ? (first.packageName() + "." + first.name()).replaceFirst("^\\.", "")
            : layout.folder.relativize(file).toString());
  }

  private void writeRegressionTest(List<Class<?>> classes) throws IOException {
    if (layout.hasJar("testlab-junit") && !hasRegressionTest(classes)) {
      String packageName =
          classes.stream()
              .map(Class::getPackageName)
              .min(Comparator.comparingInt(String::length))
              .orElse("");
      lines.add(
          Starter.writeIfNew(
              sourceFile(TESTS, packageName, "TestlabRegressionsTest"),
              packageLine(packageName) + Resources.text(Initializer.class, "test.txt")));
    }
  }

  private static boolean hasRegressionTest(List<Class<?>> classes) {
    return classes.stream()
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .flatMap(method -> Stream.of(method.getAnnotations()))
        .anyMatch(
            annotation ->
                annotation.annotationType().getName().equals("dev.testlab.junit.Regressions"));
  }

  private Path sourceFile(String root, String packageName, String name) {
    return layout
        .folder
        .resolve(root)
        .resolve(packageName.replace('.', '/'))
        .resolve(name + ".java");
  }

  static String packageLine(String packageName) {
    return packageName.isEmpty() ? "" : "package " + packageName + ";\n\n";
  }
}
