package dev.testlab.internal.model;

import dev.testlab.Model;
import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.codec.Shapes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything that a model declared.
 *
 * @param parameters each parameter that it asked for, with the value that it got
 * @param symmetric groups of interchangeable nodes, by index
 */
public record Definition(
    Class<?> modelClass,
    Map<String, String> parameters,
    NetworkRules network,
    List<NodeSpec<?>> nodes,
    List<RestartGroup> restarts,
    List<List<Integer>> symmetric,
    List<Shapes.Adapter> adapters,
    List<PropertySpec> properties,
    World world) {

  /** Runs {@code define}. A parameter that the model does not ask for is a mistake. */
  public static Definition of(Model model, Map<String, String> parameters) {
    return of(model, parameters, Map.of(), false);
  }

  /**
   * Also offers the {@code recorded} parameters of a trace, which the model may since have dropped.
   *
   * @param virtualTime whether the clocks of a model that has any follow one true time
   */
  public static Definition of(
      Model model,
      Map<String, String> parameters,
      Map<String, String> recorded,
      boolean virtualTime) {
    Map<String, String> offered = new HashMap<>(recorded);
    offered.putAll(parameters);
    Parameters values = new Parameters(offered);
    ModelSetup setup = new ModelSetup(values);
    Assertions.enableFor(model.getClass());
    try {
      model.define(setup);
    } catch (InputException e) {
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      throw new InputException("the model's define method threw " + Throwables.summary(e), e);
    }
    values.requireUsed(parameters.keySet());
    return setup.finish(model.getClass(), virtualTime);
  }

  /** Returns the index of the property of that name, or -1. */
  public int indexOfProperty(String name) {
    return properties.stream().map(PropertySpec::name).toList().indexOf(name);
  }

  public boolean hasVirtualTime() {
    return world.timeNode != World.ABSENT;
  }

  public boolean hasLiveness() {
    return has(PropertySpec.Kind.EVENTUALLY) || has(PropertySpec.Kind.LEADS_TO);
  }

  /** Tells whether some property depends on where runs end. */
  public boolean judgesEnds() {
    return has(PropertySpec.Kind.AT_END) || hasLiveness();
  }

  /** Tells whether a state says which messages of {@code duplicating()} have yet to arrive. */
  public boolean tracksOwedMessages() {
    return network.keepsAll() && judgesEnds();
  }

  public boolean has(PropertySpec.Kind kind) {
    for (PropertySpec property : properties) {
      if (property.kind() == kind) {
        return true;
      }
    }
    return false;
  }
}
