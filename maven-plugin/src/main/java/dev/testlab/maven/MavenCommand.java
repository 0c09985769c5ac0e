package dev.testlab.maven;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.runner.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Activation;
import org.apache.maven.model.ActivationProperty;
import org.apache.maven.model.Profile;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** How the user has run Maven, as far as a rerun needs the same. */
record MavenCommand(MavenSession session, PluginDescriptor plugin) {
  /** Returns, for example, {@code mvn -Pfast testlab}. It picks {@code module}, if there is one. */
  String beforeTheGoal(@Nullable MavenProject module) {
    boolean isWrapper =
        System.getProperty("maven.home", "").contains("wrapper") && Files.exists(Path.of("mvnw"));
    List<String> words = new ArrayList<>(List.of(isWrapper ? "./mvnw" : "mvn"));
    Path pom =
        Path.of("")
            .toAbsolutePath()
            .relativize(session.getRequest().getPom().toPath().toAbsolutePath());
    words.addAll(pom.equals(Path.of("pom.xml")) ? List.of() : List.of("-f", pom.toString()));
    List<String> profiles = profiles();
    words.addAll(profiles.isEmpty() ? List.of() : List.of("-P" + String.join(",", profiles)));
    // Versions decide the class path. Other properties may be secrets.
    session.getUserProperties().stringPropertyNames().stream()
        .filter(name -> name.matches(".*\\.version|revision|sha1|changelist"))
        .sorted()
        .forEach(
            name -> words.add("-D" + name + "=" + session.getUserProperties().getProperty(name)));
    words.addAll(module == null ? List.of() : List.of("-pl", ":" + module.getArtifactId(), "-am"));
    words.add(knowsThePrefix() ? plugin.getGoalPrefix() : plugin.getId());
    return words.stream().map(Commands::quote).collect(joining(" "));
  }

  /** A profile that a typed property has turned on or off is named in that property's place. */
  private List<String> profiles() {
    Set<String> profiles = new LinkedHashSet<>(session.getRequest().getActiveProfiles());
    session.getRequest().getInactiveProfiles().forEach(id -> profiles.add("!" + id));
    for (MavenProject built : session.getProjects()) {
      for (MavenProject pom = built; pom != null; pom = pom.getParent()) {
        List<String> active = pom.getActiveProfiles().stream().map(Profile::getId).toList();
        pom.getOriginalModel().getProfiles().stream()
            .filter(this::dependsOnATypedProperty)
            .map(Profile::getId)
            .forEach(id -> profiles.add(active.contains(id) ? id : "!" + id));
      }
    }
    return List.copyOf(profiles);
  }

  private boolean dependsOnATypedProperty(Profile profile) {
    return Optional.ofNullable(profile.getActivation())
        .map(Activation::getProperty)
        .map(ActivationProperty::getName)
        .filter(name -> session.getUserProperties().containsKey(name.replaceFirst("^!", "")))
        .isPresent();
  }

  private boolean knowsThePrefix() {
    MavenProject root =
        session.getAllProjects().stream()
            .filter(MavenProject::isExecutionRoot)
            .findFirst()
            .orElse(session.getTopLevelProject());
    String key = plugin.getPluginLookupKey();
    return root.getPlugin(key) != null
        || (root.getPluginManagement() != null
            && root.getPluginManagement().getPluginsAsMap().containsKey(key));
  }
}
