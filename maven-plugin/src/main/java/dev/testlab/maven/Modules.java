package dev.testlab.maven;

import dev.testlab.internal.config.Config;
import dev.testlab.internal.init.Initializer;
import dev.testlab.internal.pipeline.LatestFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * The module at hand, among those of the build. Paths that the user has typed are from where Maven
 * was started.
 */
final class Modules {
  private final MavenSession session;
  private final MavenProject project;

  Modules(MavenSession session, MavenProject project) {
    this.session = session;
    this.project = project;
  }

  boolean isAlone() {
    return session.getProjects().size() == 1 && project.getModules().isEmpty();
  }

  /**
   * Tells whether the user has picked this module with {@code -pl}, and what it needs with {@code
   * -am}.
   */
  boolean isPicked() {
    List<MavenProject> built = session.getProjects();
    return session.getRequest().getSelectedProjects().size() == 1
        && MavenExecutionRequest.REACTOR_MAKE_UPSTREAM.equals(
            session.getRequest().getMakeBehavior())
        && built.get(built.size() - 1).equals(project);
  }

  static boolean hasCode(MavenProject module) {
    return !module.getPackaging().equals("pom");
  }

  /** Returns its folder, from the working folder. */
  Path folder() {
    return Path.of("").toAbsolutePath().relativize(folderOf(project));
  }

  private static Path folderOf(MavenProject module) {
    return module.getBasedir().toPath().toAbsolutePath().normalize();
  }

  boolean has(String file) {
    return Files.exists(folderOf(project).resolve(file));
  }

  boolean hasConfig() {
    return has(Config.FILE_NAME);
  }

  /**
   * Returns a path that is from the working folder, or else from the module's, as one in a POM is.
   */
  String resolve(String path) {
    return Files.notExists(Path.of(path)) && has(path) ? folder().resolve(path).toString() : path;
  }

  /** Tells whether this is the innermost module with code that a file lies in. */
  boolean holds(String file) {
    Path path = Path.of(resolve(file)).toAbsolutePath().normalize();
    return hasCode(project)
        && session.getProjects().stream()
            .map(Modules::folderOf)
            .filter(path::startsWith)
            .max(Comparator.comparingInt(Path::getNameCount))
            .equals(Optional.of(folderOf(project)));
  }

  /**
   * A rerun command may have its model or its trace only in a file of arguments, or after {@code
   * --from}.
   */
  Optional<Boolean> holdsWhatIsNamedIn(List<String> arguments) {
    return IntStream.range(0, arguments.size())
        .filter(
            place ->
                arguments.get(place).startsWith("@")
                    || (place > 0 && arguments.get(place - 1).equals("--from")))
        .mapToObj(place -> holds(arguments.get(place).replaceFirst("^@", "")))
        .findFirst();
  }

  /**
   * Tells whether this module compiles a model, or lists it in its testlab.yaml. Without a name,
   * the model is that of a testlab.yaml.
   */
  boolean hasModel(@Nullable String model) {
    if (model == null) {
      return hasConfig();
    }
    return (model.endsWith(".java") ? holds(model) : compiles(model)) || lists(model);
  }

  private boolean lists(String model) {
    return hasConfig()
        && Config.read(folderOf(project).resolve(Config.FILE_NAME)).models().stream()
            .anyMatch(listed -> listed.replace('$', '.').equals(model.replace('$', '.')));
  }

  private boolean compiles(String model) {
    // A nested class may be spelt with a dot.
    String file = model.replaceFirst("(\\b\\p{Lu}\\w*)[.$].*", "$1").replace('.', '/') + ".class";
    return Stream.of(
            project.getBuild().getOutputDirectory(), project.getBuild().getTestOutputDirectory())
        .anyMatch(classes -> Files.exists(Path.of(classes, file)));
  }

  /** Tells whether, of all modules, this one has found a failure last. */
  boolean hasFailure() {
    return session.getProjects().stream()
        .flatMap(module -> LatestFailure.in(folderOf(module).resolve("testlab-out")).stream())
        .max(Comparator.comparingLong(trace -> trace.toFile().lastModified()))
        .filter(trace -> holds(trace.toString()))
        .isPresent();
  }

  /**
   * A module with no model of its own needs no testlab.yaml, unless it may be given a first one.
   */
  boolean wantsInit() {
    try {
      return hasCode(project)
          && project.getArtifacts().stream()
              .anyMatch(artifact -> artifact.getGroupId().equals("dev.testlab"))
          && Initializer.hasAModelOrAnApplication(
              folderOf(project),
              project.getTestClasspathElements().stream().map(Path::of).toList());
    } catch (DependencyResolutionRequiredException e) {
      throw new IllegalStateException("each goal asks for the test class path", e);
    }
  }
}
