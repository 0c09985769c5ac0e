package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.hashing.Hashes;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hash that a trace keeps of each step. It is taken of values, not of the codec's bytes, so
 * stored traces outlive a change of codec or a move of a class. It is part of the trace format: do
 * not change it.
 */
public final class ContentHash {
  private ContentHash() {}

  /** The order of sends does not count: a later step shows it if it matters. */
  public static String of(
      Map<String, Value> state, List<TraceStep.Send> sends, @Nullable String thrownClass) {
    long sent = 0;
    for (TraceStep.Send send : sends) {
      sent += Hashes.of(Hashes.of(send.to()), of(send.message()));
    }
    return HexFormat.of()
        .toHexDigits(
            Hashes.of(
                Hashes.of(of(state), sent), Hashes.of(thrownClass == null ? "" : thrownClass)));
  }

  private static long of(Map<String, Value> fields) {
    long sum = 0;
    for (Map.Entry<String, Value> field : fields.entrySet()) {
      sum += Hashes.of(Hashes.of(field.getKey()), of(field.getValue()));
    }
    return sum;
  }

  private static long of(Value value) {
    if (value instanceof Value.Sequence sequence) {
      return of("sequence", sequence.elements());
    } else if (value instanceof Value.Members members) {
      return of("set", members.elements());
    } else if (value instanceof Value.Table table) {
      return of("map", table.parts());
    } else if (value instanceof Value.Struct struct) {
      return Hashes.of(Hashes.of("struct " + struct.type()), of(struct.fields()));
    } else if (value instanceof Value.Text text) {
      return Hashes.of("text " + text.text());
    }
    return Hashes.of((value instanceof Value.Symbol ? "symbol " : "literal ") + value.show());
  }

  private static long of(String kind, List<Value> elements) {
    long hash = Hashes.of(kind);
    for (Value element : elements) {
      hash = Hashes.of(hash, of(element));
    }
    return hash;
  }
}
