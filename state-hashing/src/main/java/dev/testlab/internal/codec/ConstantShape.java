package dev.testlab.internal.codec;

/** One particular object, which decodes to itself. */
final class ConstantShape extends Shape {
  final Object constant;
  private final String label;

  ConstantShape(String name, String label, Object constant) {
    super(name, Sharing.LEAF, true);
    this.label = label;
    this.constant = constant;
  }

  @Override
  void write(Object value, Encoder out) {}

  @Override
  Object read(Decoder in, int slot) {
    return constant;
  }

  @Override
  Value describe(Object value, Describer describer) {
    return new Value.Symbol(label);
  }
}
