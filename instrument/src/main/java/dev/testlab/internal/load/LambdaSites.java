package dev.testlab.internal.load;

import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.Lambdas;
import dev.testlab.internal.heap.PerClass;
import dev.testlab.internal.rewrite.ClassRewriter;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes a lambda that calls what another does, and has yet to get what that one captured. A
 * lambda's class names the method that it calls, and the class that made it has the rest of the
 * recipe.
 */
final class LambdaSites {
  /** An instruction that makes a lambda. */
  private record Site(String name, String descriptor, List<Object> arguments) {
    Handle body() {
      return (Handle) arguments.get(1);
    }
  }

  private static final ClassValue<List<Site>> SITES = new PerClass<>(LambdaSites::sitesOf);

  private LambdaSites() {}

  /** For a lambda whose class stays as it is. */
  static Object blankOf(Class<?> lambda) throws ReflectiveOperationException {
    Constructor<?> constructor = JdkAccess.open(lambda.getDeclaredConstructors()[0]);
    return constructor.newInstance(zeros(constructor.getParameterTypes()));
  }

  static Object blankIn(Class<?> host, Class<?> lambda, ClassLoader loader)
      throws ReflectiveOperationException {
    Site site = siteOf(lambda);
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(host, JdkAccess.lookup());
    Handle body = site.body();
    MethodHandle target = bridgeOf(host, body);
    MethodType factory = typeOf(site.descriptor(), loader);
    if (target == null) {
      target = handleOf(body, lookup, loader);
    } else {
      factory =
          MethodType.methodType(
              factory.returnType(),
              target.type().parameterList().subList(0, factory.parameterCount()));
    }
    List<Object> arguments = new ArrayList<>();
    for (Object argument : site.arguments()) {
      arguments.add(
          argument instanceof Type type
              ? type.getSort() == Type.METHOD
                  ? typeOf(type.getDescriptor(), loader)
                  : loader.loadClass(type.getClassName())
              : argument instanceof Handle ? target : argument);
    }
    // The flags, which a plain site leaves out.
    arguments.addAll(arguments.size() == 3 ? List.of(0) : List.of());
    try {
      return LambdaMetafactory.altMetafactory(lookup, site.name(), factory, arguments.toArray())
          .getTarget()
          .invokeWithArguments(zeros(factory.parameterArray()));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new InvocationTargetException(e);
    }
  }

  private static Site siteOf(Class<?> lambda) throws ClassNotFoundException {
    Class<?> host = Class.forName(Lambdas.hostOf(lambda), false, lambda.getClassLoader());
    Type[] captured =
        Type.getArgumentTypes(Type.getConstructorDescriptor(lambda.getDeclaredConstructors()[0]));
    Site found = null;
    int place = -1;
    for (Site site : SITES.get(host)) {
      Handle body = site.body();
      for (int i = 0; i < Lambdas.callsOf(lambda).size(); i++) {
        Lambdas.Call call = Lambdas.callsOf(lambda).get(i);
        // The others that it calls only box and unbox, and may be the body of another site too.
        int rank =
            call.name().matches("valueOf|[a-z]+Value") && call.owner().startsWith("java/lang/")
                ? 0
                : call.owner().equals(body.getOwner()) ? 2 : 1;
        if (rank > place
            && call.name().equals(body.getName())
            && call.descriptor().equals(body.getDesc())
            && Type.getReturnType(site.descriptor()).equals(Type.getType(lambda.getInterfaces()[0]))
            && Arrays.equals(Type.getArgumentTypes(site.descriptor()), captured)) {
          found = site;
          place = rank;
        }
      }
    }
    if (found == null) {
      throw new NotRebuildable("a lambda that " + host.getName() + " made in an unusual way");
    }
    return found;
  }

  private static List<Site> sitesOf(Class<?> host) {
    List<Site> sites = new ArrayList<>();
    ClassNode tree =
        ClassTrees.of(host.getName(), host.getClassLoader())
            .orElseThrow(
                () ->
                    new NotRebuildable(
                        "a lambda of " + host.getName() + ", whose class file cannot be read"));
    for (MethodNode method : tree.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof InvokeDynamicInsnNode call
            && call.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
          sites.add(new Site(call.name, call.desc, List.of(call.bsmArgs)));
        }
      }
    }
    return sites;
  }

  private static @Nullable MethodHandle bridgeOf(Class<?> host, Handle body)
      throws IllegalAccessException {
    String name = ClassRewriter.bridgeName(body.getOwner(), body.getName(), body.getDesc());
    for (Method method :
        body.getName().startsWith("lambda$") ? new Method[0] : host.getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        return JdkAccess.lookup().unreflect(method);
      }
    }
    return null;
  }

  private static MethodHandle handleOf(Handle body, MethodHandles.Lookup lookup, ClassLoader loader)
      throws ReflectiveOperationException {
    Class<?> owner = Class.forName(body.getOwner().replace('/', '.'), false, loader);
    MethodType type = typeOf(body.getDesc(), loader);
    return switch (body.getTag()) {
      case Opcodes.H_INVOKESTATIC -> lookup.findStatic(owner, body.getName(), type);
      case Opcodes.H_NEWINVOKESPECIAL -> lookup.findConstructor(owner, type);
      case Opcodes.H_INVOKESPECIAL ->
          lookup.findSpecial(owner, body.getName(), type, lookup.lookupClass());
      default -> lookup.findVirtual(owner, body.getName(), type);
    };
  }

  private static MethodType typeOf(String descriptor, ClassLoader loader) {
    return MethodType.fromMethodDescriptorString(descriptor, loader);
  }

  private static @Nullable Object[] zeros(Class<?>[] types) {
    return Arrays.stream(types).map(type -> Array.get(Array.newInstance(type, 1), 0)).toArray();
  }
}
