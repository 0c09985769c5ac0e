package dev.testlab.internal.space;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Past;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link PartWriter} wrote, and interns it in this process's table. */
public final class PartReader {
  private final Semantics semantics;
  public final Unpacker in;
  private final List<Local> locals = new ArrayList<>();
  private final List<Event> events = new ArrayList<>();
  private final List<Past> pasts = new ArrayList<>();

  public PartReader(Semantics semantics, Unpacker in) {
    this.semantics = semantics;
    this.in = in;
  }

  public void firstUses() {
    in.times(
        () -> {
          Local from = local();
          Event event = event();
          try {
            semantics.speculate(from, event);
          } catch (ModelError e) {
            // It failed for the writer too, and only after it had met its classes.
          }
        });
  }

  /** Returns the first move of a step, having run its handler if need be. */
  public Move step() {
    return semantics.speculate(local(), event());
  }

  public Move move() {
    return step().andSiblings().get(in.count());
  }

  /**
   * Like {@link #move}, for one that is known to occur, so that a slow handler is not given up on.
   */
  public Move realMove() {
    return semantics.step(local(), event()).andSiblings().get(in.count());
  }

  /** Reads all that is left, which {@link PartWriter#renumber} wrote. */
  public void parts() {
    while (in.hasMore()) {
      if (in.flag()) {
        local();
      } else {
        event();
      }
    }
  }

  /** Undoes {@link PartWriter#renumber}, with this process's ids. Hot. */
  public void resolve(int[] states, int at) {
    Layout layout = semantics.layout;
    for (int place = at + Layout.LOCALS; place < at + layout.counters; place++) {
      states[place] = locals.get(states[place] - 1).id();
    }
    for (int place = at + layout.messages; place < at + states[at]; place++) {
      states[place] = events.get(states[place] - 1).id();
    }
    semantics.arrangeMessages(states, at + layout.messages, at + states[at]);
  }

  public Event event() {
    int number = in.count();
    if (number == 0) {
      events.add(
          semantics.table.event(
              Event.Kind.valueOf(in.text()), in.count(), in.count(), in.bytes(), in.signed()));
    }
    return events.get((number == 0 ? events.size() : number) - 1);
  }

  public Local local() {
    int number = in.count();
    if (number == 0) {
      locals.add(
          semantics.table.local(
              in.count(),
              in.bytes(),
              in.list(this::event).toArray(Event.NONE),
              Extras.read(in, this::event),
              past()));
    }
    return locals.get((number == 0 ? locals.size() : number) - 1);
  }

  private @Nullable Past past() {
    int known = in.count();
    Past past = known == 0 ? null : pasts.get(known - 1);
    for (int left = in.count(); left > 0; left--) {
      Event event = event();
      Extras extras = Extras.read(in, this::event);
      int[] picks = new int[in.count()];
      in.ints(picks, picks.length);
      past = new Past(past, event, extras, picks, in.fixed());
      pasts.add(past);
    }
    return past;
  }
}
