package dev.testlab.internal.model;

import dev.testlab.Address;
import dev.testlab.Environment;
import dev.testlab.NodeRef;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A declared node. Its {@code index} is its place in the order of declaration.
 *
 * @param opaque the factory of an opaque node, for which {@code factory} builds only a placeholder
 */
public record NodeSpec<N>(
    int index,
    Address<?> address,
    Supplier<?> factory,
    @Nullable Function<Environment<Object>, ?> opaque)
    implements NodeRef<N> {
  public String name() {
    return address.name();
  }
}
