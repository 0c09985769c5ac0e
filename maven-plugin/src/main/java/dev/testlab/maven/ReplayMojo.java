package dev.testlab.maven;

import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Replays a trace, and fails unless its failure is fixed. */
@Mojo(name = "replay", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class ReplayMojo extends TestlabMojo {
  /** A trace, or the folder of an artifact. */
  @Parameter(property = "testlab.trace")
  private @Nullable String trace;

  /** For Maven. */
  public ReplayMojo() {}

  @Override
  void takeWhatIsTyped() {
    trace = typedOr("trace", trace);
  }

  @Override
  List<String> arguments(Modules modules) {
    return trace == null ? List.of() : List.of(modules.resolve(trace));
  }

  @Override
  boolean appliesTo(Modules modules) {
    return trace != null && modules.holds(trace);
  }
}
