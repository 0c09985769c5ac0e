package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.store.ByteLog;
import dev.testlab.internal.store.Folder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Remembers how each state was first reached, in about two bytes: its parent, and which of the
 * parent's moves. States of one chunk have neighbouring parents, so only the difference is kept. A
 * state's number is where its chunk's entries start in the log, and then its index in the chunk.
 */
final class ParentLog {
  /** The parent of an initial state, whose move is then its number among the initial states. */
  static final long ROOT = -1;

  private static final int INDEX_BITS =
      Integer.SIZE - Integer.numberOfLeadingZeros(Chunk.MAX_STATES);
  private static final int MAX_ENTRY_BYTES = 15;

  final ByteLog log;
  final Quota quota;

  ParentLog(Folder folder, Quota quota) {
    this.log = new ByteLog(folder);
    this.quota = quota;
  }

  /** Collects the entries of one chunk. Hot. */
  final class Writer {
    private final Packer entries = new Packer();
    private long lastParent;

    void add(long parent, int move) {
      entries.signed(parent - lastParent).number(move);
      lastParent = parent;
    }

    /** Stores the entries so far, and returns the number of the first one's state. */
    long flush() {
      long offset = log.append(entries.take());
      lastParent = 0;
      if (log.bytesInMemory() > quota.parentLogBytes()) {
        log.spill();
      }
      return offset << INDEX_BITS;
    }
  }

  /** Returns the number of an initial state, then the moves that lead from it to {@code state}. */
  List<Integer> pathTo(long state) {
    List<Integer> path = new ArrayList<>();
    for (long current = state; current != ROOT; ) {
      int count = (int) (current & ((1 << INDEX_BITS) - 1)) + 1;
      Unpacker entries = new Unpacker(log.read(current >>> INDEX_BITS, count * MAX_ENTRY_BYTES));
      int move = 0;
      for (current = 0; count > 0; count--) {
        current += entries.signed();
        move = entries.count();
      }
      path.add(move);
    }
    Collections.reverse(path);
    return path;
  }
}
