package dev.testlab.maven;

import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Builds a run by hand, from a trace or from the start of a model. */
@Mojo(name = "step", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class StepMojo extends TestlabMojo {
  /** A trace, with {@code :STEP} to begin after that step. */
  @Parameter(property = "testlab.trace")
  private @Nullable String trace;

  /** A class name or a .java file. */
  @Parameter(property = "testlab.model")
  private @Nullable String model;

  /** For Maven. */
  public StepMojo() {}

  @Override
  void takeWhatIsTyped() {
    trace = typedOr("trace", trace);
    model = typedOr("model", model);
  }

  @Override
  List<String> arguments(Modules modules) {
    return trace != null
        ? concat(List.of(trace), option("--model", model))
        : Stream.ofNullable(model).toList();
  }

  @Override
  boolean appliesTo(Modules modules) {
    return trace != null ? modules.holds(trace) : model != null && modules.hasModel(model);
  }
}
