package dev.testlab.maven;

import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Searches for a run of a model that agrees with an incident's spans. */
@Mojo(name = "import", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.TEST_COMPILE)
public final class ImportMojo extends TestlabMojo {
  /** Files of OTLP/JSON or of Jaeger's JSON, with commas between them. */
  @Parameter(property = "testlab.spans", required = true)
  private List<String> spans = List.of();

  /** A class name or a .java file. The default is the only model in testlab.yaml. */
  @Parameter(property = "testlab.model")
  private @Nullable String model;

  /** For Maven. */
  public ImportMojo() {}

  @Override
  void takeWhatIsTyped() {
    model = typedOr("model", model);
    String typed = typedOr("spans", null);
    spans = typed == null ? spans : List.of(typed.split(",", -1));
  }

  @Override
  List<String> arguments(Modules modules) {
    return concat(
        spans.stream().map(modules::resolve).toList(),
        option("--model", model == null ? null : modules.resolve(model)));
  }

  @Override
  boolean appliesTo(Modules modules) {
    return modules.hasModel(model);
  }
}
