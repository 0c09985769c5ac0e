package dev.testlab.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares two builds in pairs of forks that take turns at each iteration, so that a change of the
 * machine's speed falls on both. A first round only picks suspects; they are judged on fresh forks,
 * until each is cleared or found slower, or the rounds run out.
 */
final class Duel {
  private static final double SUSPECT_RATIO = 1.07;
  private static final int MIN_ROUNDS_TO_CLEAR = 2;
  private static final int MIN_ROUNDS_TO_CONVICT = 5;
  private static final int MAX_ROUNDS = 15;

  /** One side. It runs a {@link Fork} with this argument, and returns its lines. */
  interface Side {
    List<String> fork(String argument) throws IOException, InterruptedException;

    default Runner inTurns(String argument) {
      return () -> fork(argument);
    }
  }

  /** A fork that does nothing between its turns. */
  interface Runner {
    /** Returns its lines if that was its last turn, and otherwise null. */
    @Nullable List<String> turn() throws IOException, InterruptedException;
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
    Runner earlier = before.inTurns(argument);
    Runner later = after.inTurns(argument);
    List<String> ofEarlier = null;
    List<String> ofLater = null;
    for (int turn = rounds++; ofEarlier == null || ofLater == null; turn++) {
      if (turn % 2 == 0) {
        ofEarlier = ofEarlier == null ? earlier.turn() : ofEarlier;
      } else {
        ofLater = ofLater == null ? later.turn() : ofLater;
      }
    }
    Samples.addPair(then, ofEarlier, now, ofLater);
  }
}
