package dev.testlab.internal.symmetry;

import dev.testlab.internal.hashing.Interned;
import org.jspecify.annotations.Nullable;

/**
 * What one local or event becomes under permutations, by a key that says where its nodes go. Hot,
 * so keys are not boxed and reading takes no lock. Threads share it: an entry is immutable, so a
 * reader that races with a writer can miss it, but never sees a wrong one.
 */
final class Images {
  private record Entry(long key, Interned<?> image) {}

  private static final @Nullable Entry[] NONE = new Entry[1];

  /** Open addressing, never more than half full. */
  private volatile @Nullable Entry[] entries = NONE;

  private int size;

  @Nullable Interned<?> get(long key) {
    @Nullable Entry[] table = entries;
    for (int index = home(key); ; index++) {
      Entry entry = table[index & (table.length - 1)];
      if (entry == null) {
        return null;
      }
      if (entry.key == key) {
        return entry.image;
      }
    }
  }

  synchronized void putIfAbsent(long key, Interned<?> image) {
    if (get(key) != null) {
      return;
    }
    if (2 * ++size > entries.length) {
      @Nullable Entry[] larger = new Entry[2 * entries.length];
      for (Entry entry : entries) {
        if (entry != null) {
          place(entry, larger);
        }
      }
      entries = larger;
    }
    place(new Entry(key, image), entries);
  }

  private static void place(Entry entry, @Nullable Entry[] table) {
    int index = home(entry.key);
    while (table[index & (table.length - 1)] != null) {
      index++;
    }
    table[index & (table.length - 1)] = entry;
  }

  private static int home(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
  }
}
