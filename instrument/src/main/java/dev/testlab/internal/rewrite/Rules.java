package dev.testlab.internal.rewrite;

import dev.testlab.internal.hooks.Clocks;
import dev.testlab.internal.hooks.Draws;
import dev.testlab.internal.hooks.Guards;
import dev.testlab.internal.hooks.Iteration;
import dev.testlab.internal.hooks.ParallelStreams;
import dev.testlab.internal.hooks.Pools;
import dev.testlab.internal.hooks.Texts;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Decides what takes the place of a call. */
final class Rules {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final String EXECUTOR = "Ljava/util/concurrent/Executor;";
  private static final String CLOCK = "Ljava/time/Clock;";
  private static final String GUARD = "(Ljava/lang/String;[Ljava/lang/Object;)V";

  private final Supertypes supertypes;

  Rules(Supertypes supertypes) {
    this.supertypes = supertypes;
  }

  /**
   * Returns null for a call that stays.
   *
   * @param variesHashes whether identity hashes are to vary. A table that a library or a {@code
   *     hashCode} method feeds needs the real ones
   */
  @Nullable Plan planFor(Call call, boolean variesHashes) {
    Plan plan = new Plan(call);
    Call hook = Redirects.hookFor(call, supertypes);
    if (hook != null && (variesHashes || !call.name().toLowerCase(Locale.ROOT).contains("hash"))) {
      plan.target = hook;
    } else if (call.isOfJdk()) {
      guard(plan, call.owner(), call);
      controlClock(plan, call);
      controlDraws(plan, call);
      controlThreads(plan, call);
      controlArguments(plan, call);
      controlReflection(plan, call);
    } else if (!call.isConstructor() && !call.owner().startsWith("dev/testlab/")) {
      guard(plan, supertypes.nearestOfJdk(call.owner()), call);
      controlDraws(plan, call);
      controlThreads(plan, call);
    }
    return plan.changesAnything() ? plan : null;
  }

  private static void guard(Plan plan, String owner, Call call) {
    String guard = GuardedCalls.guardOf(owner, call);
    plan.guard = guard == null ? null : Call.of(Guards.class, guard, GUARD);
  }

  private static void controlClock(Plan plan, Call call) {
    String parameters = call.parameterList();
    if (call.owner().startsWith("java/time/")
        && call.name().matches("now|dateNow")
        && !parameters.equals(CLOCK)) {
      plan.extra =
          Call.of(
              Clocks.class,
              parameters.isEmpty() ? "systemDefaultZone" : "system",
              "(" + parameters + ")" + CLOCK);
      plan.target = call.withParameters(CLOCK);
    } else if (call.owner().equals("java/util/Date")
        && call.isConstructor()
        && parameters.isEmpty()) {
      plan.extra = Call.of(Clocks.class, "currentTimeMillis", "()J");
      plan.target = call.withParameters("J");
    } else if (call.owner().matches("java/util/(Gregorian)?Calendar")
        && (call.name().equals("getInstance")
            || (call.isConstructor()
                && !parameters.startsWith("I")
                && call.owner().contains("Gregorian")))) {
      plan.result = Call.filter(Clocks.class, "setToNow", OBJECT);
    }
  }

  private void controlDraws(Plan plan, Call call) {
    if (call.isConstructor()
        && call.parameterList().isEmpty()
        && call.owner().matches("java/util/(Splittable)?Random")) {
      plan.extra = Call.of(Draws.class, "noSeed", "()J");
      plan.target = call.withParameters("J");
    } else if (call.owner().equals("java/util/Collections")
        && call.name().equals("shuffle")
        && call.parameters().length == 1) {
      plan.extra = Call.of(Draws.class, "unseeded", "()Ljava/util/Random;");
      plan.target = call.withParameters(call.parameterList() + "Ljava/util/Random;");
    } else if (call.isVirtual()
        && (call.name().startsWith("next")
            || Set.of("ints", "longs", "doubles").contains(call.name()))
        && !call.name().equals("next")) {
      replaceReceiver(
          plan,
          call,
          RandomGenerator.class,
          Call.filter(Draws.class, "source", Type.getType(RandomGenerator.class)));
    }
  }

