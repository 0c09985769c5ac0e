package dev.testlab.internal.table;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.hooks.Scopes;
import java.util.AbstractList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The options of a choice that the JVM leaves open and the handler did not ask for, such as the
 * order of a hash table. A trace shows one only where it matters, and a replay tries all that the
 * trace lacks. Options are made on demand, since each names the line that the handler is at.
 */
public final class OpenChoice extends AbstractList<Object> {
  /** The component of each option that names its line, which a replay ignores. */
  public static final String LINE = "at";

  private static final Set<String> TYPES = Set.of("HashOrder", "Random", "Meanwhile");

  /** The order of a hash table's keys. */
  public record HashOrder(List<@Nullable Object> keys, String at) {}

  /** An unseeded draw. */
  public record Random(Number value, String at) {}

  /** What happens while a handler waits for other threads, or reads the system clock. */
  record Meanwhile(String happens, String at) {}

  private final int size;
  private final BiFunction<Integer, String, Object> option;
  private @Nullable String line;

  public OpenChoice(int size, BiFunction<Integer, String, Object> option) {
    this.size = size;
    this.option = option;
  }

  public static OpenChoice among(List<String> happenings) {
    return new OpenChoice(
        happenings.size(), (index, line) -> new Meanwhile(happenings.get(index), line));
  }

  /** Tells whether a choice in a trace is one of these. */
  public static boolean isOne(Value recorded) {
    return recorded instanceof Value.Struct struct
        && TYPES.contains(struct.type())
        && struct.fields().containsKey(LINE);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Object get(int index) {
    line = line != null ? line : Scopes.line();
    return option.apply(index, line);
  }
}
