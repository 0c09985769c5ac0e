package dev.testlab;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The name of a node. Addresses with the same name are the same object.
 *
 * @param <M> the messages that the node takes
 */
@SuppressWarnings("UnusedTypeParameter") // M is there for the compiler to check each send.
public final class Address<M> implements Comparable<Address<?>> {
  private static final Map<String, Address<?>> BY_NAME = new ConcurrentHashMap<>();

  private final String name;

  private Address(String name) {
    this.name = name;
  }

  /** Returns the address called {@code name}, which must not be blank. */
  @SuppressWarnings("unchecked") // M is only a promise to the compiler: an address holds no M.
  public static <M> Address<M> of(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("an address needs a name that is not blank");
    }
    Address<?> known = BY_NAME.get(name);
    return (Address<M>) (known != null ? known : BY_NAME.computeIfAbsent(name, Address::new));
  }

  /** Returns the name given to {@link #of}. */
  public String name() {
    return name;
  }

  /** Orders addresses by name. */
  @Override
  public int compareTo(Address<?> other) {
    return name.compareTo(other.name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Address<?> address && name.equals(address.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
