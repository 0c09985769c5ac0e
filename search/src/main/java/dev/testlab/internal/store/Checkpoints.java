package dev.testlab.internal.store;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The last two checkpoints of a folder. A checkpoint is every file that the search had in use, and
 * a {@link Manifest}. Files never change, so two checkpoints share most of theirs, and saving
 * writes only what is new.
 */
public final class Checkpoints {
  private static final String SUFFIX = ".checkpoint";

  /** The folder has a checkpoint that this search must not carry on from. */
  public static final class Refused extends InputException {
    private static final long serialVersionUID = 1L;

    public final String reason;

    public Refused(Path folder, String reason) {
      super(
          "cannot resume from "
              + folder
              + ": "
              + reason
              + ". To start afresh, delete that folder or name another");
      this.reason = reason;
    }
  }

  /** The folder has a checkpoint of an earlier version, whose steps are no longer the model's. */
  public static final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Outdated(String reason) {
      super(reason);
    }
  }

  /** The latest checkpoint that is whole. */
  public record Saved(Path state, int version) {}

  private final Folder folder;
  private final Map<String, Manifest.Entry> entries = new HashMap<>();
  private Set<String> filesOfLast = Set.of();

  public Checkpoints(Folder folder) {
    this.folder = folder;
  }

  /**
   * Returns null if there has been none.
   *
   * @param identity gives what this search must share with one that saved that version and identity
   */
  public @Nullable Saved open(
      BiFunction<Integer, Map<String, String>, Map<String, String>> identity,
      Consumer<String> onDamage)
      throws IOException {
    List<String> damage = new ArrayList<>();
    for (String name : manifests()) {
      Manifest manifest;
      try {
        manifest = Manifest.read(folder.path.resolve(name));
        requireSame(manifest.identity(), identity.apply(manifest.version(), manifest.identity()));
        manifest.verify(folder.path);
      } catch (Manifest.Damaged e) {
        damage.add(String.valueOf(e.getMessage()));
        continue;
      } catch (InputException e) {
        throw new Refused(folder.path, String.valueOf(e.getMessage()));
      }
      if (!damage.isEmpty()) {
        onDamage.accept(damage.get(0));
      }
      filesOfLast = filesOf(name, manifest);
      manifest.files().forEach(entry -> entries.put(entry.name(), entry));
      keepAlsoEarlier(name);
      return new Saved(folder.path.resolve(manifest.state()), manifest.version());
    }
    if (!damage.isEmpty()) {
      throw new Refused(folder.path, "no checkpoint there is whole (" + damage.get(0) + ")");
    }
    discard();
    return null;
  }

  private void keepAlsoEarlier(String latest) throws IOException {
    Set<String> files = new HashSet<>(filesOfLast);
    for (String name : manifests()) {
      try {
        if (Folder.numberOf(name) < Folder.numberOf(latest)) {
          files.addAll(filesOf(name, Manifest.read(folder.path.resolve(name))));
        }
      } catch (Manifest.Damaged e) {
        // A damaged one is of no use.
      }
    }
    folder.keepOnly(files);
  }

  /** The latest first. */
  private List<String> manifests() throws IOException {
    return folder.names().stream()
        .filter(name -> name.endsWith(SUFFIX))
        .sorted(Comparator.comparingLong(Folder::numberOf).reversed())
        .toList();
  }

  private static void requireSame(Map<String, String> saved, Map<String, String> wanted) {
    wanted.forEach(
        (what, value) -> {
          if (!value.equals(saved.get(what))) {
            throw new InputException(
                "its checkpoint has "
                    + what
                    + " "
                    + saved.get(what)
                    + ", and this search has "
                    + value);
          }
        });
  }

  /**
   * Makes a checkpoint of the files in use, which must be whole and closed, and gives up the last
   * but one.
   */
  public void commit(Map<String, String> identity, Path state) throws IOException {
    List<Manifest.Entry> files = new ArrayList<>();
    for (String name : folder.inUse()) {
      if (!entries.containsKey(name)) {
        force(folder.path.resolve(name), StandardOpenOption.WRITE);
        entries.put(name, Manifest.Entry.of(folder.path.resolve(name)));
      }
      files.add(requireNonNull(entries.get(name)));
    }
    Manifest manifest =
        new Manifest(Manifest.VERSION, identity, String.valueOf(state.getFileName()), files);
    Path draft = Files.write(folder.newFile("draft"), manifest.toBytes());
    force(draft, StandardOpenOption.WRITE);
    String name = String.valueOf(draft.getFileName()).replace(".draft", SUFFIX);
    Set<String> both = new HashSet<>(filesOfLast);
    filesOfLast = filesOf(name, manifest);
    both.addAll(filesOfLast);
    entries.keySet().retainAll(filesOfLast);
    Files.move(draft, folder.path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    try {
      force(folder.path, StandardOpenOption.READ);
    } catch (IOException e) {
      // Not every system can sync a folder.
    }
    folder.keepOnly(both);
    folder.release(draft);
    folder.release(state);
  }

  private static Set<String> filesOf(String name, Manifest manifest) {
    Set<String> files = new HashSet<>(List.of(name));
    manifest.files().forEach(file -> files.add(file.name()));
    return files;
  }

  private static void force(Path file, StandardOpenOption mode) throws IOException {
    try (FileChannel channel = FileChannel.open(file, mode)) {
      channel.force(true);
    }
  }

  /**
   * Deletes every checkpoint. The manifests go first, so that a kill meanwhile leaves nothing that
   * looks damaged.
   */
  public void discard() throws IOException {
    for (String name : manifests()) {
      Files.delete(folder.path.resolve(name));
    }
    filesOfLast = Set.of();
    entries.clear();
    folder.keepOnly(Set.of());
  }
}
