package dev.testlab;

import java.util.List;
import java.util.Optional;

/**
 * A node's disk: values under names. A restart or crash keeps what was synced; of the writes since,
 * each name keeps any one or none, whatever happens to the other names.
 *
 * <p>It is valid only as long as the {@link Context} that it came from.
 */
public interface Disk {
  /** Stores a copy of {@code value}. Reads see it at once. */
  void write(String name, Object value);

  /** Makes all writes so far durable. A restart may strike just before or just after. */
  void sync();

  /**
   * Returns a copy of the value last written under {@code name}. The type argument is unchecked.
   *
   * @throws Damaged if it is torn or corrupt, until it is written again
   */
  <T> Optional<T> read(String name);

  /** Returns the names that hold something, damaged or not, in their natural order. */
  List<String> names();

  /** What a failed checksum would tell. See {@link Setup#diskFaults}. */
  final class Damaged extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** For the value under {@code name}. */
    public Damaged(String name) {
      super(name + " is torn or corrupt");
    }
  }
}