  private void controlThreads(Plan plan, Call call) {
    String name = call.name();
    if (name.endsWith("Async")
        && !call.parameterList().endsWith(EXECUTOR)
        && supertypes.isA(call.owner(), CompletionStage.class)) {
      Call withExecutor = call.withParameters(call.parameterList() + EXECUTOR);
      if (call.opcode() != Opcodes.INVOKESPECIAL
          && declared(CompletableFuture.class, withExecutor) != null) {
        plan.extra = Call.of(Pools.class, "common", "()" + EXECUTOR);
        plan.target = withExecutor;
      }
    } else if (call.isVirtual()
        && (name.equals("execute")
            || name.equals("submit")
            || name.startsWith("schedule")
            || name.startsWith("invokeA"))) {
      replaceReceiver(
          plan,
          call,
          ScheduledExecutorService.class,
          Call.filter(Pools.class, "standIn", Type.getType(EXECUTOR)));
    } else if (name.equals("start") && call.owner().startsWith("java/lang/Thread$Builder")) {
      plan.target =
          Call.of(
              Pools.class,
              "startBuilt",
              "(Ljava/lang/Object;Ljava/lang/Runnable;)Ljava/lang/Thread;");
    } else if (call.owner().startsWith("java/util/stream/")
        && (name.equals("parallel") || call.owner().endsWith("StreamSupport"))) {
      plan.result = Call.filter(ParallelStreams.class, "guarded", OBJECT);
    }
  }

  /** The call then goes through {@code kind}, or the interface above it that has the method. */
  private void replaceReceiver(Plan plan, Call call, Class<?> kind, Call hook) {
    Method method = declared(kind, call);
    if (method != null
        && Type.getReturnType(method).equals(call.result())
        && supertypes.isA(call.owner(), method.getDeclaringClass())) {
      plan.receiver = hook;
      plan.target =
          new Call(
              Opcodes.INVOKEINTERFACE,
              Type.getInternalName(method.getDeclaringClass()),
              call.name(),
              call.descriptor(),
              true);
    }
  }

  private static @Nullable Method declared(Class<?> type, Call call) {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(call.name())
          && Arrays.equals(Type.getArgumentTypes(method), call.parameters())) {
        return method;
      }
    }
    return null;
  }

  private static void controlArguments(Plan plan, Call call) {
    Type[] parameters = call.parameters();
    for (int i = 0; i < parameters.length; i++) {
      Call filter = filterOf(call, parameters[i]);
      if (filter != null) {
        plan.arguments.put(i, filter);
      }
    }
  }

  private static @Nullable Call filterOf(Call call, Type parameter) {
    return switch (parameter.getDescriptor()) {
      case EXECUTOR ->
          call.owner().startsWith("java/util/concurrent/")
              ? Call.filter(Pools.class, "standIn", parameter)
              : null;
      case "Ljava/util/Random;", "Ljava/util/random/RandomGenerator;" ->
          Call.filter(Draws.class, "source", parameter);
      case "Ljava/lang/Object;", "[Ljava/lang/Object;" ->
          makesText(call) ? Call.filter(Texts.class, "prepared", parameter) : null;
      case "Ljava/util/Collection;", "Ljava/lang/Iterable;", "Ljava/util/Map;" -> {
        String hook = orderHookOf(call);
        yield hook == null ? null : Call.filter(Iteration.class, hook, parameter);
      }
      default -> null;
    };
  }

  private static boolean makesText(Call call) {
    return switch (call.show()) {
      case "String.valueOf",
          "String.format",
          "String.formatted",
          "StringBuilder.append",
          "StringBuilder.insert",
          "StringBuffer.append",
          "StringBuffer.insert",
          "Objects.toString",
          "Arrays.toString",
          "MessageFormat.format",
          "Formatter.format",
          "PrintWriter.print",
          "PrintWriter.println",
          "PrintWriter.printf",
          "PrintWriter.format" ->
          true;
      default -> false;
    };
  }

  /** For the calls that go through a collection once, and keep something of its order. */
  private static @Nullable String orderHookOf(Call call) {
    return switch (call.show()) {
      case "new HashSet",
          "new HashMap",
          "new ConcurrentHashMap",
          "new Hashtable",
          "new WeakHashMap" ->
          "forHashing";
      case "new TreeSet",
          "new TreeMap",
          "new EnumMap",
          "new IdentityHashMap",
          "new ConcurrentSkipListSet",
          "new ConcurrentSkipListMap" ->
          null;
      case "List.copyOf",
          "String.join",
          "Collections.max",
          "Collections.min",
          "Collections.enumeration",
          "CopyOnWriteArrayList.addAllAbsent" ->
          "inOrder";
      default ->
          (call.isConstructor() || call.name().equals("addAll"))
                  && call.owner().startsWith("java/util/")
              ? "inOrder"
              : null;
    };
  }

  private static void controlReflection(Plan plan, Call call) {
    if (call.owner().startsWith("java/lang/reflect/")
        && Set.of("Method.invoke", "Constructor.newInstance").contains(call.show())) {
      plan.receiver = Call.filter(Reflection.class, "checked", Type.getObjectType(call.owner()));
    } else if (call.owner().equals("java/lang/invoke/MethodHandles$Lookup")
        && call.name().matches("find(Static|Virtual|Constructor)|unreflect(Constructor)?")) {
      plan.result = Call.filter(Reflection.class, "checked", call.result());
    }
  }
}
