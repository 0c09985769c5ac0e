package dev.testlab.internal.search;

import dev.testlab.internal.semantics.Semantics;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The distinct views that a search has checked, for an audit to compare. Threads share it. */
public final class ViewLog {
  private final Set<List<Integer>> views = ConcurrentHashMap.newKeySet();

  public void record(Semantics semantics, int property, int[] states, int at) {
    views.add(semantics.properties.view(property, states, at));
  }

  /** Returns each view as the index of its property, then its readings. */
  public Set<List<Integer>> views() {
    return Set.copyOf(views);
  }

  public void clear() {
    views.clear();
  }
}
