package dev.testlab.maven;

import dev.testlab.maven.Declarations.Declaration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/** Follows one goal through the modules that share it, so that it cannot pass by fitting none. */
final class Tally {
  private final List<MavenProject> withCode;

  /** A bound goal may be about a module that this build leaves out, so that one stays here. */
  private final Set<MavenProject> unvisited;

  /** A parent may bind a goal, and leave it to its modules to say what it is about. */
  private final boolean isFilledInElsewhere;

  private boolean hasApplied;
  private boolean isWanted;

  private Tally(
      MavenSession session,
      Reactor reactor,
      Declarations declarations,
      Optional<Declaration> shared) {
    List<MavenProject> all = declarations.isTyped() ? session.getProjects() : reactor.modules();
    List<MavenProject> sharing =
        all.stream().filter(module -> declarations.in(module).equals(shared)).toList();
    withCode = sharing.stream().filter(Modules::hasCode).toList();
    unvisited = new HashSet<>(sharing);
    unvisited.removeIf(
        module -> !withCode.contains(module) && !session.getProjects().contains(module));
    isFilledInElsewhere =
        shared.filter(Declaration::namesNothing).isPresent()
            && all.stream()
                .filter(module -> !sharing.contains(module) && declarations.in(module).isPresent())
                .anyMatch(module -> declarations.inheritedBy(module).equals(shared));
  }

  static Tally of(
      MavenSession session, Reactor reactor, MavenProject project, MojoExecution execution) {
    Declarations declarations = new Declarations(execution, session.getUserProperties());
    Optional<Declaration> shared = declarations.in(project);
    SessionData data = session.getRepositorySession().getData();
    List<Object> key =
        List.of(Tally.class, execution.getGoal(), execution.getExecutionId(), shared);
    if (data.get(key) == null) {
      data.set(key, null, new Tally(session, reactor, declarations, shared));
    }
    return (Tally) data.get(key);
  }

  /** Tells whether the goal can be about no other module than this. */
  boolean isOnlyFor(MavenProject module) {
    return !isFilledInElsewhere && withCode.equals(List.of(module));
  }

  /** Counts a module. Tells whether it is the last, and the goal has applied to none. */
  synchronized boolean count(MavenProject module, boolean applies, boolean isSkipped) {
    hasApplied |= applies;
    isWanted |= !isSkipped;
    unvisited.remove(module);
    return unvisited.isEmpty() && isWanted && !hasApplied && !isFilledInElsewhere;
  }
}
