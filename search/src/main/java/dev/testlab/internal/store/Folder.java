package dev.testlab.internal.store;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.files.PrivateFiles;
import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.model.InputException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of one search, in a folder that it has locked. It deletes no file that it did not name
 * itself. A file is written once, and never changed. Threads share it; a failure is an {@link
 * UncheckedIOException}.
 */
public final class Folder implements AutoCloseable {
  private static final Pattern OWN_FILE = Pattern.compile("testlab-(\\d{1,15})\\.[a-z]+");
  private static final Pattern SCRATCH = Pattern.compile("\\.testlab-spill-[0-9a-f-]{36}");
  private static final String LOCK = "testlab.lock";

  /** A search leaves this much of a disk to others, or a twentieth of a small one. */
  private static final long RESERVE_BYTES = 512L << 20;

  /**
   * Closing any channel on a file frees this process's lock on it, so a second try must not even
   * open one.
   */
  private static final Set<Path> LOCKED_HERE = ConcurrentHashMap.newKeySet();

  public final Path path;
  private final boolean isScratch;
  private final Set<String> inUse = new HashSet<>();
  private Set<String> kept = Set.of();
  private @Nullable Lock lock;
  private boolean isClosed;
  private long lastNumber;
  private long peakBytes;

  /** The folder cannot be used now, which says nothing against what it holds. */
  public static final class Unusable extends InputException {
    private static final long serialVersionUID = 1L;

    public Unusable(Path path, IOException cause) {
      super("cannot use " + path + " for checkpoints: " + FileErrors.reason(cause), cause);
    }
  }

  private record Lock(Path folder, FileChannel channel) {
    /** Returns null if somebody has it. */
    static @Nullable Lock tryFor(Path folder) throws IOException {
      Path real = folder.toRealPath();
      if (!LOCKED_HERE.add(real)) {
        return null;
      }
      FileChannel channel = null;
      boolean isTaken = false;
      try {
        channel =
            FileChannel.open(
                real.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        isTaken = channel.tryLock() != null;
        return isTaken ? new Lock(real, channel) : null;
      } finally {
        if (!isTaken) {
          LOCKED_HERE.remove(real);
          if (channel != null) {
            channel.close();
          }
        }
      }
    }

    void release() throws IOException {
      channel.close();
      LOCKED_HERE.remove(folder);
    }
  }

  private Folder(Path path, boolean isScratch) {
    this.path = path;
    this.isScratch = isScratch;
  }

  /**
   * Returns a folder within {@code parent} that is made when first needed, and is gone once closed.
   */
  public static Folder scratch(Path parent) {
    return new Folder(
        parent.resolve(".testlab-spill-" + new UUID(System.currentTimeMillis(), System.nanoTime())),
        true);
  }

  /** Takes a folder whose checkpoints outlast the search. */
  public static Folder lasting(Path path) {
    Folder folder = new Folder(path, false);
    try {
      folder.open();
    } catch (IOException e) {
      throw new Unusable(path, e);
    }
    return folder;
  }

  private void open() throws IOException {
    if (isScratch) {
      deleteOrphans();
    }
    Files.createDirectories(path);
    lock = Lock.tryFor(path);
    if (lock == null) {
      throw new IOException("another run is using it");
    }
    for (String name : names()) {
      lastNumber = Math.max(lastNumber, numberOf(name));
      PrivateFiles.restrict(path.resolve(name));
    }
  }

  /** A search that was killed could not clean up. */
  private void deleteOrphans() throws IOException {
    for (Path other : UserFiles.list(requireNonNull(path.toAbsolutePath().getParent()))) {
      if (SCRATCH.matcher(String.valueOf(other.getFileName())).matches()
          && !Files.isSymbolicLink(other)
          && Files.exists(other.resolve(LOCK))) {
        try (Folder orphan = new Folder(other, true)) {
          orphan.lock = Lock.tryFor(other);
        } catch (IOException e) {
          // It is another user's, or has just gone.
        }
      }
    }
  }

  static long numberOf(String name) {
    Matcher matcher = OWN_FILE.matcher(name);
    return matcher.matches() ? Long.parseLong(matcher.group(1)) : -1;
  }

  /** Returns the names of the files that Testlab made. */
  List<String> names() throws IOException {
    return UserFiles.list(path).stream()
        .map(file -> String.valueOf(file.getFileName()))
        .filter(name -> numberOf(name) >= 0)
        .toList();
  }

  /** Creates an empty file that is in use from now on, and that only its owner can read. */
  public synchronized Path newFile(String kind) {
    try {
      if (isClosed) {
        throw new IOException("the search is over");
      } else if (lock == null) {
        open();
      }
      File disk = path.toFile();
      if (disk.getUsableSpace() < Math.min(RESERVE_BYTES, disk.getTotalSpace() / 20)) {
        throw new IOException("the disk is nearly full");
      }
      Path file = adopt("testlab-" + ++lastNumber + "." + kind);
      PrivateFiles.create(file);
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes a file of a checkpoint into use again. */
  public synchronized Path adopt(String name) {
    inUse.add(name);
    return path.resolve(name);
  }

  /** Deletes a file, unless a checkpoint has it. */
  public synchronized void release(Path file) {
    String name = String.valueOf(file.getFileName());
    if (inUse.remove(name) && !kept.contains(name)) {
      delete(file);
    }
  }

  public synchronized void releaseAll() {
    List.copyOf(inUse).forEach(name -> release(path.resolve(name)));
  }

  synchronized List<String> inUse() {
    return inUse.stream().sorted().toList();
  }

  /** Deletes every file but these and those in use. */
  synchronized void keepOnly(Set<String> names) throws IOException {
    if (lock == null) {
      throw new IOException("the search is over");
    }
    kept = Set.copyOf(names);
    for (String name : names()) {
      if (!kept.contains(name) && !inUse.contains(name)) {
        delete(path.resolve(name));
      }
    }
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      // The next search that uses this place tries again.
    }
  }

  /** Takes a reading for {@link #peakBytes}. */
  public synchronized void measure() {
    if (!inUse.isEmpty()) {
      peakBytes =
          Math.max(
              peakBytes,
              Stream.concat(inUse.stream(), kept.stream())
                  .distinct()
                  .mapToLong(name -> path.resolve(name).toFile().length())
                  .sum());
    }
  }

  public synchronized long peakBytes() {
    return peakBytes;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    if (lock == null) {
      return;
    }
    try {
      releaseAll();
      if (isScratch) {
        keepOnly(Set.of());
        delete(path.resolve(LOCK));
        delete(path);
      }
      lock.release();
    } catch (IOException e) {
      // As in delete; and the lock ends with the process.
    }
    lock = null;
  }
}
