package dev.testlab.internal.node;

import dev.testlab.Durable;
import dev.testlab.internal.codec.Fields;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.PropertySpec;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds what {@code define} handed to factories and properties, and which of it several of them
 * hold.
 */
public final class SharedRoots {
  private record Root(String name, Object object) {}

  private final Definition definition;
  private final Jvm jvm;
  private final List<Root> roots = new ArrayList<>();
  private final List<Object> ofProperties = new ArrayList<>();

  /** Puts them under watch, which must come before any factory runs. */
  public SharedRoots(Definition definition) {
    this.definition = definition;
    this.jvm = definition.jvm();
    for (Field field : Heap.fields(definition.model().getClass())) {
      if (!definition.model().getClass().isHidden()) {
        add("the model's field " + field.getName(), JdkAccess.get(field, definition.model()));
      }
    }
    for (NodeSpec<?> node : definition.nodes()) {
      addCaptured(
          node.opaque() != null ? node.opaque() : node.factory(),
          "the factory of node " + node.name());
    }
    for (PropertySpec property : definition.properties()) {
      for (Object part : Arrays.asList(property.view(), property.holds(), property.trigger())) {
        if (part != null) {
          ofProperties.add(part);
          addCaptured(part, "property " + property.name());
        }
      }
    }
    for (Object function : definition.world().otherFunctions) {
      addCaptured(function, definition.hasServices() ? "a service" : "an adapter or specification");
    }
    roots.forEach(root -> jvm.shared.start().add(root.name(), root.object()));
  }

  private void addCaptured(Object function, String by) {
    if (!function.getClass().isHidden()) {
      add("the " + function.getClass().getSimpleName() + " of " + by, function);
      return;
    }
    for (Field field : Heap.fields(function.getClass())) {
      Object value = JdkAccess.get(field, function);
      if (value != null && value.getClass().isHidden()) {
        addCaptured(value, by);
      } else if (value != null) {
        add("the " + value.getClass().getSimpleName() + " that " + by + " captures", value);
      }
    }
  }

  private void add(String name, @Nullable Object object) {
    if (object != null) {
      roots.add(new Root(name, object));
    }
  }

  /**
   * Makes nodes keep a reference to each object that another node or a property holds too, or that
   * a restart would hand out again. An object with a single holder is that node's own, and is
   * copied.
   */
  public void pin(NodeClass[] classes) {
    IdentityHashMap<Object, Integer> holders = new IdentityHashMap<>();
    List<Set<Object>> byNode = new ArrayList<>();
    List<Set<Object>> parties = new ArrayList<>(List.of(reachable(ofProperties)));
    for (NodeSpec<?> spec : definition.nodes()) {
      NodeClass node = classes[spec.index()];
      byNode.add(reachable(List.of(spec.opaque() != null ? spec.opaque() : node.prototype)));
      if (definition.canRestart(spec.index())) {
        Fields lost = node.state.where(field -> !field.isAnnotationPresent(Durable.class));
        Set<Object> again = reachable(lost.valuesIn(node.prototype));
        again.removeAll(reachable(node.durable.valuesIn(node.prototype)));
        parties.add(again);
      }
    }
    parties.addAll(byNode);
    parties.forEach(party -> party.forEach(object -> holders.merge(object, 1, Integer::sum)));
    for (int i = 0; i < roots.size(); i++) {
      jvm.shared.pin(
          "root " + i, roots.get(i).object(), object -> holders.getOrDefault(object, 0) > 1);
    }
    // Symmetry gives one node's state to another, which must then not hold the first one's object.
    for (List<Integer> group : definition.symmetric()) {
      for (int node : group) {
        for (Object object : byNode.get(node)) {
          if (!group.stream().allMatch(other -> byNode.get(other).contains(object))) {
            jvm.shared.objects.remove(object);
          }
        }
      }
    }
  }

  private Set<Object> reachable(List<?> objects) {
    return Heap.reachable(objects, object -> jvm.isOwnData(object.getClass()));
  }
}
