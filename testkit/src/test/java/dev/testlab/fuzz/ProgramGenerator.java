package dev.testlab.fuzz;

import dev.testlab.fuzz.Program.Actor;
import dev.testlab.fuzz.Program.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Makes a random program from a seed, with messages, timers, choices, restarts and symmetry. */
final class ProgramGenerator {
  /** A program with the truth about it. */
  record Sample(Program program, NaiveExplorer.Report truth) {}

  private final SplittableRandom random;

  private ProgramGenerator(SplittableRandom random) {
    this.random = random;
  }

  /**
   * Draws from the seed's stream until a program has between {@code min} and {@code max} states.
   */
  static Sample sample(long seed, int minStates, int maxStates) {
    return sample(seed, minStates, maxStates, false);
  }

  /** Likewise, with the {@link FeatureGenerator}'s additions. */
  static Sample extended(long seed, int minStates, int maxStates) {
    return sample(seed, minStates, maxStates, true);
  }

  /**
   * Likewise, with an assumption, a liveness property or both. Every third has the other additions
   * too.
   */
  static Sample followed(long seed, int minStates, int maxStates) {
    ProgramGenerator generator = new ProgramGenerator(new SplittableRandom(seed));
    while (true) {
      Program program = generator.program(seed, 2);
      program = seed % 3 == 0 ? new FeatureGenerator(generator.random, program).extend() : program;
      program = generator.followed(program);
      NaiveExplorer.Report truth = new NaiveExplorer(program).explore(maxStates);
      if (truth != null && truth.states() >= minStates) {
        return new Sample(program, truth);
      }
    }
  }

  private Program followed(Program base) {
    List<Check> checks = new ArrayList<>(base.checks());
    int choice = random.nextInt(4);
    if (choice < 2) {
      checks.add(mostly(base, "assumed", Program.Kind.ASSUME));
    }
    if (choice > 0) {
      checks.add(
          mostly(base, "live", chance(50) ? Program.Kind.EVENTUALLY : Program.Kind.LEADS_TO));
    }
    return new Program(
        base.seed(),
        base.mayCycle(),
        base.roles(),
        base.group(),
        base.net(),
        base.budgets(),
        checks,
        base.features());
  }

  /** Returns a check that is true of most views. Of a view of zeros only an assumption is. */
  private Check mostly(Program base, String name, Program.Kind kind) {
    Check like = check(name, base.roles().size(), base.group());
    long salt = random.nextLong();
    return new Check(
        name,
        kind,
        like.nodes(),
        Program.Source.FIELDS,
        like.reading(),
        view ->
            view.stream().allMatch(number -> number == 0)
                ? kind == Program.Kind.ASSUME
                : new SplittableRandom(salt + view.hashCode()).nextInt(3) > 0,
        view -> new SplittableRandom(~salt + view.hashCode()).nextBoolean());
  }

  private static Sample sample(long seed, int minStates, int maxStates, boolean extended) {
    ProgramGenerator generator = new ProgramGenerator(new SplittableRandom(seed));
    while (true) {
      Program program = generator.program(seed, maxStates >= 400 && !extended ? 3 : 2);
      program = extended ? new FeatureGenerator(generator.random, program).extend() : program;
      NaiveExplorer.Report truth = new NaiveExplorer(program).explore(maxStates);
      if (truth != null && truth.states() >= minStates) {
        return new Sample(program, truth);
      }
    }
  }

  private Program program(long seed, int liveliness) {
    int nodes = random.nextInt(2, 5);
    List<Integer> group =
        chance(35)
            ? IntStream.range(Math.max(0, nodes - random.nextInt(2, 4)), nodes).boxed().toList()
            : List.of();
    boolean mayCycle = chance(35);
    RuleGenerator rules = new RuleGenerator(random, nodes, group, mayCycle);
    List<Program.Role> roles = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      roles.add(
          group.indexOf(node) > 0
              ? roles.get(node - 1)
              : rules.role(group.contains(node) ? liveliness - 1 : liveliness));
    }
    List<Check> checks = new ArrayList<>();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      checks.add(check("p" + checks.size(), nodes, group));
    }
    Program.Net net = net();
    // A message that stays in the network for ever can drive its receiver round in a circle.
    return new Program(
        seed,
        mayCycle || net.keepsAll(),
        roles,
        group,
        net,
        budgets(nodes, group),
        checks,
        Features.NONE);
  }

  private Program.Net net() {
    if (chance(20)) {
      return new Program.Net(false, 0, 0, true);
    }
    return new Program.Net(
        chance(35),
        chance(20) ? random.nextInt(1, 3) : 0,
        chance(15) ? random.nextInt(1, 3) : 0,
        false);
  }

  private List<Program.Budget> budgets(int nodes, List<Integer> group) {
    if (!chance(45)) {
      return List.of();
    }
    List<Integer> first = someNodes(nodes, group);
    List<Integer> rest =
        IntStream.range(0, nodes).boxed().filter(node -> !first.contains(node)).toList();
    Program.Budget budget =
        new Program.Budget(chance(80) ? 1 : 2, first, chance(50), Program.Downtime.NONE);
    return chance(20)
        ? List.of(budget, new Program.Budget(1, rest, chance(50), Program.Downtime.NONE))
        : List.of(budget);
  }

  /** Returns at least one node, and all of the symmetric group or none of it. */
  private List<Integer> someNodes(int nodes, List<Integer> group) {
    Set<Integer> picked = new TreeSet<>();
    do {
      int node = random.nextInt(nodes);
      picked.addAll(group.contains(node) ? group : List.of(node));
    } while (chance(45));
    return List.copyOf(picked);
  }

  private Check check(String name, int nodes, List<Integer> group) {
    Program.Kind kind =
        chance(55)
            ? Program.Kind.ALWAYS
            : chance(50) ? Program.Kind.SOMETIMES : Program.Kind.AT_END;
    if (kind == Program.Kind.AT_END && chance(40)) {
      // Sees all of every node, and so compares the end states themselves.
      return new Check(
          name,
          kind,
          IntStream.range(0, nodes).boxed().toList(),
          actor ->
              actor.value
                  + 4 * actor.disk
                  + 16 * actor.heard.size()
                  + (actor.last == null ? 0 : 128),
          view -> true);
    }
    int k = random.nextInt(1, 4);
    ToIntFunction<Actor> reading =
        switch (random.nextInt(6)) {
          case 0 -> actor -> actor.value;
          case 1 -> actor -> actor.value & k;
          case 2 -> actor -> actor.disk;
          case 3 -> actor -> actor.heard.size() >= k % 3 ? 1 : 0;
          case 4 -> actor -> actor.value == k && actor.disk == 0 ? 1 : 0;
          default -> actor -> actor.value == k ? 1 : 0;
        };
    long salt = random.nextLong();
    int rarity = random.nextInt(2, 8);
    Predicate<List<Integer>> isRare =
        view ->
            view.stream().anyMatch(number -> number != 0)
                && new SplittableRandom(salt + view.hashCode()).nextInt(rarity) == 0;
    return new Check(
        name,
        kind,
        someNodes(nodes, group),
        reading,
        kind == Program.Kind.SOMETIMES ? isRare : isRare.negate());
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }
}
