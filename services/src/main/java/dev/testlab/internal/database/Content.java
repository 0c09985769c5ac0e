package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The committed rows of each table in the order of a scan, and the position of each sequence. */
public final class Content {
  /** A value as text, and as its engine takes it back. */
  public record Cell(@Nullable String text, @Nullable Object stored) {}

  /** By the place of the table in its {@link Schema}. */
  public final List<List<List<Cell>>> tables;

  final List<String> sequences;
  final long[] tableDigests;
  public final long digest;

  /** The rows of each query that a property reads. */
  final Map<String, List<List<@Nullable Object>>> views = new HashMap<>();

  Content(List<List<List<Cell>>> tables, List<String> sequences) {
    this.tables = tables;
    this.sequences = sequences;
    this.tableDigests = tables.stream().mapToLong(Content::digestOf).toArray();
    this.digest = Arrays.stream(tableDigests).reduce(Hashes.of(sequences.toString()), Hashes::of);
  }

  private static long digestOf(List<List<Cell>> rows) {
    long digest = 1;
    for (List<Cell> row : rows) {
      for (Cell cell : row) {
        digest = Hashes.of(digest, cell.text() == null ? 0 : Hashes.of(cell.text()));
      }
    }
    return digest;
  }

  public boolean hasRowsOf(Content other) {
    return Arrays.equals(tableDigests, other.tableDigests);
  }

  public List<List<@Nullable Object>> view(String query) {
    return requireNonNull(views.get(query));
  }
}
