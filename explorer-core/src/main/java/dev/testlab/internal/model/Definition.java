package dev.testlab.internal.model;

import static java.util.Objects.requireNonNull;

import dev.testlab.Model;
import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Samples;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.load.Program;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a model declared.
 *
 * @param program what the model can be built from again; null if its classes are not rewritten
 * @param parameters each parameter that it asked for, with the value that it got
 * @param symmetric groups of interchangeable nodes, by index
 */
public record Definition(
    Model model,
    @Nullable Program program,
    Jvm jvm,
    boolean isSeeded,
    Map<String, String> parameters,
    NetworkRules network,
    List<NodeSpec<?>> nodes,
    List<RestartGroup> restarts,
    List<List<Integer>> symmetric,
    List<Shapes.Adapter> adapters,
    List<PropertySpec> properties,
    World world) {

  /**
   * Runs {@code define} on classes as they are. Only tests of the engine may, since nothing is then
   * controlled.
   */
  public static Definition of(Model model, Map<String, String> parameters) {
    return of(model, parameters, Map.of(), false);
  }

  /** Likewise, with the other arguments of {@link #of(Program, Map, Map, boolean)}. */
  public static Definition of(
      Model model,
      Map<String, String> parameters,
      Map<String, String> recorded,
      boolean virtualTime) {
    return new Definer(null, parameters, recorded, virtualTime)
        .define(model, Samples.ORIGIN, false);
  }

  /**
   * Builds the model among fresh, rewritten classes, and runs {@code define}. A parameter that it
   * does not ask for is a mistake, but for the {@code recorded} ones of a trace.
   *
   * @param virtualTime whether the clocks of a model that has any follow one true time
   */
  public static Definition of(
      Program program,
      Map<String, String> parameters,
      Map<String, String> recorded,
      boolean virtualTime) {
    return new Definer(program, parameters, recorded, virtualTime)
        .define(null, Samples.ORIGIN, false);
  }

  /** Defines the same model again, with statics of its own. */
  public Definition anew(Variant variant, Instant startTime, boolean isLive) {
    Map<String, String> values = new HashMap<>(parameters);
    Variant.takeFrom(values);
    values.putAll(variant.parameters());
    return new Definer(requireNonNull(program), Map.of(), values, isSeeded)
        .define(null, startTime, isLive);
  }

  /** Returns the index of the property of that name, or -1. */
  public int indexOfProperty(String name) {
    return properties.stream().map(PropertySpec::name).toList().indexOf(name);
  }

  public PropertySpec.Kind kindOf(int property) {
    return properties.get(property).kind();
  }

  public String nameOf(int node) {
    return nodes.get(node).name();
  }

  /** Returns the node of that name, or -1. */
  public int indexOf(String name) {
    return world.indexes.getOrDefault(name, -1);
  }

  public boolean hasServices() {
    return world.subsystem != null;
  }

  public boolean hasOpaqueNodes() {
    return nodes.stream().anyMatch(node -> node.opaque() != null);
  }

  public boolean canRestart(int node) {
    return restarts.stream().anyMatch(group -> group.budget() > 0 && group.nodes().contains(node));
  }

  public boolean hasVirtualTime() {
    return world.timeNode != World.ABSENT;
  }

  public boolean hasLiveness() {
    return has(PropertySpec.Kind.EVENTUALLY) || has(PropertySpec.Kind.LEADS_TO);
  }

  public boolean hasAssumptions() {
    return !world.assumptions.isEmpty();
  }

  /** Returns the indexes of the properties of some kinds. */
  public int[] propertiesOf(Predicate<PropertySpec.Kind> wanted) {
    return IntStream.range(0, properties.size())
        .filter(index -> wanted.test(kindOf(index)))
        .toArray();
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
