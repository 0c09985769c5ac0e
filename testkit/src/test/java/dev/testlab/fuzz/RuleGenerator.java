package dev.testlab.fuzz;

import dev.testlab.Address;
import dev.testlab.fuzz.Program.Actor;
import dev.testlab.fuzz.Program.Msg;
import dev.testlab.fuzz.Program.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Makes random handlers. Most of them commute with each other, nearly do, or are idle in most
 * states, because that is where reductions go wrong.
 *
 * <p>Programs stay finite by ranks: a handler of kind k emits any events of later kinds, or just
 * one of its own kind, which makes a cycle. No handler names a node of the symmetric group.
 */
final class RuleGenerator {
  static final int KINDS = 4;
  private static final int VALUES = 4;
  private static final Rule NOTHING = (actor, message, context) -> {};

  private final SplittableRandom random;
  private final int nodes;
  private final List<Integer> group;
  private final boolean cyclic;
  private final boolean throwing;

  /** Whether most messages go to the first node, and most handlers are unconditional. */
  private final boolean focused;

  /** Chosen once per role, so that its updates are of one family and so tend to commute. */
  private int favouriteUpdate;

  RuleGenerator(SplittableRandom random, int nodes, List<Integer> group, boolean cyclic) {
    this.random = random;
    this.nodes = nodes;
    this.group = group;
    this.cyclic = cyclic;
    this.throwing = chance(15);
    this.focused = chance(50);
  }

  Program.Role role(int liveliness) {
    favouriteUpdate = random.nextInt(7);
    List<Rule> start = new ArrayList<>();
    for (int i = random.nextInt(liveliness + 1); i > 0; i--) {
      start.add(emit(random.nextInt(KINDS - 1), true));
    }
    if (chance(25)) {
      start.add((actor, message, context) -> actor.value = actor.disk);
    }
    if (chance(15)) {
      start.add((actor, message, context) -> actor.disk = Math.min(2, actor.disk + 1));
    }
    Rule onStart = chance(8) ? either(sequence(start), assign()) : sequence(start);
    if (throwing && chance(5)) {
      onStart = sequence(List.of(guarded((actor, message) -> actor.disk == 1, fail()), onStart));
    }
    return new Program.Role(
        onStart,
        IntStream.range(0, KINDS).mapToObj(this::handler).toList(),
        IntStream.range(0, KINDS).mapToObj(this::handler).toList());
  }

  private Rule handler(int kind) {
    if (chance(10)) {
      return NOTHING;
    }
    Rule rule = body(kind);
    if (chance(12)) {
      rule = either(rule, chance(50) ? NOTHING : body(kind));
    }
    if (chance(12)) {
      Rule yes = rule;
      Rule no = body(kind);
      BiPredicate<Actor, Msg> guard = guard();
      return (actor, message, context) ->
          (guard.test(actor, message) ? yes : no).run(actor, message, context);
    }
    return chance(focused ? 15 : 40) ? guarded(guard(), rule) : rule;
  }

  private Rule body(int kind) {
    List<Rule> parts = new ArrayList<>();
    if (chance(85)) {
      parts.add(update());
    }
    if (cyclic && chance(15)) {
      parts.add(chance(50) ? setTimer(kind) : send(kind, random.nextInt(3), false));
    } else if (kind < KINDS - 1) {
      for (int i = random.nextInt(10) / 4; i > 0; i--) {
        Rule emit = emit(random.nextInt(kind + 1, KINDS), false);
        parts.add(random.nextInt(parts.size() + 1), chance(20) ? guarded(guard(), emit) : emit);
      }
    }
    if (chance(10)) {
      Msg timer = new Msg(random.nextInt(KINDS), true, null);
      parts.add((actor, message, context) -> context.cancelTimer(timer));
    }
    if (chance(focused ? 5 : 15)) {
      int stored = random.nextInt(3);
      parts.add(random.nextInt(parts.size() + 1), (actor, message, context) -> actor.disk = stored);
    }
    if (throwing && chance(10)) {
      parts.add(random.nextInt(parts.size() + 1), guarded(guard(), fail()));
    }
    return sequence(parts);
  }

