package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.heap.Heap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A JDK object that is copied field by field, like a user's own, and so keeps its links to other
 * objects. Only the fields that are named as caches are left out. A field that a later JDK adds is
 * therefore copied or refused, and never lost.
 */
final class MirrorShape extends Shape {
  private final Class<?> type;
  private final Fields fields;
  private @Nullable Supplier<Object> creator;
  private @Nullable Consumer<Object> preparer;
  private @Nullable Consumer<Object> finisher;
  private @Nullable BiFunction<Object, Describer, Value> description;
  private String doubt = "";

  MirrorShape(Class<?> type, Sharing sharing, String... caches) {
    super(type.getName(), sharing, !ObjectShape.overrides(type, "hashCode"));
    List<String> skipped = List.of(caches);
    this.type = type;
    this.fields =
        Fields.forced(type)
            .where(
                field ->
                    !skipped.contains(field.getName()) || !Heap.isJdk(field.getDeclaringClass()));
  }

  /** Fills a constructed object and not a blank, for a class that cannot do with null caches. */
  MirrorShape startingFrom(Supplier<Object> fresh) {
    creator = fresh;
    return this;
  }

  /** Runs {@code action} on the original, to settle what is lazy or to refuse it. */
  MirrorShape beforeWrite(Consumer<Object> action) {
    preparer = action;
    return this;
  }

  /** Runs {@code action} on the copy, to derive the fields that were left out. */
  MirrorShape afterRead(Consumer<Object> action) {
    finisher = action;
    return this;
  }

  /** Has each copy encoded again and compared; see {@link Decoder#doubt(String)}. */
  MirrorShape doubting(String cause) {
    doubt = cause;
    return this;
  }

  /** For a class whose fields say little to a reader, or differ between JDKs. */
  MirrorShape describedBy(BiFunction<Object, Describer, Value> custom) {
    description = custom;
    return this;
  }

  /** Describes the object by the value of one field. */
  MirrorShape describedByField(String name) {
    return describedBy((value, describer) -> describer.value(Internals.get(value, name)));
  }

  /** Describes the object by its class alone. */
  MirrorShape describedByClass() {
    return describedBy((value, describer) -> new Value.Symbol(type.getSimpleName()));
  }

  @Override
  void write(Object value, Encoder out) {
    if (preparer != null) {
      preparer.accept(value);
    }
    fields.write(value, out);
  }

  @Override
  Object read(Decoder in, int slot) {
    Object object = in.bind(slot, creator == null ? Blanks.of(type) : creator.get());
    fields.read(object, in);
    if (finisher != null) {
      finisher.accept(object);
    }
    if (!doubt.isEmpty()) {
      in.doubt(doubt);
    }
    return object;
  }

  @Override
  Value describe(Object value, Describer describer) {
    if (description != null) {
      return description.apply(value, describer);
    } else if (Heap.isJdk(type) && (value instanceof Collection || value instanceof Map)) {
      return ViewShape.describeContent(value, describer);
    }
    return new Value.Struct(FullNames.labelOf(type), fields.describe(value, describer));
  }
}
