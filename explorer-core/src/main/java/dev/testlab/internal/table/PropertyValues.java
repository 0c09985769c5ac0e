package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interned;
import java.util.Arrays;

/**
 * The values that properties read from one local. Two locals of a node with the same values look
 * alike to every property.
 */
public final class PropertyValues extends Interned<PropertyValues> {
  public final int[] readings;

  public PropertyValues(int[] readings) {
    super(Hashes.of(readings.length, Arrays.hashCode(readings)));
    this.readings = readings;
  }

  @Override
  protected boolean hasContentOf(PropertyValues other) {
    return Arrays.equals(readings, other.readings);
  }
}
