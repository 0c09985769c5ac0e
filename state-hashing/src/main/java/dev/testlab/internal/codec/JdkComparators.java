package dev.testlab.internal.codec;

import dev.testlab.internal.heap.Heap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.SerializedLambda;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Names comparators such as {@code Comparator.comparing(Entry::term).reversed()}. They are closed
 * to reflection but serializable, and serialization shows what they are made of. One made only of
 * constants is a constant too. Nothing is ever deserialized.
 */
final class JdkComparators {
  /** Holds the first comparator of each shape, which is the one that decoded objects use. */
  private final Map<Object, Shape> representatives = new ConcurrentHashMap<>();

  Shape shapeOf(Object comparator, Shapes shapes) {
    Shape known = representatives.get(comparator);
    if (known != null) {
      return known;
    }
    ByteArrayOutputStream structure = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new StructureWriter(structure, shapes)) {
      stream.writeObject(comparator);
    } catch (IOException e) {
      throw Refusals.closed(comparator.getClass(), comparator.getClass());
    }
    ConstantShape shape =
        (ConstantShape)
            shapes.register(
                new ConstantShape(
                    "comparator " + HexFormat.of().formatHex(structure.toByteArray()),
                    "comparator",
                    comparator));
    representatives.putIfAbsent(shape.constant, shape);
    return shape;
  }

  /** Serializes the JDK's own parts, and the name of each constant in place of the constant. */
  private static final class StructureWriter extends ObjectOutputStream {
    private final Shapes shapes;

    StructureWriter(OutputStream out, Shapes shapes) throws IOException {
      super(out);
      this.shapes = shapes;
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object part) {
      boolean isStructure =
          part instanceof SerializedLambda
              || part instanceof Object[]
              || part instanceof String
              || (part instanceof Comparator && Heap.isJdk(part.getClass()));
      if (isStructure) {
        return part;
      }
      Shape shape = shapes.ofClass(part).refine(part, shapes);
      if (!(shape instanceof ConstantShape)) {
        throw new UnsupportedValueException(
            "a comparator built on a "
                + shape.name
                + ", which may change; make the comparator a record or a static class");
      }
      return shape.name;
    }
  }
}
