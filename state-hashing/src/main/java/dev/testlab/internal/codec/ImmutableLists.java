package dev.testlab.internal.codec;

import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's immutable lists. They differ in what they throw: {@code List.of} refuses to be asked
 * about null, and only those of {@code Collections} put up with a change that changes nothing.
 */
final class ImmutableLists {
  private ImmutableLists() {}

  /** For {@code List.of} and {@code List.copyOf}. */
  static Shape strict() {
    return SequenceShape.immutable("immutable list", List::copyOf);
  }

  /** For the classes that {@code List.of} and {@code Stream.toList} have in common. */
  static Shape strictOrLenient(Class<?> type, Shapes shapes) {
    return new FamilyShape(type.getName(), new Chooser(type, shapes));
  }

  static Shape empty() {
    return SequenceShape.immutable("empty list", list -> Collections.emptyList());
  }

  static Shape singleton() {
    return SequenceShape.immutable(
        "singleton list", list -> Collections.singletonList(list.get(0)));
  }

  static Shape copies() {
    return SequenceShape.immutable(
        "list of copies",
        list -> Collections.nCopies(list.size(), list.isEmpty() ? null : list.get(0)));
  }

  private static Shape lenient() {
    return SequenceShape.immutable(
        "immutable list that allows null", list -> list.stream().toList());
  }

  /** Tells the two kinds apart, and makes the second only for a model that has it. */
  private static final class Chooser implements BiFunction<Object, Shapes, Shape> {
    private final boolean isSubList;
    private final Shape strict;
    private volatile @Nullable Shape lenient;

    Chooser(Class<?> type, Shapes shapes) {
      this.isSubList = type.getName().endsWith("SubList");
      this.strict = shapes.register(strict());
    }

    @Override
    public Shape apply(Object list, Shapes shapes) {
      if (isStrict((List<?>) list, isSubList)) {
        return strict;
      }
      Shape shape = lenient;
      if (shape == null) {
        shape = shapes.register(lenient());
        lenient = shape;
      }
      return shape;
    }
  }

  /** Hot. {@code copyOf} hands a strict list back, which spares the usual case an exception. */
  @SuppressWarnings({"ReferenceEquality", "ReturnValueIgnored"})
  private static boolean isStrict(List<?> list, boolean isSubList) {
    try {
      if (!isSubList) {
        return List.copyOf(list) == list;
      }
      list.contains(null);
      return false;
    } catch (NullPointerException e) {
      // A sublist refused the question, or copyOf met a null.
      return isSubList;
    }
  }
}
