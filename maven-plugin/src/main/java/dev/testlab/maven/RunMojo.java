package dev.testlab.maven;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** Runs a profile of testlab.yaml. */
@Mojo(
    name = "run",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class RunMojo extends TestlabMojo {
  /** The profile to run. */
  @Parameter(property = "testlab.profile", defaultValue = "pull_request")
  private String profile = "";

  /** Another file than the module's testlab.yaml. */
  @Parameter(property = "testlab.config")
  private @Nullable String config;

  /** For Maven. */
  public RunMojo() {}

  @Override
  void takeWhatIsTyped() {
    profile = requireNonNull(typedOr("profile", profile));
    config = typedOr("config", config);
  }

  @Override
  List<String> arguments(Modules modules) {
    return concat(
        List.of("--profile", profile),
        option("--config", config == null ? null : modules.resolve(config)));
  }

  /** Reports have fixed names, so modules that shared a folder would replace each other's. */
  @Override
  List<String> moreArguments(List<String> given, Reactor reactor, MavenProject module) {
    if (reactor.modules().stream().filter(Modules::hasCode).count() < 2) {
      return given;
    }
    List<String> words = new ArrayList<>();
    for (String word : given) {
      boolean isOut =
          word.startsWith("--out=")
              || (!words.isEmpty() && words.get(words.size() - 1).equals("--out"));
      words.add(isOut ? word + File.separator + module.getArtifactId() : word);
    }
    return words;
  }

  @Override
  boolean appliesTo(Modules modules) {
    return config == null ? modules.hasConfig() : modules.holds(config);
  }
}
