package dev.testlab.maven;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.DefaultProjectBuildingRequest;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuilder;
import org.apache.maven.project.ProjectBuildingException;
import org.apache.maven.project.ProjectBuildingResult;

/**
 * All modules of the user's project. Maven itself knows only those below the POM that it was
 * started on.
 *
 * @param pom the one that lists them
 */
record Reactor(File pom, List<MavenProject> modules) {
  static Reactor around(MavenProject project, MavenSession session, ProjectBuilder builder)
      throws MojoExecutionException {
    Reactor widest = new Reactor(session.getRequest().getPom(), session.getAllProjects());
    for (File pom : pomsAbove(project)) {
      if (widest.modules.stream().noneMatch(module -> module.getFile().equals(pom))) {
        List<MavenProject> modules = modulesOf(pom, session, builder);
        if (modules.containsAll(widest.modules)) {
          widest = new Reactor(pom, modules);
        }
      }
    }
    return widest;
  }

  /** The POM that lists a module need not be its parent. */
  private static List<File> pomsAbove(MavenProject project) {
    return Stream.concat(
            Stream.iterate(project, Objects::nonNull, MavenProject::getParent)
                .map(MavenProject::getFile),
            Stream.iterate(project.getBasedir(), Objects::nonNull, File::getParentFile)
                .map(folder -> new File(folder, "pom.xml")))
        .filter(pom -> pom != null && pom.isFile())
        .distinct()
        .toList();
  }

  private static List<MavenProject> modulesOf(
      File pom, MavenSession session, ProjectBuilder builder) throws MojoExecutionException {
    try {
      if (!Files.readString(pom.toPath(), ISO_8859_1).contains("<module>")) {
        return List.of();
      }
      return builder
          .build(
              List.of(pom),
              true,
              new DefaultProjectBuildingRequest(session.getProjectBuildingRequest())
                  .setResolveDependencies(false))
          .stream()
          .map(ProjectBuildingResult::getProject)
          .toList();
    } catch (IOException | ProjectBuildingException e) {
      throw new MojoExecutionException(
          "Testlab cannot read the modules of " + pom + ": " + e.getMessage(), e);
    }
  }
}