  private Rule update() {
    int k = random.nextInt(1, VALUES);
    int odd = random.nextInt(VALUES);
    int[] table = random.ints(VALUES, 0, VALUES).toArray();
    return switch (chance(focused ? 90 : 65) ? favouriteUpdate : random.nextInt(9)) {
      case 0 -> (actor, message, context) -> actor.value |= k;
      case 1 -> (actor, message, context) -> actor.value = Math.max(actor.value, k);
      case 2 -> (actor, message, context) -> actor.value = Math.min(VALUES - 1, actor.value + 1);
      case 3 -> (actor, message, context) -> actor.value = (actor.value + k) % VALUES;
      case 4 -> (actor, message, context) -> actor.heard.add(context.sender());
      // Commutes with its like everywhere but at one value.
      case 5 ->
          (actor, message, context) ->
              actor.value = actor.value == odd ? table[0] : actor.value | k;
      case 6 -> (actor, message, context) -> actor.value = table[actor.value];
      case 7 ->
          (actor, message, context) ->
              actor.last = message.about() != null ? message.about() : context.sender();
      default -> assign();
    };
  }

  private Rule assign() {
    int value = random.nextInt(VALUES);
    return (actor, message, context) -> actor.value = value;
  }

  private BiPredicate<Actor, Msg> guard() {
    int k = random.nextInt(VALUES);
    return switch (random.nextInt(8)) {
      case 0, 1 -> (actor, message) -> actor.value == k;
      case 2 -> (actor, message) -> actor.value != k;
      case 3 -> (actor, message) -> actor.value <= k % 3;
      case 4 -> (actor, message) -> (actor.value & 1 << k % 2) == 0;
      case 5 -> (actor, message) -> actor.disk == k % 2;
      case 6 -> (actor, message) -> actor.heard.size() == k % 3;
      default -> (actor, message) -> actor.last == null || actor.last.equals(message.about());
    };
  }

  private Rule emit(int kind, boolean onStart) {
    return chance(25)
        ? setTimer(kind)
        : send(kind, onStart ? random.nextInt(3, 7) : random.nextInt(7), onStart);
  }

  private static Rule setTimer(int kind) {
    Msg timer = new Msg(kind, true, null);
    return (actor, message, context) -> context.setTimer(timer);
  }

  private Rule send(int kind, int target, boolean onStart) {
    int plainNodes = nodes - group.size();
    Address<Msg> fixed =
        plainNodes == 0
            ? null
            : Program.address(focused && onStart ? 0 : random.nextInt(plainNodes));
    boolean toGroup = !group.isEmpty() && (target == 6 || (target > 2 && fixed == null));
    boolean names = chance(12);
    return (actor, message, context) -> {
      Msg sent = new Msg(kind, false, !names ? null : onStart ? context.self() : context.sender());
      if (toGroup) {
        group.stream()
            .map(Program::address)
            .filter(member -> !member.equals(context.self()))
            .forEach(member -> context.send(member, sent));
      } else if (target == 0) {
        context.send(context.sender(), sent);
      } else {
        context.send(
            target == 1 && actor.last != null ? actor.last : fixed != null ? fixed : context.self(),
            sent);
      }
    };
  }

  private static Rule fail() {
    return (actor, message, context) -> {
      throw new IllegalStateException("by design");
    };
  }

  private static Rule either(Rule one, Rule other) {
    return (actor, message, context) ->
        (context.choose(List.of(false, true)) ? other : one).run(actor, message, context);
  }

  private static Rule guarded(BiPredicate<Actor, Msg> guard, Rule rule) {
    return (actor, message, context) ->
        (guard.test(actor, message) ? rule : NOTHING).run(actor, message, context);
  }

  private static Rule sequence(List<Rule> rules) {
    return (actor, message, context) -> rules.forEach(rule -> rule.run(actor, message, context));
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }
}
