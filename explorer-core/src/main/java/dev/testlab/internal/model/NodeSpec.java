package dev.testlab.internal.model;

import dev.testlab.Address;
import dev.testlab.NodeRef;
import java.util.function.Supplier;

/** A declared node. Its {@code index} is its place in the order of declaration. */
public record NodeSpec<N>(int index, Address<?> address, Supplier<N> factory)
    implements NodeRef<N> {
  public String name() {
    return address.name();
  }
}
