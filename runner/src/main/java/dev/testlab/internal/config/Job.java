package dev.testlab.internal.config;

import dev.testlab.internal.reports.Scenario;
import java.util.Map;

/** One search of a profile: a model at one choice of its parameters. */
public record Job(
    String model, Map<String, String> parameters, String strategy, boolean swarm, Budgets budgets) {
  public Scenario scenario() {
    return new Scenario(model, parameters, strategy + (swarm ? " with swarm" : ""));
  }
}
