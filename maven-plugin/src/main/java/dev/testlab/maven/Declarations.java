package dev.testlab.maven;

import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Tells where each module has a goal from. Modules share a goal only if they inherit it unchanged:
 * the id of an execution says nothing across POMs.
 *
 * @param typed the properties of the command line
 */
record Declarations(MojoExecution execution, Properties typed) {
  /**
   * @param pom the one that binds the goal, or has last changed its subject; empty for the command
   *     line
   * @param subject the model, trace or configuration that the goal is about; empty where unset
   */
  record Declaration(String pom, List<String> subject) {
    /** Maven leaves a property that a POM does not define as it is written. */
    boolean namesNothing() {
      return subject.stream().allMatch(value -> value.isEmpty() || value.startsWith("${"));
    }
  }

  boolean isTyped() {
    return execution.getSource() == MojoExecution.Source.CLI;
  }

  /**
   * Maven lets a POM's configuration win over a property. A typed goal would then give its verdict
   * on something else than what was asked, so there the typed value wins.
   */
  Optional<String> overriding(String parameter) {
    return Optional.ofNullable(isTyped() ? typed.getProperty("testlab." + parameter) : null);
  }

  /** Returns nothing for a module to which the goal is not bound. */
  Optional<Declaration> in(MavenProject module) {
    Optional<Plugin> plugin = pluginOf(module);
    Optional<ConfigurationContainer> declared =
        plugin.map(found -> found.getExecutionsAsMap().get(execution.getExecutionId()));
    if (declared.isEmpty() && !isTyped()) {
      return Optional.empty();
    }
    List<String> subject = subject(declared.or(() -> plugin), module.getProperties());
    return inheritedBy(module)
        .filter(inherited -> inherited.subject.equals(subject))
        .or(() -> Optional.of(new Declaration(module.getId(), subject)));
  }

  Optional<Declaration> inheritedBy(MavenProject module) {
    if (module.getParent() != null) {
      return in(module.getParent());
    }
    return isTyped()
        ? Optional.of(new Declaration("", subject(Optional.empty(), new Properties())))
        : Optional.empty();
  }

  private Optional<Plugin> pluginOf(MavenProject module) {
    String key = execution.getPlugin().getKey();
    return Optional.ofNullable(module.getPlugin(key))
        .or(
            () ->
                Optional.ofNullable(isTyped() ? module.getPluginManagement() : null)
                    .map(managed -> managed.getPluginsAsMap().get(key)));
  }

  private List<String> subject(Optional<ConfigurationContainer> declared, Properties ofModule) {
    return Stream.of("model", "trace", "config")
        .filter(execution.getMojoDescriptor().getParameterMap()::containsKey)
        .map(
            name ->
                overriding(name)
                    .or(
                        () ->
                            declared
                                .map(container -> (Xpp3Dom) container.getConfiguration())
                                .map(configuration -> configuration.getChild(name))
                                .map(Xpp3Dom::getValue))
                    .orElse(
                        typed.getProperty(
                            "testlab." + name, ofModule.getProperty("testlab." + name, ""))))
        .toList();
  }
}
