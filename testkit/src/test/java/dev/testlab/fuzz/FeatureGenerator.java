package dev.testlab.fuzz;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Disk;
import dev.testlab.Register;
import dev.testlab.fuzz.Program.Check;
import dev.testlab.fuzz.Program.Msg;
import dev.testlab.fuzz.Program.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Adds crashes, partitions, disks, clocks, effects, operations, liveness and an opaque node to a
 * random program.
 */
final class FeatureGenerator {
  // A client marks its open operation among the addresses that it has heard from. No node has
  // these.
  private static final Address<Msg> READING = Program.address(6);
  private static final Address<Msg> WRITING = Program.address(7);

  private final SplittableRandom random;
  private final Program base;
  private final boolean usesDisk;
  private final boolean usesEffects;
  private final Features features;

  FeatureGenerator(SplittableRandom random, Program base) {
    this.random = random;
    this.base = base;
    this.usesDisk = chance(25);
    this.usesEffects = chance(25);
    int nodes = base.roles().size();
    int first = random.nextInt(nodes - 1);
    this.features =
        new Features(
            !base.net().keepsAll() && chance(22) ? (chance(85) ? 1 : 2) : 0,
            IntStream.range(first, chance(70) ? first + 2 : nodes).boxed().toList(),
            chance(40),
            usesDisk && chance(40) ? 1 : 0,
            usesDisk && chance(30) ? 1 : 0,
            chance(20) ? random.nextInt(2) : -1,
            chance(15) ? random.nextInt(1, 3) : 0,
            chance(25),
            !base.mayCycle() && !base.group().contains(0) && chance(15) ? 0 : -1);
  }

  Program extend() {
    IdentityHashMap<Program.Role, Program.Role> roles = new IdentityHashMap<>();
    List<Program.Role> extended =
        base.roles().stream().map(role -> roles.computeIfAbsent(role, this::extend)).toList();
    List<Program.Budget> budgets = new ArrayList<>(base.budgets());
    if (budgets.isEmpty() && (usesDisk || chance(25))) {
      budgets.add(
          new Program.Budget(
              chance(70) ? 1 : 2,
              base.group().contains(0) ? base.group() : List.of(0),
              chance(50),
              Program.Downtime.NONE));
    }
    budgets.replaceAll(
        budget ->
            new Program.Budget(
                budget.restarts(),
                budget.nodes(),
                budget.insideHandlers(),
                List.of(Program.Downtime.values()).get(random.nextInt(3))));
    boolean hasLiveness = chance(base.mayCycle() ? 45 : 12);
    List<Check> checks =
        base.checks().stream()
            .map(check -> extend(check, hasLiveness, !budgets.isEmpty()))
            .toList();
    return new Program(
        base.seed(),
        base.mayCycle(),
        extended,
        base.group(),
        base.net(),
        budgets,
        checks,
        features);
  }

  private Check extend(Check check, boolean hasLiveness, boolean mayCrash) {
    Program.Source source =
        usesEffects && chance(50)
            ? Program.Source.EFFECTS
            : mayCrash && chance(20) ? Program.Source.UP : Program.Source.FIELDS;
    Program.Kind kind =
        hasLiveness && chance(70)
            ? (chance(50) ? Program.Kind.EVENTUALLY : Program.Kind.LEADS_TO)
            : check.kind();
    long salt = random.nextLong();
    Predicate<List<Integer>> often =
        view ->
            view.stream().anyMatch(number -> number != 0)
                && new SplittableRandom(salt + view.hashCode()).nextInt(4) > 0;
    Predicate<List<Integer>> trigger =
        view -> new SplittableRandom(~salt + view.hashCode()).nextBoolean();
    return new Check(
        check.name(),
        kind,
        check.nodes(),
        source,
        check.reading(),
        kind == check.kind() ? check.holds() : often,
        trigger);
  }

  private Program.Role extend(Program.Role role) {
    Rule start = role.start();
    if (usesDisk && chance(60)) {
      start = then(read(), start);
    }
    if (features.history() && chance(50)) {
      start = then(start, invoke());
    }
    return new Program.Role(
        start,
        role.onMessage().stream().map(this::extend).toList(),
        role.onTimer().stream().map(this::extend).toList());
  }

