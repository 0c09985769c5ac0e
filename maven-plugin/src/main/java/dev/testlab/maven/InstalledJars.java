package dev.testlab.maven;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.DirectoryScanner;

/**
 * For a module that the build leaves out, Maven takes the jar in its repository. A verdict on an
 * old jar says nothing of the code as it is.
 */
final class InstalledJars {
  private InstalledJars() {}

  static void requireCurrent(MavenProject project, Reactor reactor, MavenSession session)
      throws MojoExecutionException {
    for (MavenProject sibling : reactor.modules()) {
      if (!Modules.hasCode(sibling) || session.getProjects().contains(sibling)) {
        continue;
      }
      Optional<File> changed =
          project.getArtifacts().stream()
              .filter(jar -> isOf(sibling, jar))
              .flatMap(
                  jar ->
                      sourcesOf(sibling, "tests".equals(jar.getClassifier()))
                          .filter(source -> source.lastModified() > jar.getFile().lastModified()))
              .findFirst();
      if (changed.isPresent()) {
        throw new MojoExecutionException(
            "Testlab would check an old jar of "
                + sibling.getArtifactId()
                + ", since "
                + changed.get()
                + " has changed after it was built. Run Maven on "
                + reactor.pom()
                + " with -pl :"
                + project.getArtifactId()
                + " -am");
      }
    }
  }

  private static boolean isOf(MavenProject module, Artifact jar) {
    return module.getGroupId().equals(jar.getGroupId())
        && module.getArtifactId().equals(jar.getArtifactId())
        && module.getVersion().equals(jar.getBaseVersion());
  }

  private static Stream<File> sourcesOf(MavenProject module, boolean isOfTests) {
    return Stream.of(
            Stream.of(module.getFile()),
            (isOfTests ? module.getTestCompileSourceRoots() : module.getCompileSourceRoots())
                .stream().flatMap(root -> scan(root, List.of(), List.of())),
            (isOfTests ? module.getTestResources() : module.getResources())
                .stream()
                    .flatMap(set -> scan(set.getDirectory(), set.getIncludes(), set.getExcludes())))
        .flatMap(sources -> sources);
  }

  /** Has the folders too, since only they show that a file was deleted. */
  private static Stream<File> scan(String root, List<String> includes, List<String> excludes) {
    if (!new File(root).isDirectory()) {
      return Stream.empty();
    }
    DirectoryScanner scanner = new DirectoryScanner();
    scanner.setBasedir(root);
    scanner.setIncludes(includes.isEmpty() ? null : includes.toArray(String[]::new));
    scanner.setExcludes(excludes.toArray(String[]::new));
    scanner.addDefaultExcludes();
    scanner.scan();
    return Stream.concat(
            Stream.of(scanner.getIncludedFiles()), Stream.of(scanner.getIncludedDirectories()))
        .map(name -> new File(root, name));
  }
}
