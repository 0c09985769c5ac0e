package dev.testlab.internal.table;

import java.util.List;

/** What a search may read of the {@link StepTable}: the locals and events that ids stand for. */
public interface Parts {
  Local local(int id);

  int localCount();

  Event event(int id);

  int eventCount();

  List<Event> events(int[] ids);

  Event start(int node);

  /** Returns the local of a node that has not started. It is in no state. */
  Local unborn(int node);
}
