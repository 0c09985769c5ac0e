package dev.testlab.internal.calls;

import dev.testlab.internal.jvm.Learned;
import dev.testlab.internal.jvm.Sampled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks what the cache of an {@link App} assumes, by running its tasks again in other ways. */
public final class Reruns {
  private static final int MAX_BUILDS_TO_CHECK = 3;

  /** For each position that has been reached only once and has no successor, the log that did. */
  final Map<Position, AppLog> unchecked = new LinkedHashMap<>();

  private final Host host;
  private final Learned learned;
  private final Copies copies;

  Reruns(Host host, Copies copies) {
    this.host = host;
    this.learned = host.jvm().learned;
    this.copies = copies;
  }

  /**
   * Runs again all that has been run only once: on the used copy, with other times and random
   * values, and on a fresh copy if that is quick to build.
   */
  public void check(Runnable requireTime) {
    copies.checking(
        () -> {
          for (AppLog log : List.copyOf(unchecked.values())) {
            requireTime.run();
            checkSites(log);
            if (!learned.has(App.HISTORY) && copies.isQuickToBuild(log.built())) {
              copies.runOnFreshCopy(log);
            }
          }
          copies.requireNoIntrusion();
          unchecked.clear();
          return this;
        });
  }

  /** For an app that is slow to build: runs a few logs, in which different calls go first. */
  public void checkOnFreshCopies(List<AppLog> logs) {
    copies.checking(
        () -> {
          logs.stream()
              .limit(learned.has(App.HISTORY) ? 0 : MAX_BUILDS_TO_CHECK)
              .forEach(copies::runOnFreshCopy);
          return this;
        });
  }

  private void checkSites(AppLog log) {
    Sites plain = Sites.plain();
    long changes = copies.runFromStart(log, plain);
    if (plain.met.stream().anyMatch(site -> site.startsWith(Sites.CLOCK))) {
      host.jvm().note(Sampled.CLOCK);
    }
    for (int variation = 0; variation < plain.width; variation++) {
      int number = variation;
      if (differs(log, new Sites(site -> true, number), changes)) {
        // The plain run must still agree, or else the cause is a library's state.
        copies.runFromStart(log, Sites.plain());
        List<String> causes =
            plain.met.stream()
                .filter(site -> differs(log, new Sites(site::equals, number), changes))
                .toList();
        List<String> sites = causes.isEmpty() ? List.copyOf(plain.met) : causes;
        throw learned.add(sites, "what a call does depends on " + String.join(" and ", sites));
      }
    }
  }

  private boolean differs(AppLog log, Sites sites, long changes) {
    try {
      return copies.runFromStart(log, sites) != changes;
    } catch (Copies.Differs e) {
      return true;
    }
  }
}
