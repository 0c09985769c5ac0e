package dev.testlab.internal.table;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interned;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values that properties read from one local. Two locals of a node with the same values look
 * alike to every property.
 */
public final class PropertyValues extends Interned<PropertyValues> {
  public final int[] readings;

  /**
   * For each reading, the value itself if that is a constant, which no property can change or tell
   * from a copy. It spares building the node.
   */
  public final @Nullable Object[] constants;

  public PropertyValues(int[] readings, @Nullable Object[] constants) {
    super(Hashes.of(readings.length, Arrays.hashCode(readings)));
    this.readings = readings;
    this.constants = constants;
  }

  @Override
  protected boolean hasContentOf(PropertyValues other) {
    return Arrays.equals(readings, other.readings);
  }
}
