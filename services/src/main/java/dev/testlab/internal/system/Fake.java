package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.calls.App;
import dev.testlab.internal.calls.PortReply;
import dev.testlab.internal.calls.Request;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.database.SchemaFacts;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.BaseScope;
import dev.testlab.internal.jvm.Orders;
import dev.testlab.internal.jvm.Refusal;
import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.jvm.Samples;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of a dependency's fake, on a fresh copy of it. It is also the scope of that call. */
final class Fake extends BaseScope {
  private final Transition transition;
  private final Declarations.DependencySpec dependency;
  private final int app;
  private final Map<Long, Integer> orders = new HashMap<>();
  private @Nullable RuntimeException failure;

  Fake(Transition transition, Declarations.DependencySpec dependency, int app) {
    super(transition.parts.jvm, null);
    this.transition = transition;
    this.dependency = dependency;
    this.app = app;
  }

  void create() {
    Object fake =
        ModelError.atStartUp(jvm, jvm.scopeOfFactory(dependency.name), dependency.fake::get);
    if (fake == null) {
      throw new InputException("the fake of " + dependency.name + " is null");
    }
    for (String redacted : dependency.redacted) {
      String[] parts = redacted.split("\\.", -1);
      int least = parts.length > 1 ? Integer.parseInt(parts[1]) : 0;
      if (Stream.of(fake.getClass().getMethods())
          .noneMatch(
              method -> method.getName().equals(parts[0]) && method.getParameterCount() >= least)) {
        throw new InputException(
            "the dependency " + dependency.name + " has no argument " + redacted + " to redact");
      }
    }
    transition.state.dependencies[dependency.index] = encode(fake, "its fake");
  }

  PortReply serve(Request.Port request) {
    Parts parts = transition.parts;
    transition.step.noteCode();
    Object fake = transition.state.stateOf(dependency);
    Object[] arguments = (Object[]) requireNonNull(parts.decode(request.arguments()));
    @Nullable Object[] result = new Object[1];
    Throwable[] thrown = new Throwable[1];
    parts.watch.watched(
        "the fake of " + dependency.name,
        () -> {
          Scope outer = Scopes.swap(this);
          try {
            result[0] = JdkAccess.open(request.method()).invoke(fake, arguments);
          } catch (ReflectiveOperationException e) {
            thrown[0] = Objects.requireNonNullElse(e.getCause(), e);
          } finally {
            Scopes.swap(outer);
          }
        });
    if (failure != null) {
      throw failure;
    } else if (thrown[0] instanceof VirtualMachineError || thrown[0] instanceof LinkageError) {
      throw new ModelError(
          ModelError.kindOf(thrown[0]),
          "the fake of " + dependency.name + " threw " + Throwables.summary(thrown[0]));
    } else if (thrown[0] instanceof AssertionError) {
      transition.state.thrown = thrown[0];
      return PortReply.TIMED_OUT;
    }
    transition.state.dependencies[dependency.index] = encode(fake, "its fake");
    return new PortReply(
        encode(
            thrown[0] != null ? thrown[0] : result[0],
            "what " + request.method().getName() + " gives"),
        thrown[0] != null);
  }

  private byte[] encode(@Nullable Object value, String what) {
    try {
      return transition.parts.codec.encode(value);
    } catch (UnsupportedValueException e) {
      throw new ModelError(
          "dependency " + dependency.name + ": cannot copy " + what + ": " + e.getMessage());
    }
  }

  private int choose(int count, IntFunction<String> option) {
    Scope outer = Scopes.swap(null);
    try {
      return transition.step.choose(IntStream.range(0, count).mapToObj(option).toList());
    } finally {
      Scopes.swap(outer);
    }
  }

  @Override
  protected int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking) {
    return orders.computeIfAbsent(
        keyOf(table, ranking.content()),
        unused ->
            choose(
                ranking.count(), index -> "hash order " + (index + 1) + " of " + ranking.count()));
  }

  @Override
  public long draw(long least, long most) {
    if (Samples.isWide(least, most)) {
      jvm.note(Sampled.FRESH_VALUES);
    }
    return Samples.number(
        least,
        most,
        choose(
            Samples.count(least, most), index -> "random " + Samples.number(least, most, index)));
  }

  @Override
  public double drawFraction() {
    jvm.note(Sampled.FRESH_VALUES);
    return Samples.fraction(choose(Samples.COUNT, index -> "random " + Samples.fraction(index)));
  }

  @Override
  public long fresh(boolean isNumber) {
    return transition.randomBits(dependency.name);
  }

  @Override
  public Instant now(boolean isDate) {
    if (!App.isTimed(jvm.learned)) {
      failure =
          jvm.learned.add(
              List.of(SchemaFacts.TIME), "the fake of " + dependency.name + " reads the clock");
      throw new AssertionError(failure);
    }
    return Samples.ORIGIN.plusMillis(app < 0 ? transition.tick() : transition.readClock(app));
  }

  @Override
  public boolean sleep(Duration time) {
    return true;
  }

  @Override
  protected int remember(Object secret) {
    transition.step.noteSecret(secret);
    return super.remember(secret);
  }

  @Override
  public Error refuse(String what) {
    failure =
        failure != null
            ? failure
            : new ModelError("the fake of " + dependency.name + ": it " + what + Refusal.at());
    return new AssertionError(failure);
  }
}
