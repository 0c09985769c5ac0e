package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Snapshot;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a parallel stream on one thread. That gives the same result unless its functions change
 * something that they share, so such a stream is refused.
 */
public final class ParallelStreams implements InvocationHandler {
  private final BaseStream<?, ?> stream;
  private final List<Object> functions;

  private ParallelStreams(BaseStream<?, ?> stream, List<Object> functions) {
    this.stream = stream;
    this.functions = functions;
  }

  public static Object guarded(Object stream) {
    return Scopes.current() != null
            && stream instanceof BaseStream<?, ?> base
            && base.isParallel()
            && !Proxy.isProxyClass(stream.getClass())
        ? proxy(base.sequential(), List.of())
        : stream;
  }

  private static Object proxy(BaseStream<?, ?> stream, List<Object> functions) {
    Class<?> kind =
        Stream.<Class<?>>of(IntStream.class, LongStream.class, DoubleStream.class, Stream.class)
            .filter(type -> type.isInstance(stream))
            .findFirst()
            .orElseThrow();
    return Proxy.newProxyInstance(
        ParallelStreams.class.getClassLoader(),
        new Class<?>[] {kind},
        new ParallelStreams(stream, functions));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Scope scope = Scopes.current();
    String name = method.getName();
    if (scope == null || name.equals("sequential")) {
      return call(method, arguments);
    } else if (name.equals("parallel") || name.equals("isParallel")) {
      return name.equals("parallel") ? proxy : true;
    }
    List<Object> all = new ArrayList<>(functions);
    // Its action runs for one element at a time, in order.
    if (arguments != null && !name.equals("forEachOrdered")) {
      all.addAll(Arrays.asList(arguments));
    }
    if (BaseStream.class.isAssignableFrom(method.getReturnType())) {
      return proxy((BaseStream<?, ?>) requireNonNull(call(method, arguments)), all);
    }
    Snapshot captured = new Snapshot(type -> true);
    captured.add("", all.toArray());
    BooleanSupplier hasChangedMore = scope.watchChanges();
    Object result;
    try {
      result = name.matches("findAny|forEachOrdered") ? elements() : call(method, arguments);
    } finally {
      requireNoChange(captured.hasChanged() || hasChangedMore.getAsBoolean(), scope);
    }
    if (name.equals("forEachOrdered")) {
      ((List<?>) requireNonNull(result)).forEach(consumerOf(method, requireNonNull(arguments)[0]));
      return null;
    }
    return name.equals("findAny") ? anyOf((List<?>) requireNonNull(result), scope, method) : result;
  }

  private static void requireNoChange(boolean hasChanged, Scope scope) {
    if (hasChanged) {
      throw scope.refuse(
          "has a parallel stream that changes something shared, so its threads would race; use a"
              + " sequential stream, or collect the results");
    }
  }

  @SuppressWarnings("unchecked")
  private static Consumer<Object> consumerOf(Method method, Object action) {
    Class<?> kind = method.getParameterTypes()[0];
    if (kind == IntConsumer.class) {
      return element -> ((IntConsumer) action).accept((int) element);
    } else if (kind == LongConsumer.class) {
      return element -> ((LongConsumer) action).accept((long) element);
    } else if (kind == DoubleConsumer.class) {
      return element -> ((DoubleConsumer) action).accept((double) element);
    }
    return (Consumer<Object>) action;
  }

  private List<Object> elements() {
    List<Object> elements = new ArrayList<>();
    stream.iterator().forEachRemaining(elements::add);
    return elements;
  }

  private static Object anyOf(List<?> elements, Scope scope, Method method) {
    Object any = elements.isEmpty() ? null : elements.get((int) scope.draw(0, elements.size() - 1));
    Class<?> kind = method.getReturnType();
    if (kind == OptionalInt.class) {
      return any == null ? OptionalInt.empty() : OptionalInt.of((int) any);
    } else if (kind == OptionalLong.class) {
      return any == null ? OptionalLong.empty() : OptionalLong.of((long) any);
    } else if (kind == OptionalDouble.class) {
      return any == null ? OptionalDouble.empty() : OptionalDouble.of((double) any);
    }
    return Optional.ofNullable(any);
  }

  private @Nullable Object call(Method method, Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(stream, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
