package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.store.Folder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a search keeps what does not fit in memory, and its checkpoints. */
public final class Storage implements AutoCloseable {
  /** For a search that must stay in memory. */
  public static final Storage NONE = new Storage(Folder.scratch(Path.of("")), Long.MAX_VALUE, null);

  /** The words for the part of an identity that stands for the model's code. */
  public static final String CODE = "model code with the digest";

  final Folder folder;
  final @Nullable Checkpointer checkpointer;
  private final long memoryBytes;

  private Storage(Folder folder, long memoryBytes, @Nullable Checkpointer checkpointer) {
    this.folder = folder;
    this.memoryBytes = memoryBytes;
    this.checkpointer = checkpointer;
  }

  /**
   * Past {@code memoryBytes}, or most of the heap, spills to a temporary folder within {@code
   * parent}.
   */
  public static Storage temporary(Path parent, long memoryBytes) {
    return new Storage(Folder.scratch(parent), memoryBytes, null);
  }

  /**
   * Locks a folder, for checkpoints and for spilling.
   *
   * @param identity what a search must share with this one to carry on from it, by the words for
   *     each in a refusal
   */
  public static Storage lasting(
      Path path, long memoryBytes, Map<String, String> identity, Duration period) {
    Folder folder = Folder.lasting(path);
    return new Storage(folder, memoryBytes, new Checkpointer(folder, identity, period));
  }

  boolean canSpill() {
    return this != NONE;
  }

  Quota newQuota(MemoryBudget memory) {
    return new Quota(canSpill() ? Math.min(memoryBytes, memory.limitBytes) : Long.MAX_VALUE);
  }

  /** Fills a new table from the last checkpoint, if there is one. */
  public void open(Semantics semantics, Control control) {
    if (checkpointer != null) {
      checkpointer.open(semantics, control);
    }
  }

  /**
   * Returns the rest of that checkpoint, until a walk has taken it: the {@link Graph}, and then the
   * walk.
   */
  public @Nullable PartReader resumed() {
    return checkpointer == null ? null : checkpointer.resumed;
  }

  /** Says that all of the checkpoint has been read. */
  public void endResuming() {
    requireNonNull(checkpointer).resumed = null;
  }

  /** Deletes the checkpoints. */
  public void discard() {
    if (checkpointer != null) {
      checkpointer.discard();
    }
  }

  /** Says what the disk was used for, in a search that ended with {@code stop}. */
  public List<Statement> notes(Stop stop) {
    List<Statement> notes = new ArrayList<>();
    if (folder.peakBytes() > 0) {
      notes.add(Note.DISK_USED.of((folder.peakBytes() >> 20) + 1));
    }
    if (checkpointer != null && !stop.isFinal()) {
      notes.add(checkpointer.outlook(stop));
    }
    return notes;
  }

  @Override
  public void close() {
    folder.close();
  }
}
