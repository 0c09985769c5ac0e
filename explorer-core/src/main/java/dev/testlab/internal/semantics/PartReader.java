package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.packing.Unpacker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link PartWriter} wrote, and interns it in this process's table. */
public final class PartReader {
  private final Semantics semantics;
  private final StepTable table;
  public final Unpacker in;
  private final List<Local> locals = new ArrayList<>();
  private final List<Event> events = new ArrayList<>();
  private final List<Past> pasts = new ArrayList<>();

  public PartReader(Semantics semantics, Unpacker in) {
    this.semantics = semantics;
    this.table = semantics.table;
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
    Move move = step();
    for (int ordinal = in.count(); ordinal > 0; ordinal--) {
      move = requireNonNull(move.sibling);
    }
    return move;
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
    Layout layout = table.layout;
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
          table.event(
              Event.Kind.valueOf(in.text()), in.count(), in.count(), in.bytes(), in.signed()));
    }
    return events.get((number == 0 ? events.size() : number) - 1);
  }

  public Local local() {
    int number = in.count();
    if (number == 0) {
      locals.add(
          table.local(
              in.count(), in.bytes(), in.list(this::event).toArray(Event.NONE), extras(), past()));
    }
    return locals.get((number == 0 ? locals.size() : number) - 1);
  }

  private Extras extras() {
    int form = in.count();
    if (form == 0) {
      return Extras.NONE;
    }
    Extras extras = new Extras();
    extras.isDown = in.flag();
    extras.clock = in.signed();
    extras.skew = in.signed();
    extras.drift = Double.longBitsToDouble(in.fixed());
    extras.pauses = in.count();
    extras.tears = in.count();
    extras.corruptions = in.count();
    extras.effects.addAll(in.list(this::event));
    in.times(() -> extras.firings.put(in.text(), in.count()));
    in.times(
        () ->
            extras.disk.put(
                in.text(),
                new Extras.Block(
                    in.list(this::event).stream().findAny().orElse(null),
                    in.flag(),
                    in.list(this::event))));
    if (form == 2) {
      extras.schedule = schedule();
      extras.draws = in.number();
      SortedMap<Long, BitSet> orders = new TreeMap<>();
      in.times(() -> orders.put(in.fixed(), BitSet.valueOf(in.bytes())));
      extras.orders = orders;
    }
    return extras;
  }

  private Schedule schedule() {
    return new Schedule(
        in.list(() -> new Schedule.Delay(event(), in.number(), in.list(this::event))),
        in.list(this::event),
        in.flag());
  }

  private @Nullable Past past() {
    int known = in.count();
    Past past = known == 0 ? null : pasts.get(known - 1);
    for (int left = in.count(); left > 0; left--) {
      Event event = event();
      Extras extras = extras();
      int[] picks = new int[in.count()];
      in.ints(picks, picks.length);
      past = new Past(past, event, extras, picks, in.fixed());
      pasts.add(past);
    }
    return past;
  }
}
