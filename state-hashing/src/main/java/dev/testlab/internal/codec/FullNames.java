package dev.testlab.internal.codec;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.Lambdas;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives longer names to those classes and lambdas of a model that would otherwise print alike. */
final class FullNames {
  private final Map<String, Set<Class<?>>> byLabel = new ConcurrentHashMap<>();

  void meet(Object value) {
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    if (!type.isArray() && (type.isHidden() || !Heap.isJdk(type))) {
      byLabel.computeIfAbsent(labelOf(type), unused -> ConcurrentHashMap.newKeySet()).add(type);
    }
  }

  /** Returns the short name. Traces hash it, so it must not change. */
  static String labelOf(Class<?> type) {
    if (!type.isHidden()) {
      return type.isAnonymousClass() ? "(anonymous)" : type.getSimpleName();
    }
    Class<?>[] interfaces = type.getInterfaces();
    return (interfaces.length == 0 ? Object.class : interfaces[0]).getSimpleName() + " lambda";
  }

  /** Returns {@code description}, with a full name if another class has the same short one. */
  Value apply(Value description, Object value) {
    if (value instanceof Enum<?> constant && description instanceof Value.Symbol symbol) {
      return new Value.Symbol(symbol.text(), nameOf(constant));
    }
    Class<?> type = value.getClass();
    String label =
        description instanceof Value.Struct struct
            ? struct.type()
            : description instanceof Value.Symbol symbol && type.isHidden() ? symbol.text() : "";
    Set<Class<?>> alike = byLabel.getOrDefault(label, Set.of());
    if (alike.size() < 2 || !alike.contains(type)) {
      return description;
    }
    return description instanceof Value.Struct struct
        ? new Value.Struct(label, struct.fields(), nameOf(type, alike))
        : new Value.Symbol(label, label + " " + bodyOf(type));
  }

  private String nameOf(Enum<?> constant) {
    Class<?> type = constant.getDeclaringClass();
    Set<Class<?>> alike = byLabel.getOrDefault(labelOf(type), Set.of());
    boolean isAmbiguous =
        alike.size() > 1
            && alike.stream()
                .filter(other -> other != type && other.isEnum())
                .flatMap(other -> Arrays.stream(other.getEnumConstants()))
                .anyMatch(other -> ((Enum<?>) other).name().equals(constant.name()));
    return isAmbiguous ? nameOf(type, alike) + "." + constant.name() : "";
  }

  /** Takes as much of the end of the name as tells it from the others. */
  private static String nameOf(Class<?> type, Set<Class<?>> alike) {
    List<String> parts = Arrays.asList(dotted(type).split("\\.", -1));
    for (int from = parts.size() - 2; from > 0; from--) {
      String name = String.join(".", parts.subList(from, parts.size()));
      if (alike.stream().noneMatch(other -> other != type && dotted(other).endsWith("." + name))) {
        return name;
      }
    }
    return dotted(type);
  }

  private static String dotted(Class<?> type) {
    return type.getName().replace('$', '.');
  }

  /** Returns, for example, {@code Cell::onStart#1} or {@code Math::abs}. */
  private static String bodyOf(Class<?> lambda) {
    List<Lambdas.Call> calls = Lambdas.callsOf(lambda);
    return calls.stream()
        .filter(call -> calls.size() == 1 || !call.name().matches("valueOf|[a-z]+Value"))
        .findFirst()
        .map(
            call ->
                call.owner().replaceAll(".*[/$]", "")
                    + "::"
                    + call.name().replaceFirst("^lambda\\$(.*)\\$(\\d+)$", "$1#$2"))
        .orElse("");
  }
}
