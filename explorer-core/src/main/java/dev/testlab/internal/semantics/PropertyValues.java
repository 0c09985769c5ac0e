package dev.testlab.internal.semantics;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interned;
import java.util.Arrays;

/**
 * What all the properties together see of one local: a reading per projection. Interned per node.
 */
public final class PropertyValues extends Interned<PropertyValues> {
  final int[] readings;

  PropertyValues(int[] readings) {
    super(Hashes.of(readings.length, Arrays.hashCode(readings)));
    this.readings = readings;
  }

  @Override
  protected boolean hasContentOf(PropertyValues other) {
    return Arrays.equals(readings, other.readings);
  }
}
