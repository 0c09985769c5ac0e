package dev.testlab;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The specification of a map that starts empty. */
public final class KeyValueStore implements KeyedSpecification<KeyValueStore.Operation> {
  /** What can be done to a store. */
  public sealed interface Operation {}

  /** Returns the key's value, or null. */
  public record Get(Object key) implements Operation {}

  /** Returns null. */
  public record Put(Object key, Object value) implements Operation {}

  /** Returns null. */
  public record Remove(Object key) implements Operation {}

  private final Map<Object, Object> entries = new HashMap<>();

  /** Starts with no key. */
  public KeyValueStore() {}

  @Override
  public Object keyOf(Operation operation) {
    return operation instanceof Put put
        ? put.key()
        : operation instanceof Remove remove ? remove.key() : ((Get) operation).key();
  }

  @Override
  public @Nullable Object apply(Operation operation) {
    if (operation instanceof Put put) {
      entries.put(put.key(), put.value());
    } else if (operation instanceof Remove remove) {
      entries.remove(remove.key());
    } else {
      return entries.get(((Get) operation).key());
    }
    return null;
  }
}
