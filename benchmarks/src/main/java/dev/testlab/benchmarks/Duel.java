package dev.testlab.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares two builds in interleaved forks, so that a drift of the machine falls on both. A first
 * round only picks suspects; they are judged on fresh forks, until each is cleared or found slower,
 * or the rounds run out.
 */
final class Duel {
  private static final double SUSPECT_RATIO = 1.07;
  private static final int MIN_ROUNDS_TO_CLEAR = 2;
  private static final int MIN_ROUNDS_TO_CONVICT = 5;
  private static final int MAX_ROUNDS = 15;

  /** One side. It runs a {@link Fork} with this argument, and returns its lines. */
  interface Side {
    List<String> fork(String argument) throws IOException, InterruptedException;
  }

  private final Side before;
  private final Side after;
  private int rounds;

  final Samples firstBefore = new Samples();
  final Samples firstAfter = new Samples();

  Duel(Side before, Side after) {
    this.before = before;
    this.after = after;
  }

  Judgement run(String pattern, int firstRounds) throws IOException, InterruptedException {
    round("--counts", firstBefore, firstAfter);
    for (int i = 0; i < firstRounds; i++) {
      round(pattern, firstBefore, firstAfter);
    }
    Judgement judgement = new Judgement(firstBefore, firstAfter);
    List<String> suspects = new ArrayList<>(judgement.timed);
    suspects.removeIf(name -> Verdicts.ratio(firstBefore, firstAfter, name) < SUSPECT_RATIO);
    Samples then = new Samples();
    Samples now = new Samples();
    for (int round = 1; round <= MAX_ROUNDS && !suspects.isEmpty(); round++) {
      round("\\.(" + String.join("|", suspects) + ")$", then, now);
      for (String name : List.copyOf(suspects)) {
        if (round >= MIN_ROUNDS_TO_CONVICT && Verdicts.isSlower(then, now, name, true)) {
          judgement.regressions.add(Verdicts.slower(then, now, name));
          suspects.remove(name);
        } else if (round >= MIN_ROUNDS_TO_CLEAR
            && Verdicts.ratio(then, now, name) < SUSPECT_RATIO) {
          suspects.remove(name);
        }
      }
    }
    suspects.forEach(name -> judgement.undecided.add(Verdicts.slower(then, now, name)));
    return judgement;
  }

  /** The two take turns to go first. */
  private void round(String argument, Samples then, Samples now)
      throws IOException, InterruptedException {
    boolean beforeLeads = rounds++ % 2 == 0;
    (beforeLeads ? then : now).add((beforeLeads ? before : after).fork(argument));
    (beforeLeads ? now : then).add((beforeLeads ? after : before).fork(argument));
  }
}
