package dev.testlab.internal.config;

import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.runner.StrategyKind;
import java.util.Map;

/** One search of a profile: a model at one choice of its parameters. */
public record Job(
    String model,
    Map<String, String> parameters,
    StrategyKind strategy,
    boolean swarm,
    Budgets budgets,
    String database) {
  public Scenario scenario() {
    return new Scenario(model, parameters, strategy.word() + (swarm ? " with swarm" : ""));
  }
}
