package dev.testlab.internal.model;

import static java.util.Objects.requireNonNull;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Node;
import dev.testlab.Specification;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The hidden node that hears of each operation as it is invoked and completed. It keeps no history,
 * but every way in which the history so far can be linearized; so histories with the same future
 * are one state. An operation is put into the order only when some completion needs it there.
 */
public final class History implements Node<Object> {
  /**
   * What the hidden node needs of its context. Objects are kept as text, so that equal ones are
   * found.
   */
  public interface Copier {
    String freeze(@Nullable Object value);

    @Nullable Object thaw(String frozen);
  }

  /** A client has begun an operation. */
  public record Invoke(Object operation) {}

  /** Its operation has returned. */
  public record Return(@Nullable Object result) {}

  /** Its operation has had no effect. */
  public record Abort() {}

  /**
   * The object after some order of operations, and the results of those in it that their clients
   * still wait for.
   */
  record Way(String object, Map<String, String> results) {}

  /** A way, and the places in {@link #givenUp} of the operations that it has used. */
  record Candidate(Way way, BitSet used) {}

  /** All that a history keeps. */
  record Content(Map<String, String> open, List<String> givenUp, Set<Candidate> candidates) {}

  /** Each operation that is open or given up can double the ways to go on from. */
  private static final int MAX_CANDIDATES = 50_000;

  @Constant private final Supplier<? extends Specification<?>> specification;

  /** By client. */
  private final Map<String, String> open = new TreeMap<>();

  /** Those that nobody waits for. Each may still take effect, once. */
  private final List<String> givenUp = new ArrayList<>();

  private Set<Candidate> candidates = new HashSet<>();

  History(Supplier<? extends Specification<?>> specification) {
    this.specification = specification;
  }

  History(Supplier<? extends Specification<?>> specification, Content content) {
    this(specification);
    open.putAll(content.open());
    givenUp.addAll(content.givenUp());
    candidates = content.candidates();
  }

  Content content() {
    return new Content(open, givenUp, candidates);
  }

  boolean isLinearizable() {
    return !candidates.isEmpty();
  }

  @Override
  public void onStart(Context<Object> context) {
    candidates.add(
        new Candidate(
            new Way(((Copier) context).freeze(specification.get()), new TreeMap<>()),
            new BitSet()));
  }

  @Override
  public void onMessage(Object report, Context<Object> context) {
    Copier copier = (Copier) context;
    String client = context.sender().name();
    if (report instanceof Invoke invoke) {
      giveUp(client);
      open.put(client, copier.freeze(invoke.operation()));
    } else if (!open.containsKey(client)) {
      throw noneIsOpen(client);
    } else if (report instanceof Return returned) {
      complete(client, returned.result(), copier);
    } else {
      open.remove(client);
      candidates.removeIf(candidate -> candidate.way().results().containsKey(client));
    }
  }

  static InputException noneIsOpen(String client) {
    return new InputException(
        client
            + " ends an operation, but has none that is open; call invoke first, and complete or"
            + " abort once");
  }

  void giveUp(String client) {
    String operation = open.remove(client);
    if (operation == null) {
      return;
    }
    Frontier rest = new Frontier();
    for (Candidate candidate : candidates) {
      BitSet used = (BitSet) candidate.used().clone();
      used.set(givenUp.size(), candidate.way().results().containsKey(client));
      rest.add(new Candidate(without(client, candidate.way()), used));
    }
    givenUp.add(operation);
    candidates = rest.all();
  }

  private void complete(String client, @Nullable Object result, Copier copier) {
    Frontier met = new Frontier();
    Frontier done = new Frontier();
    candidates.forEach(met::add);
    Deque<Candidate> unfinished = new ArrayDeque<>(candidates);
    Map<List<String>, Optional<Effect>> effects = new HashMap<>();
    BiFunction<String, String, Optional<Effect>> performer =
        (object, operation) ->
            effects.computeIfAbsent(
                List.of(object, operation),
                unused -> Optional.ofNullable(perform(object, operation, copier)));
    for (int tried = 0; !unfinished.isEmpty(); tried++) {
      Candidate candidate = unfinished.remove();
      requireFew(tried + unfinished.size());
      String own = candidate.way().results().get(client);
      if (own == null) {
        longer(candidate, performer).stream().filter(met::add).forEach(unfinished::add);
      } else if (own.equals(copier.freeze(result)) || areEqual(copier.thaw(own), result)) {
        done.add(
            new Candidate(without(client, candidate.way()), (BitSet) candidate.used().clone()));
      }
    }
    open.remove(client);
    candidates = done.all();
  }

