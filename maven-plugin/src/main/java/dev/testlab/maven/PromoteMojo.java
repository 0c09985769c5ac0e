package dev.testlab.maven;

import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Files a failure's minimal trace as a regression test. */
@Mojo(name = "promote", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class PromoteMojo extends TestlabMojo {
  /** A trace, or the folder of an artifact. The default is the failure that was found last. */
  @Parameter(property = "testlab.trace")
  private @Nullable String trace;

  /** The incident or issue that it belongs to. */
  @Parameter(property = "testlab.link")
  private @Nullable String link;

  /** For Maven. */
  public PromoteMojo() {}

  @Override
  void takeWhatIsTyped() {
    trace = typedOr("trace", trace);
    link = typedOr("link", link);
  }

  @Override
  List<String> arguments(Modules modules) {
    return concat(
        trace == null ? List.of() : List.of(modules.resolve(trace)), option("--link", link));
  }

  @Override
  boolean appliesTo(Modules modules) {
    return trace == null ? modules.hasFailure() : modules.holds(trace);
  }
}
