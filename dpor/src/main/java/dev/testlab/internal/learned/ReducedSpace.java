package dev.testlab.internal.learned;

import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.symmetry.Canonizer;
import dev.testlab.internal.symmetry.Symmetry;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The reduced graph of one round. Every decision depends on the state and the frozen automaton
 * alone, so any thread makes the same. One thread uses an instance at a time.
 */
final class ReducedSpace implements StateSpace {
  private final Semantics semantics;
  private final Round round;
  private final Plan plan;
  private final @Nullable Symmetry symmetry;
  private final @Nullable StaleCache stale;
  private final @Nullable SetChooser chooser;
  private final @Nullable Canonizer canonizer;
  private final @Nullable RecentSuccessors recent;
  private final boolean skipsIdle;
  private final boolean isFifo;
  private final boolean avoids;
  private final int[] identity;

  // What the reductions have saved so far.
  private long idleSkipped;
  private long skipped;
  private long forgotten;
  private long renamed;
  private final Map<Reduction, Long> taken = new EnumMap<>(Reduction.class);

  /** Some of the steps that {@link #note} has nothing left to do for. */
  private final @Nullable Move[] noted = new Move[1 << 14];

  private Move[] steps = new Move[16];
  private int[] scratch = new int[32];

  ReducedSpace(Semantics semantics, Round round) {
    this.semantics = semantics;
    this.round = round;
    this.plan = round.plan();
    this.symmetry = round.symmetry();
    Prober prober = round.newProber(semantics);
    this.stale =
        plan.uses(Reduction.STALE) && round.facts() != null
            ? new StaleCache(round.facts(), prober)
            : null;
    this.chooser =
        plan.uses(Reduction.DPOR) && round.facts() != null
            ? new SetChooser(round.facts(), plan, prober)
            : null;
    this.canonizer = symmetry == null ? null : new Canonizer(symmetry.permutations(), semantics);
    this.recent = canonizer == null ? null : new RecentSuccessors();
    this.identity = symmetry == null ? new int[0] : symmetry.permutations().identity();
    this.skipsIdle = plan.uses(Reduction.IDLE);
    this.avoids = semantics.avoidsAny();
    this.isFifo = semantics.definition.network().fifo();
  }

  @Override
  public Semantics semantics() {
    return semantics;
  }

  @Override
  public int[] initial(List<Move> starts) {
    int[] state = semantics.initial(starts);
    dropStale(state, 0, null);
    canonize(state, 0);
    return state;
  }

  @Override
  public void expand(int[] states, int at, long fingerprint, int arrival, MoveList out) {
    inspect(states, at);
    int count = readSteps(states, at);
    SetChooser chosen =
        chooser != null
                && chooser.choose(states, at, steps, count)
                && !hasChosenAvoided(chooser, count)
            ? chooser
            : null;
    for (int i = 0; i < count; i++) {
      Move first = steps[i];
      boolean runs =
          !(first.idle && skipsIdle) && (chosen == null || chosen.hasChosen(first.event));
      note(first, runs);
      out.transitions += runs ? 1 : 0;
      idleSkipped += first.idle && skipsIdle ? 1 : 0;
      skipped += runs ? 0 : 1;
      for (Move move = first; move != null; move = move.sibling) {
        if ((move.thrown == null && !runs)
            || isNeedless(move, chosen != null)
            || !semantics.canAfford(states, at, move)
            || (avoids && semantics.avoids(move))) {
          continue;
        }
        out.hasThrow |= move.thrown != null;
        if (scratch.length < states[at] + move.growth) {
          scratch = new int[2 * (states[at] + move.growth)];
        }
        if (!semantics.changesNothing(states, at, move)) {
          forgotten += semantics.apply(states, at, move, scratch, 0);
          if (move.thrown == null) {
            dropStale(scratch, 0, null);
            int[] permutation = canonize(scratch, 0);
            renamed += permutation == null || Arrays.equals(permutation, identity) ? 0 : 1;
            if (recent != null) {
              recent.put(states, at, move, scratch);
            }
          }
          forgotten -= scratch[0];
          out.add(move, semantics.fingerprint(scratch, 0), at);
        }
      }
    }
  }

