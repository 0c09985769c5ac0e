package dev.testlab.internal.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the text given for a model's parameters into the types that the model asks for. */
final class Parameters {
  private final Map<String, String> given;
  private final Map<String, String> used = new LinkedHashMap<>();

  Parameters(Map<String, String> given) {
    this.given = given;
  }

  /** Returns every parameter asked for, with the value that it got. */
  Map<String, String> used() {
    return Collections.unmodifiableMap(used);
  }

  /** {@code parse} returns null, or throws a NumberFormatException, for text that does not fit. */
  <T> T get(String name, T fallback, String expected, Function<String, @Nullable T> parse) {
    String text = given.get(name);
    T value = fallback;
    if (text != null) {
      try {
        value = parse.apply(text);
      } catch (NumberFormatException e) {
        value = null;
      }
      if (value == null) {
        throw new InputException(
            "parameter " + name + " must be " + expected + ", not '" + text + "'");
      }
    }
    String spelling = value instanceof Enum<?> constant ? constant.name() : value.toString();
    String earlier = used.putIfAbsent(name, spelling);
    if (earlier != null && !earlier.equals(spelling)) {
      throw new InputException(
          "parameter "
              + name
              + " is declared twice, as "
              + earlier
              + " and as "
              + spelling
              + "; read it once and keep the value");
    }
    return value;
  }

  <E extends Enum<E>> E getEnum(String name, E fallback) {
    List<E> constants = List.of(fallback.getDeclaringClass().getEnumConstants());
    return get(
        name,
        fallback,
        "one of " + constants.stream().map(Enum::name).toList(),
        text ->
            Stream.concat(
                    constants.stream().filter(constant -> constant.name().equals(text)),
                    constants.stream()
                        .filter(
                            constant ->
                                constant.name().equalsIgnoreCase(text.strip().replace('-', '_'))))
                .findFirst()
                .orElse(null));
  }

  static @Nullable Boolean parseBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> null;
    };
  }

  void requireUsed(Set<String> names) {
    for (String name : names) {
      if (!used.containsKey(name)) {
        throw new InputException(
            "the model has no parameter "
                + name
                + "."
                + Suggestions.didYouMean(name, used.keySet())
                + (used.isEmpty()
                    ? " It takes none."
                    : " It takes: " + String.join(", ", used.keySet()) + "."));
      }
    }
  }
}
