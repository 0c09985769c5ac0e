package dev.testlab.maven;

import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuilder;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.jspecify.annotations.Nullable;

/** What all goals share. In a build of several modules, a goal runs in those that it is about. */
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
abstract class TestlabMojo extends AbstractMojo {
  /** Typed, these hold for all modules, so no module needs to be counted. */
  private static final List<String> SKIPS =
      List.of("testlab.skip", "maven.test.skip", "maven.main.skip");

  @Parameter(defaultValue = "${project}", readonly = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true)
  private MojoExecution execution;

  @Parameter(defaultValue = "${plugin}", readonly = true)
  private PluginDescriptor plugin;

  @Inject private ProjectBuilder projectBuilder;

  /** More arguments, as the command line takes them: {@code -p retries=2 --max-time 5m}. */
  @Parameter(property = "testlab.args")
  private @Nullable String args;

  /** Options for Testlab's JVM, such as {@code -Xmx8g}. */
  @Parameter(property = "testlab.jvmArgs")
  private @Nullable String jvmArgs;

  /** Skips the goal. */
  @Parameter(property = "testlab.skip", defaultValue = "false")
  private boolean skip;

  /** Returns the arguments that the goal's own parameters stand for. */
  abstract List<String> arguments(Modules modules);

  /** Tells whether the goal is about the module at hand. */
  abstract boolean appliesTo(Modules modules);

  /** Passes each of the goal's own parameters through {@link #typedOr}. */
  void takeWhatIsTyped() {}

  /** Returns what the goal makes of the parameter {@code args}, for a module of the reactor. */
  List<String> moreArguments(List<String> given, Reactor reactor, MavenProject module) {
    return given;
  }

  /** Returns the value of a parameter; see {@link Declarations#overriding}. */
  @Nullable String typedOr(String parameter, @Nullable String configured) {
    return new Declarations(execution, session.getUserProperties())
        .overriding(parameter)
        .orElse(configured);
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    takeWhatIsTyped();
    boolean isTyped = execution.getSource() == MojoExecution.Source.CLI;
    boolean compilesNothing = Stream.of("maven.test.skip", "maven.main.skip").anyMatch(this::isSet);
    if (compilesNothing && !skip && isTyped) {
      throw new MojoExecutionException(
          "With maven.test.skip or maven.main.skip, Testlab would check old classes; use"
              + " -DskipTests instead");
    }
    boolean isSkipped = skip || compilesNothing;
    if (isSkipped
        && SKIPS.stream()
            .map(session.getUserProperties()::getProperty)
            .anyMatch(Boolean::parseBoolean)) {
      getLog().info("Testlab is skipped.");
      return;
    }
    Reactor reactor = Reactor.around(project, session, projectBuilder);
    List<String> more = moreArguments(split(typedOr("args", args)), reactor, project);
    Modules modules = new Modules(session, project);
    Tally tally = Tally.of(session, reactor, project, execution);
    boolean applies =
        (isTyped && (modules.isAlone() || modules.isPicked()))
            || tally.isOnlyFor(project)
            || fits(modules, more, isSkipped);
    if (tally.count(project, applies, isSkipped)) {
      throw new MojoExecutionException(fitsNoModule(concat(arguments(modules), more)));
    } else if (isSkipped || !applies) {
      getLog().info(isSkipped ? "Testlab is skipped." : "Nothing for Testlab in this module.");
      return;
    }
    requireOneVersion();
    List<String> words = new ArrayList<>(List.of(execution.getGoal()));
    words.addAll(arguments(modules));
    words.addAll(more);
    try {
      if (execution.getMojoDescriptor().getDependencyResolutionRequired() != null) {
        InstalledJars.requireCurrent(project, reactor, session);
      }
      judge(
          new TestlabProcess(
                  plugin.getArtifacts().stream()
                      .map(artifact -> artifact.getFile().toPath())
                      .toList(),
                  split(typedOr("jvmArgs", jvmArgs)))
              .run(
                  modules.folder(),
                  project.getTestClasspathElements(),
                  new MavenCommand(session, plugin).beforeTheGoal(moduleOfReruns(modules, more)),
                  words));
    } catch (IOException | DependencyResolutionRequiredException e) {
      throw new MojoExecutionException("Testlab could not be started: " + e.getMessage(), e);
    }
  }

  private boolean fits(Modules modules, List<String> more, boolean isSkipped)
      throws MojoExecutionException {
    try {
      return modules.holdsWhatIsNamedIn(more).orElseGet(() -> appliesTo(modules));
    } catch (InputException e) {
      if (isSkipped) {
        return false;
      }
      throw new MojoExecutionException(e.getMessage(), e);
    }
  }

  /** To pass would hide a wrong name, and to guess a module could give another module's verdict. */
  private String fitsNoModule(List<String> arguments) {
    return "No module fits '"
        + String.join(" ", concat(List.of(execution.getGoal()), arguments))
        + "': none has the model, the trace or the testlab.yaml that it needs. Check the name, or"
        + " run testlab:init. For a file outside the modules, name the module with -pl MODULE -am";
  }

  /** A rerun finds its module by where its files lie, unless those may lie outside. */
  private @Nullable MavenProject moduleOfReruns(Modules modules, List<String> more) {
    boolean isNeeded =
        modules.isPicked() || more.stream().anyMatch(word -> word.matches("(?s)--out(=.*)?|@.+"));
    return isNeeded && !modules.isAlone() && Modules.hasCode(project) ? project : null;
  }

  private boolean isSet(String name) {
    return Boolean.parseBoolean(
        session.getUserProperties().getProperty(name, project.getProperties().getProperty(name)));
  }

  private void judge(int exitCode) throws MojoExecutionException, MojoFailureException {
    switch (exitCode) {
      case 0 -> {}
      case 1 -> throw new MojoFailureException("Testlab found a failure (exit 1); see above");
      case 3 ->
          throw new MojoFailureException(
              "Testlab did not finish (exit 3), so nothing is verified; see above");
      case 2 ->
          throw new MojoExecutionException(
              "Testlab refused its input (exit 2); see above" + argumentsOfPom());
      default ->
          throw new MojoExecutionException("Testlab ended with exit " + exitCode + "; see above");
    }
  }

  private String argumentsOfPom() {
    return args == null || session.getUserProperties().containsKey("testlab.args")
        ? ""
        : ". The POM has added '" + args + "'; outside an execution, its args go to every goal";
  }

  private void requireOneVersion() throws MojoExecutionException {
    for (Artifact artifact : project.getArtifacts()) {
      if (artifact.getGroupId().equals(plugin.getGroupId())
          && !artifact.getBaseVersion().equals(plugin.getVersion())) {
        throw new MojoExecutionException(
            "The plugin is version "
                + plugin.getVersion()
                + ", but the project has "
                + artifact.getId()
                + "; give both one version");
      }
    }
  }

  private static List<String> split(@Nullable String text) throws MojoExecutionException {
    try {
      return text == null ? List.of() : List.of(CommandLineUtils.translateCommandline(text));
    } catch (Exception e) {
      throw new MojoExecutionException(
          "testlab.args or testlab.jvmArgs has a quote that is not closed", e);
    }
  }

  /** Returns a flag with its value, or nothing if there is no value. */
  static List<String> option(String flag, @Nullable String value) {
    return value == null ? List.of() : List.of(flag, value);
  }

  static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
