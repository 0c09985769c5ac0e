package dev.testlab.internal.liveness;

import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.table.Move;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The moves that a search has taken and that spend nothing, from which come its {@link
 * CyclicSteps}. Threads share it.
 */
final class TakenMoves {
  /** Those that {@link #cyclic} was made from. It changes only between walks. */
  private final Set<Move> known = new HashSet<>();

  private final Set<Move> news = ConcurrentHashMap.newKeySet();
  private volatile CyclicSteps cyclic = CyclicSteps.NONE;

  void note(Move move) {
    if (move.faults() == 0 && move.thrown == null && !known.contains(move)) {
      news.add(move);
    }
  }

  CyclicSteps cyclic() {
    return cyclic;
  }

  /**
   * Takes the news in, and tells whether more moves may now lie on a cycle. Only while nobody
   * notes.
   */
  boolean update() {
    if (news.isEmpty()) {
      return false;
    }
    known.addAll(news);
    news.clear();
    int before = cyclic.size();
    cyclic = CyclicSteps.among(known);
    return cyclic.size() > before;
  }

  void save(PartWriter parts) {
    parts.out.each(known, parts::move);
  }

  void restore(PartReader parts) {
    absorbNews(parts);
    update();
  }

  void saveNews(PartWriter parts) {
    parts.out.each(List.copyOf(news), parts::move);
  }

  void absorbNews(PartReader parts) {
    parts.in.times(() -> note(parts.move()));
  }
}
