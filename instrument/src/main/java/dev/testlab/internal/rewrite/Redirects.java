package dev.testlab.internal.rewrite;

import dev.testlab.internal.heap.PerClass;
import dev.testlab.internal.hooks.Clocks;
import dev.testlab.internal.hooks.Draws;
import dev.testlab.internal.hooks.Identity;
import dev.testlab.internal.hooks.Iteration;
import dev.testlab.internal.hooks.Locks;
import dev.testlab.internal.hooks.Pools;
import dev.testlab.internal.hooks.Signals;
import dev.testlab.internal.hooks.Texts;
import dev.testlab.internal.hooks.ThreadLocals;
import dev.testlab.internal.hooks.Waits;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * The calls that a hook takes over whole. The hook has the method's name and parameters, after the
 * receiver if there is one, so an overload is added by writing it.
 */
final class Redirects {
  private static final ClassValue<Method[]> HOOKS = new PerClass<>(Class::getMethods);

  private Redirects() {}

  static @Nullable Call hookFor(Call call, Supertypes supertypes) {
    Class<?> hooks =
        call.isStatic()
            ? ofStatic(call, supertypes)
            : call.isVirtual() ? ofInstance(call, supertypes) : null;
    if (hooks == null) {
      return null;
    }
    int skipped = call.isStatic() ? 0 : 1;
    for (Method hook : HOOKS.get(hooks)) {
      if (hook.getName().equals(call.name())
          && hook.getDeclaringClass() == hooks
          && hook.getParameterCount() >= skipped) {
        Type[] parameters = Type.getArgumentTypes(hook);
        if (Arrays.equals(
                call.parameters(), Arrays.copyOfRange(parameters, skipped, parameters.length))
            && fits(Type.getReturnType(hook), call.result())
            && (call.isStatic() || supertypes.isA(call.owner(), hook.getParameterTypes()[0]))) {
          return Call.of(hooks, hook.getName(), Type.getMethodDescriptor(hook));
        }
      }
    }
    return null;
  }

  /** A subclass may narrow the result, which a cast then restores. */
  private static boolean fits(Type ofHook, Type ofCall) {
    return ofHook.equals(ofCall)
        || (ofHook.getSort() >= Type.ARRAY && ofCall.getSort() >= Type.ARRAY);
  }

  private static @Nullable Class<?> ofStatic(Call call, Supertypes supertypes) {
    String owner =
        call.name().equals("sleep") ? supertypes.nearestOfJdk(call.owner()) : call.owner();
    return switch (owner + "." + call.name()) {
      case "java/lang/System.currentTimeMillis",
          "java/lang/System.nanoTime",
          "java/time/Clock.systemUTC",
          "java/time/Clock.systemDefaultZone",
          "java/time/Clock.system",
          "java/time/Clock.tickMillis",
          "java/time/Clock.tickSeconds",
          "java/time/Clock.tickMinutes",
          "java/time/InstantSource.system" ->
          Clocks.class;
      case "java/util/UUID.randomUUID",
          "java/lang/Math.random",
          "java/lang/StrictMath.random",
          "java/util/random/RandomGenerator.getDefault",
          "java/util/random/RandomGenerator.of" ->
          Draws.class;
      case "java/lang/Thread.sleep", "java/util/concurrent/locks/LockSupport.parkNanos" ->
          Waits.class;
      case "java/lang/Thread.startVirtualThread",
          "java/util/concurrent/CompletableFuture.delayedExecutor" ->
          Pools.class;
      case "java/lang/System.identityHashCode", "java/util/Objects.hash" -> Identity.class;
      default -> null;
    };
  }

  private static @Nullable Class<?> ofInstance(Call call, Supertypes supertypes) {
    return switch (call.name()) {
      // The order of a list is its own, and most loops are over one.
      case "iterator", "spliterator", "forEach", "stream", "toArray", "removeIf", "replaceAll" ->
          supertypes.isA(call.owner(), List.class) ? null : Iteration.class;
      case "parallelStream", "addAll", "putAll", "keys", "elements" -> Iteration.class;
      case "toString" ->
          call.owner().startsWith("java/")
                  && !call.owner().equals("java/lang/Object")
                  && !call.owner().startsWith("java/util/")
              ? null
              : Texts.class;
      case "hashCode" -> call.owner().equals("java/lang/String") ? null : Identity.class;
      case "compareAndSet",
          "compareAndExchange",
          "weakCompareAndSetVolatile",
          "attemptStamp",
          "attemptMark" ->
          Identity.class;
      case "split", "create", "generateSeed" -> call.isOfJdk() ? Draws.class : null;
      case "get" ->
          call.owner().endsWith("ThreadLocal")
              ? ThreadLocals.class
              : supertypes.isA(call.owner(), Future.class) ? Waits.class : null;
      case "set", "remove" -> call.owner().endsWith("ThreadLocal") ? ThreadLocals.class : null;
      case "lock", "lockInterruptibly", "tryLock" -> Locks.class;
      case "put" -> call.descriptor().endsWith(")V") ? Waits.class : null;
      case "close" -> supertypes.isA(call.owner(), ExecutorService.class) ? Waits.class : null;
      case "wait",
          "timedWait",
          "notify",
          "notifyAll",
          "signal",
          "signalAll",
          "awaitNanos",
          "awaitUntil",
          "awaitUninterruptibly" ->
          Signals.class;
      case "await" -> supertypes.isA(call.owner(), Condition.class) ? Signals.class : Waits.class;
      case "join",
          "isAlive",
          "acquire",
          "acquireUninterruptibly",
          "tryAcquire",
          "take",
          "poll",
          "awaitTermination",
          "sleep" ->
          Waits.class;
      case "submit" -> call.descriptor().endsWith("ForkJoinTask;") ? Pools.class : null;
      case "start",
          "orTimeout",
          "completeOnTimeout",
          "execute",
          "invoke",
          "fork",
          "schedule",
          "scheduleAtFixedRate" ->
          Pools.class;
      default -> null;
    };
  }
}
