package dev.testlab.internal.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells lambdas apart by what they call, since the names of their classes differ from run to run.
 */
public final class Lambdas {
  /** A method that a lambda's class refers to, as class files spell it. */
  public record Call(String owner, String name, String descriptor) {}

  private static final ClassValue<List<Call>> CALLS = new PerClass<>(Lambdas::readCalls);

  private Lambdas() {}

  /** Returns the name of the class whose code made the lambda. */
  public static String hostOf(Class<?> lambda) {
    int end = lambda.getName().indexOf("$$Lambda");
    return lambda.getName().substring(0, end >= 0 ? end : lambda.getName().indexOf('/'));
  }

  /** Returns the lambda's body or the method that it refers to, and any that boxes or unboxes. */
  public static List<Call> callsOf(Class<?> lambda) {
    return CALLS.get(lambda);
  }

  /** Returns a name for any class that is the same in every run. */
  public static String lastingName(Class<?> type) {
    if (!type.isHidden()) {
      return type.getName();
    }
    StringBuilder name = new StringBuilder(hostOf(type));
    for (Class<?> kind : type.getInterfaces()) {
      name.append(' ').append(kind.getName());
    }
    for (Call call : callsOf(type)) {
      name.append(' ').append(call.owner()).append('.').append(call.name());
      name.append(call.descriptor());
    }
    return name.toString();
  }

  private static List<Call> readCalls(Class<?> type) {
    Object pool =
        requireNonNull(JdkAccess.call(JdkAccess.method(Class.class, "getConstantPool"), type));
    Method tagAt = JdkAccess.method(pool.getClass(), "getTagAt", int.class);
    Method memberAt = JdkAccess.method(pool.getClass(), "getMemberRefInfoAt", int.class);
    int size =
        (int) requireNonNull(JdkAccess.call(JdkAccess.method(pool.getClass(), "getSize"), pool));
    List<Call> calls = new ArrayList<>();
    for (int index = 1; index < size; index++) {
      if (isMethod(tagAt, pool, index)) {
        String[] parts = (String[]) requireNonNull(JdkAccess.call(memberAt, pool, index));
        calls.add(new Call(parts[0], parts[1], parts[2]));
      }
    }
    // Every lambda's constructor calls Object's, which comes first.
    return List.copyOf(calls.subList(Math.min(1, calls.size()), calls.size()));
  }

  private static boolean isMethod(Method tagAt, Object pool, int index) {
    try {
      return String.valueOf(JdkAccess.call(tagAt, pool, index)).endsWith("METHODREF");
    } catch (IllegalArgumentException ofATagThatReflectionLacks) {
      return false;
    }
  }
}