  private Rule extend(Rule rule) {
    List<Rule> additions = new ArrayList<>();
    if (usesDisk && chance(40)) {
      String name = chance(70) ? "x" : "y";
      additions.add(
          switch (random.nextInt(4)) {
            case 0 -> read();
            case 1 -> (actor, message, context) -> context.disk().write(name, actor.value % 2 + 1);
            case 2 -> (actor, message, context) -> context.disk().sync();
            default ->
                (actor, message, context) -> {
                  context.disk().write(name, 1);
                  context.disk().write(name, 2);
                  if (actor.value % 2 == 0) {
                    context.disk().sync();
                  }
                };
          });
    }
    if (usesEffects && chance(30)) {
      boolean names = chance(30);
      additions.add(
          (actor, message, context) ->
              context.effect(new Msg(actor.value % 2, false, names ? context.sender() : null)));
    }
    if (features.pauses() >= 0 && chance(35)) {
      Msg timer = new Msg(RuleGenerator.KINDS - 1, true, null);
      Duration delay = Duration.ofSeconds(random.nextInt(1, 3) * 4L);
      additions.add(
          chance(50)
              ? (actor, message, context) -> {
                actor.value =
                    context.now().isAfter(Features.ORIGIN.plusSeconds(5)) ? 3 : actor.value;
                if (message != null
                    && message.kind() == 1
                    && context.now().isAfter(Features.ORIGIN.plus(delay))) {
                  actor.disk = 1;
                }
              }
              : (actor, message, context) -> {
                if (!timer.equals(message)) {
                  context.setTimer(timer, delay);
                }
              });
    }
    if (features.pauses() >= 0 && base.seed() % 2 == 0) {
      // A second timer, so that there is an order. It draws nothing, which keeps other seeds'
      // programs.

      additions.replaceAll(
          addition ->
              then(
                  addition,
                  (actor, message, context) -> {
                    if (!message.isTimer()) {
                      context.setTimer(
                          new Msg(RuleGenerator.KINDS - 1, true, context.self()),
                          Duration.ofSeconds(2 + 4L * (actor.value % 3)));
                    }
                  }));
    }
    if (features.history() && chance(45)) {
      additions.add(chance(40) ? invoke() : FeatureGenerator::complete);
    }
    if (base.mayCycle() && base.seed() % 3 == 0) {
      Msg watchdog = new Msg(RuleGenerator.KINDS - 1, true, null);
      additions.add(
          (actor, message, context) -> {
            if (message.kind() == 0) {
              context.cancelTimer(watchdog);
              context.setTimer(watchdog);
            }
          });
    }
    Rule extended = rule;
    for (Rule addition : additions) {
      extended = chance(50) ? then(addition, extended) : then(extended, addition);
    }
    return extended;
  }

  private Rule read() {
    String name = chance(70) ? "x" : "y";
    return (actor, message, context) -> {
      try {
        actor.value = context.disk().<Integer>read(name).orElse(actor.value);
      } catch (Disk.Damaged e) {
        actor.value = 3;
      }
    };
  }

  private Rule invoke() {
    boolean reads = chance(50);
    return (actor, message, context) -> {
      actor.heard.removeAll(List.of(READING, WRITING));
      actor.heard.add(reads ? READING : WRITING);
      context.invoke(reads ? new Register.Read() : new Register.Write(1));
    };
  }

  private static void complete(Program.Actor actor, Msg message, Context<Msg> context) {
    if (actor.heard.remove(READING)) {
      context.complete(actor.value % 2);
    } else if (actor.heard.remove(WRITING)) {
      if (actor.value == 2) {
        context.abort();
      } else {
        context.complete(null);
      }
    }
  }

  private static Rule then(Rule first, Rule second) {
    return (actor, message, context) -> {
      first.run(actor, message, context);
      second.run(actor, message, context);
    };
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }
}