  @Override
  public void inspect(int[] states, int at) {
    if (symmetry != null) {
      symmetry.properties().check(states, at, false, semantics);
    }
  }

  /** A set stands for the other events only if every move in it may be taken. */
  private boolean hasChosenAvoided(SetChooser chosen, int count) {
    for (int i = 0; avoids && i < count; i++) {
      for (Move move = steps[i]; move != null; move = move.sibling) {
        if (move.thrown == null && chosen.hasChosen(move.event) && semantics.avoids(move)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns what a reduction has saved since this was last asked. */
  long takeSaved(Reduction reduction) {
    long total =
        switch (reduction) {
          case IDLE -> idleSkipped;
          case STALE -> forgotten;
          case DPOR -> skipped - idleSkipped;
          case SYMMETRY -> renamed;
        };
    return total - Objects.requireNonNullElse(taken.put(reduction, total), 0L);
  }

  private int readSteps(int[] states, int at) {
    int count = semantics.enabled.list(states, at);
    steps = count <= steps.length ? steps : new Move[2 * count];
    int kept = 0;
    for (int i = 0; i < count; i++) {
      Move first = semantics.step(states, at, semantics.parts.event(semantics.enabled.ids()[i]));
      if (!first.isTallied) {
        semantics.tallyStep(states, at, first);
      }
      if (!skipsIdle || first.event.kind != Event.Kind.PARTITION) {
        steps[kept++] = first;
      }
    }
    return kept;
  }

  private void note(Move first, boolean runs) {
    int place = (first.from.id() * 167 + first.event.id()) & (noted.length - 1);
    if (noted[place] == first) {
      return;
    }
    if (symmetry != null) {
      symmetry.steps().check(first, semantics);
    }
    if (round.automaton() != null && !first.idle) {
      if (!runs && !plan.tuning.keeps(Condition.SKIPPED_STEPS_ARE_LEARNED)) {
        return;
      }
      round.automaton().note(first);
    }
    noted[place] = first;
  }

  /** Where an idle message may stay in flight, a lost one is just one that is never delivered. */
  private boolean isNeedless(Move move, boolean isInASet) {
    return (move.fault == Move.Fault.DROP && skipsIdle)
        || (isInASet
            && move.fault != Move.Fault.NONE
            && !plan.tuning.keeps(Condition.RUNNING_INCLUDES_FAULTS));
  }

  @Override
  public int apply(int[] states, int at, Move move, int[] out, int outAt) {
    if (recent != null && recent.copy(states, at, move, out, outAt)) {
      return out[outAt];
    }
    semantics.apply(states, at, move, out, outAt);
    if (move.thrown == null) {
      dropStale(out, outAt, null);
      canonize(out, outAt);
    }
    return out[outAt];
  }

  /**
   * Takes the stale messages out of a state, and lists them in {@code dropped}. Of a FIFO queue
   * only the front goes: then each drop is a real delivery, even if the automaton is still
   * incomplete.
   */
  void dropStale(int[] states, int at, @Nullable List<Event> dropped) {
    if (stale == null) {
      return;
    }
    int end = at + semantics.layout.messages;
    Event kept = null;
    for (int i = end; i < at + states[at]; i++) {
      Event message = semantics.parts.event(states[i]);
      boolean waits =
          isFifo
              && kept != null
              && kept.sender == message.sender
              && kept.receiver == message.receiver;
      if (waits || !stale.isStale(states, at, message)) {
        states[end++] = states[i];
        kept = message;
      } else if (dropped != null) {
        dropped.add(message);
      } else if (!message.isDeliveryTallied) {
        semantics.tallier.noteDelivery(message);
      }
    }
    states[at] = end - at;
  }

  /**
   * Replaces a state by its representative, and returns the permutation that does so, if any is in
   * use.
   */
  int @Nullable [] canonize(int[] states, int at) {
    return canonizer == null ? null : canonizer.canonize(states, at);
  }

  @Override
  public boolean isEnd(int[] states, int at) {
    boolean isEnd = semantics.isEnd(states, at);
    if (isEnd && symmetry != null) {
      symmetry.properties().check(states, at, true, semantics);
    }
    return isEnd;
  }
}