  private void requireFew(int ways) {
    if (ways > MAX_CANDIDATES) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "with %d operations open and %d given up, the history can be linearized in more than"
                  + " %,d ways. Abort an operation that is known to have had no effect, give fewer"
                  + " up, or implement KeyedSpecification if keys are independent",
              open.size(),
              givenUp.size(),
              MAX_CANDIDATES));
    }
  }

  static boolean areEqual(@Nullable Object expected, @Nullable Object result) {
    try {
      return Objects.deepEquals(expected, result);
    } catch (Throwable thrown) {
      requireOwnFault(thrown);
      return false;
    }
  }

  /** Passes on what says nothing about the order that was being tried. */
  private static void requireOwnFault(Throwable thrown) {
    if (Throwables.isOutOfMemory(thrown) || thrown instanceof LinkageError) {
      throw (Error) thrown;
    }
  }

  /** Returns each way to put one more operation into the order. */
  private List<Candidate> longer(
      Candidate candidate, BiFunction<String, String, Optional<Effect>> performer) {
    Way way = candidate.way();
    List<Candidate> longer = new ArrayList<>();
    open.forEach(
        (client, operation) -> {
          Effect effect =
              way.results().containsKey(client)
                  ? null
                  : performer.apply(way.object(), operation).orElse(null);
          if (effect != null) {
            Map<String, String> results = new TreeMap<>(way.results());
            results.put(client, effect.result());
            longer.add(new Candidate(new Way(effect.object(), results), candidate.used()));
          }
        });
    Set<String> tried = new HashSet<>();
    for (int place = candidate.used().nextClearBit(0);
        place < givenUp.size();
        place = candidate.used().nextClearBit(place + 1)) {
      String operation = givenUp.get(place);
      Effect effect =
          tried.add(operation) ? performer.apply(way.object(), operation).orElse(null) : null;
      if (effect != null) {
        BitSet used = (BitSet) candidate.used().clone();
        used.set(place);
        longer.add(new Candidate(new Way(effect.object(), way.results()), used));
      }
    }
    return longer;
  }

  private static Way without(String client, Way way) {
    Map<String, String> results = new TreeMap<>(way.results());
    results.remove(client);
    return new Way(way.object(), results);
  }

  /** Returns null if the specification throws, which rules out this order and no other. */
  @SuppressWarnings("unchecked") // An operation of the wrong type makes the specification throw.
  private static @Nullable Effect perform(String before, String operation, Copier copier) {
    Specification<Object> object = (Specification<Object>) requireNonNull(copier.thaw(before));
    Object call = requireNonNull(copier.thaw(operation));
    Object result;
    try {
      result = object.apply(call);
    } catch (Throwable thrown) {
      requireOwnFault(thrown);
      return null;
    }
    return new Effect(copier.freeze(object), copier.freeze(result));
  }

  private record Effect(String object, String result) {}

  /**
   * Candidates without those that come to the same way as another and have used more. Otherwise
   * their number doubles with each operation given up.
   */
  private static final class Frontier {
    private final Map<Way, List<BitSet>> least = new HashMap<>();

    /** Returns whether the candidate was of any use. */
    boolean add(Candidate candidate) {
      List<BitSet> known = least.computeIfAbsent(candidate.way(), way -> new ArrayList<>());
      if (known.stream().anyMatch(used -> isWithin(used, candidate.used()))) {
        return false;
      }
      known.removeIf(used -> isWithin(candidate.used(), used));
      return known.add(candidate.used());
    }

    private static boolean isWithin(BitSet part, BitSet whole) {
      BitSet beyond = (BitSet) part.clone();
      beyond.andNot(whole);
      return beyond.isEmpty();
    }

    Set<Candidate> all() {
      Set<Candidate> all = new HashSet<>();
      // Copies, since the sharing of objects would tell states apart.
      least.forEach(
          (way, sets) ->
              sets.forEach(
                  used ->
                      all.add(
                          new Candidate(
                              new Way(way.object(), new TreeMap<>(way.results())),
                              (BitSet) used.clone()))));
      return all;
    }
  }
}
