package dev.testlab.internal.learned;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The graph of one round, and what the walk over it has saved. */
final class RoundGraph implements Graph {
  private final Semantics semantics;
  private final Control control;
  final Round round;
  private final Automaton automaton;
  private final Consumer<PartWriter> rounds;
  private final Supplier<Set<Reduction>> review;
  private final List<ReducedSpace> spaces = new ArrayList<>();

  /** What is no longer counted in the spaces. */
  private final Map<Reduction, Long> saved = new EnumMap<>(Reduction.class);

  /** A round that has learned something is abandoned past this many states. */
  private long limit;

  /** What the review has found. If there is any, the round is abandoned. */
  Set<Reduction> useless = Set.of();

  private boolean isReviewed;

  /**
   * {@code rounds} saves what came before this one. {@code review} is asked once if the round grows
   * large, and returns the reductions to drop.
   */
  RoundGraph(
      Semantics semantics,
      Control control,
      Round round,
      Automaton automaton,
      long limit,
      Consumer<PartWriter> rounds,
      Supplier<Set<Reduction>> review) {
    this.review = review;
    this.semantics = semantics;
    this.control = control;
    this.round = round;
    this.automaton = automaton;
    this.limit = limit;
    this.rounds = rounds;
  }

  @Override
  public synchronized StateSpace newSpace() {
    if (round.isPlain()) {
      return Graph.plain(semantics, control::isStopped).newSpace();
    }
    spaces.add(new ReducedSpace(semantics.fork(control::isStopped), round));
    return spaces.get(spaces.size() - 1);
  }

  /**
   * A round that has learned something will be run again, so it goes on only while that is cheap.
   */
  @Override
  public boolean isAbandoned(long states) {
    if (!isReviewed && states > round.plan().tuning.reviewStates()) {
      isReviewed = true;
      useless = review.get();
    }
    if (!useless.isEmpty()) {
      return true;
    } else if (round.automaton() == null || automaton.lessonCount() == 0) {
      limit = Math.max(limit, round.plan().tuning.growth() * states);
      return false;
    }
    return states > limit;
  }

  /** Only while no thread expands. */
  synchronized long savedBy(Reduction reduction) {
    return saved.merge(
        reduction, spaces.stream().mapToLong(space -> space.takeSaved(reduction)).sum(), Long::sum);
  }

  @Override
  public void save(PartWriter parts) {
    rounds.accept(parts);
    parts.out.number(limit);
    saveNews(parts, this::savedBy);
  }

  /** Reads what {@link #save} wrote after the rounds. */
  void restore(PartReader parts) {
    limit = parts.in.number();
    absorbNews(parts);
  }

  @Override
  public void saveNews(StateSpace space, PartWriter parts) {
    saveNews(
        parts,
        reduction -> space instanceof ReducedSpace reduced ? reduced.takeSaved(reduction) : 0);
  }

  private void saveNews(PartWriter parts, ToLongFunction<Reduction> savings) {
    automaton.saveLessons(parts);
    for (Reduction reduction : Reduction.values()) {
      parts.out.number(savings.applyAsLong(reduction));
    }
  }

  @Override
  public synchronized void absorbNews(PartReader parts) {
    automaton.absorbLessons(parts);
    for (Reduction reduction : Reduction.values()) {
      saved.merge(reduction, parts.in.number(), Long::sum);
    }
  }
}
