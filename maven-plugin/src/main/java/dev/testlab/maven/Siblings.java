package dev.testlab.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.DefaultProjectBuildingRequest;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuilder;
import org.apache.maven.project.ProjectBuildingException;
import org.apache.maven.project.ProjectBuildingResult;

/**
 * The modules that this build leaves out. Maven takes their jars from its repository, and a verdict
 * on an old jar says nothing of the code as it is.
 */
record Siblings(MavenSession session, MavenProject project, ProjectBuilder builder) {
  void requireCurrentJars() throws MojoExecutionException, IOException {
    MavenProject root = project;
    while (root.getParent() != null && root.getParent().getFile() != null) {
      root = root.getParent();
    }
    for (MavenProject sibling : modulesOf(root)) {
      for (Artifact jar : project.getArtifacts()) {
        Optional<Path> changed =
            isOf(sibling, jar) && !session.getProjects().contains(sibling)
                ? sourceNewerThan(jar, sibling)
                : Optional.empty();
        if (changed.isPresent()) {
          throw new MojoExecutionException(
              "Testlab would check an old jar of "
                  + sibling.getArtifactId()
                  + ", since "
                  + changed.get()
                  + " has changed after it was installed. Run Maven in "
                  + root.getBasedir()
                  + " with -pl :"
                  + project.getArtifactId()
                  + " -am");
        }
      }
    }
  }

  /** Maven knows only the modules below the folder that it was started in. */
  private List<MavenProject> modulesOf(MavenProject root) throws MojoExecutionException {
    List<MavenProject> modules = new ArrayList<>(session.getAllProjects());
    if (!modules.contains(root)) {
      try {
        builder
            .build(
                List.of(root.getFile()),
                true,
                new DefaultProjectBuildingRequest(session.getProjectBuildingRequest())
                    .setResolveDependencies(false))
            .stream()
            .map(ProjectBuildingResult::getProject)
            .forEach(modules::add);
      } catch (ProjectBuildingException e) {
        throw new MojoExecutionException(
            "Testlab cannot read the modules of " + root.getFile() + ": " + e.getMessage(), e);
      }
    }
    return modules;
  }

  private static boolean isOf(MavenProject module, Artifact jar) {
    return module.getGroupId().equals(jar.getGroupId())
        && module.getArtifactId().equals(jar.getArtifactId())
        && module.getVersion().equals(jar.getBaseVersion());
  }

  private static Optional<Path> sourceNewerThan(Artifact jar, MavenProject module)
      throws IOException {
    if (!Modules.hasCode(module)) {
      return Optional.empty();
    }
    boolean isOfTests = "tests".equals(jar.getClassifier());
    List<String> roots =
        new ArrayList<>(
            isOfTests ? module.getTestCompileSourceRoots() : module.getCompileSourceRoots());
    (isOfTests ? module.getTestResources() : module.getResources())
        .stream().map(Resource::getDirectory).forEach(roots::add);
    roots.add(module.getFile().getPath());
    for (Path root : roots.stream().map(Path::of).filter(Files::exists).toList()) {
      try (Stream<Path> files = Files.walk(root)) {
        Optional<Path> newer =
            files
                .filter(Files::isRegularFile)
                .filter(file -> file.toFile().lastModified() > jar.getFile().lastModified())
                .findFirst();
        if (newer.isPresent()) {
          return newer;
        }
      }
    }
    return Optional.empty();
  }
}
