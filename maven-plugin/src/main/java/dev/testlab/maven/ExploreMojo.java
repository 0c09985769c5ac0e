package dev.testlab.maven;

import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Searches a model's states for a violation of its properties. */
@Mojo(
    name = "explore",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class ExploreMojo extends TestlabMojo {
  /** A class name or a .java file. The default is the only model in testlab.yaml. */
  @Parameter(property = "testlab.model")
  private @Nullable String model;

  /** For Maven. */
  public ExploreMojo() {}

  @Override
  void takeWhatIsTyped() {
    model = typedOr("model", model);
  }

  @Override
  List<String> arguments(Modules modules) {
    return model == null ? List.of() : List.of(modules.resolve(model));
  }

  @Override
  boolean appliesTo(Modules modules) {
    return modules.hasModel(model);
  }
}
