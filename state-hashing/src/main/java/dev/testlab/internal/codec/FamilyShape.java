package dev.testlab.internal.codec;

import java.util.function.BiFunction;

/** A class whose objects each have a shape of their own, such as the constants of an enum. */
final class FamilyShape extends Shape {
  private final BiFunction<Object, Shapes, Shape> member;

  /** {@code member} returns a shape that is registered. */
  FamilyShape(String name, BiFunction<Object, Shapes, Shape> member) {
    super("family " + name, Sharing.LEAF, false);
    this.member = member;
  }

  @Override
  Shape refine(Object value, Shapes shapes) {
    return member.apply(value, shapes);
  }

  @Override
  void write(Object value, Encoder out) {
    throw unrefined();
  }

  @Override
  Object read(Decoder in, int slot) {
    throw unrefined();
  }

  @Override
  Value describe(Object value, Describer describer) {
    throw unrefined();
  }

  private IllegalStateException unrefined() {
    return new IllegalStateException(name + " was used before it was refined");
  }
}
