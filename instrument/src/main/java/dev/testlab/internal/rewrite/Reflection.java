package dev.testlab.internal.rewrite;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.hooks.Clocks;
import dev.testlab.internal.hooks.Draws;
import dev.testlab.internal.hooks.Guards;
import dev.testlab.internal.hooks.Pools;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Refuses a reflective call of what would be rewritten in a direct one. Rewritten code calls this.
 */
public final class Reflection {
  private static final Rules RULES = new Rules(new Supertypes(name -> null));

  /** Frameworks call the methods of collections and futures by reflection all the time. */
  private static final Set<String> MUST_BE_DIRECT =
      Set.of(
          Type.getInternalName(Clocks.class),
          Type.getInternalName(Draws.class),
          Type.getInternalName(Pools.class),
          Type.getInternalName(Guards.class));

  private Reflection() {}

  public static Method checked(Method method) {
    refuse(controlled(method));
    return method;
  }

  public static Constructor<?> checked(Constructor<?> constructor) {
    refuse(controlled(constructor));
    return constructor;
  }

  /** Libraries look up much that they never call, so it is the call that is refused. */
  public static MethodHandle checked(MethodHandle handle) throws ReflectiveOperationException {
    String call;
    try {
      call = controlled(MethodHandles.reflectAs(Executable.class, handle));
    } catch (IllegalArgumentException ofAHandleThatIsNotDirect) {
      return handle;
    }
    if (call == null) {
      return handle;
    }
    MethodHandle guard =
        MethodHandles.lookup()
            .findStatic(Guards.class, "reflects", MethodType.methodType(void.class, String.class));
    return MethodHandles.foldArguments(handle, guard.bindTo(call))
        .withVarargs(handle.isVarargsCollector());
  }

  private static void refuse(@Nullable String call) {
    if (call != null) {
      Guards.reflects(call);
    }
  }

  private static @Nullable String controlled(Executable member) {
    if (!Heap.isJdk(member.getDeclaringClass())) {
      return null;
    }
    String owner = Type.getInternalName(member.getDeclaringClass());
    Call call =
        member instanceof Method method
            ? new Call(
                Modifier.isStatic(method.getModifiers())
                    ? Opcodes.INVOKESTATIC
                    : Opcodes.INVOKEVIRTUAL,
                owner,
                method.getName(),
                Type.getMethodDescriptor(method),
                false)
            : new Call(
                Opcodes.INVOKESPECIAL,
                owner,
                "<init>",
                Type.getConstructorDescriptor((Constructor<?>) member),
                false);
    Plan plan = RULES.planFor(call, false);
    boolean isControlled =
        plan != null
            && Stream.of(plan.guard, plan.receiver, plan.extra, plan.target, plan.result)
                .anyMatch(hook -> hook != null && MUST_BE_DIRECT.contains(hook.owner()));
    return isControlled ? call.show() : null;
  }
}
