package dev.testlab.maven;

import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/**
 * Writes testlab.yaml and a regression test, and gives a Spring Boot project with no model a first
 * one.
 */
@Mojo(name = "init", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class InitMojo extends TestlabMojo {
  /** The model for the profiles to list. The default is all of the module's. */
  @Parameter(property = "testlab.model")
  private @Nullable String model;

  /** For Maven. */
  public InitMojo() {}

  @Override
  void takeWhatIsTyped() {
    model = typedOr("model", model);
  }

  @Override
  List<String> arguments(Modules modules) {
    return option("--model", model);
  }

  @Override
  boolean appliesTo(Modules modules) {
    return model == null ? modules.wantsInit() : modules.hasModel(model);
  }
}
