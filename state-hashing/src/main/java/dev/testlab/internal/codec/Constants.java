package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.Lambdas;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the objects that decode to themselves: enum constants, stateless functions and sentinels.
 */
final class Constants {
  private final List<Class<?>> hosts;

  Constants(List<Class<?>> hosts) {
    this.hosts = List.copyOf(hosts);
  }

  Shape ofEnum(Class<?> type, Shapes shapes) {
    Map<Object, Shape> members = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      members.put(
          constant,
          shapes.register(new ConstantShape(type.getName() + "#" + name, name, constant)));
    }
    return new FamilyShape(type.getName(), (value, unused) -> requireNonNull(members.get(value)));
  }

  Shape ofClassLiterals() {
    return new FamilyShape(
        "class literal",
        (value, shapes) -> {
          Class<?> type = (Class<?>) value;
          return shapes.register(
              new ConstantShape(type.getName() + "#class", type.getSimpleName() + ".class", type));
        });
  }

  /** Returns the shape of a lambda, or of one of the JDK's comparators. */
  Shape ofFunction(Object function) {
    Class<?> type = function.getClass();
    if (type.isHidden() && !hasInstanceFields(type)) {
      return ofLambda(function);
    }
    if (Heap.isJdk(type) && function instanceof Comparator) {
      // A lambda's class name is fine here: the name of a family is never written.
      return new FamilyShape(type.getName(), new JdkComparators()::shapeOf);
    }
    throw Refusals.capturingLambda();
  }

  /** A lambda goes by the static field that holds it, or else by the method that it calls. */
  private Shape ofLambda(Object lambda) {
    Class<?> type = lambda.getClass();
    for (ConstantShape named : sentinels(type, type.getNestHost())) {
      if (named.constant == lambda) {
        return named;
      }
    }
    return new ConstantShape(Lambdas.lastingName(type), FullNames.labelOf(type), lambda);
  }

  /**
   * Returns the objects of exactly {@code type} that static final fields near {@code home} hold.
   */
  List<ConstantShape> sentinels(Class<?> type, Class<?> home) {
    Set<Class<?>> owners = new LinkedHashSet<>(List.of(home.getNestHost().getNestMembers()));
    for (Class<?> host : hosts) {
      owners.addAll(List.of(host.getNestHost().getNestMembers()));
    }
    List<ConstantShape> found = new ArrayList<>();
    for (Class<?> owner : owners) {
      for (Field field : owner.getDeclaredFields()) {
        Object value = field.getType().isAssignableFrom(type) ? constantIn(field) : null;
        if (value != null && value.getClass() == type) {
          String label =
              field.getName().equals("INSTANCE") ? owner.getSimpleName() : field.getName();
          found.add(new ConstantShape(owner.getName() + "#" + field.getName(), label, value));
        }
      }
    }
    found.sort(Comparator.comparing(shape -> shape.name));
    return found;
  }

  private static @Nullable Object constantIn(Field field) {
    int modifiers = field.getModifiers();
    return Modifier.isStatic(modifiers) && Modifier.isFinal(modifiers) && field.trySetAccessible()
        ? JdkAccess.get(field, null)
        : null;
  }

  private static boolean hasInstanceFields(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .anyMatch(field -> !Modifier.isStatic(field.getModifiers()));
  }
}
