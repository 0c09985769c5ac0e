package dev.testlab;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The specification of one variable. */
public final class Register implements Specification<Register.Operation> {
  /** What can be done to a register. */
  public sealed interface Operation {}

  /** Returns the value. */
  public record Read() implements Operation {}

  /** Returns null. */
  public record Write(Object value) implements Operation {}

  /** Returns whether the value was {@code expected}, and so was replaced. */
  public record CompareAndSet(@Nullable Object expected, Object value) implements Operation {}

  private @Nullable Object value;

  /** Starts with {@code value}. */
  public Register(@Nullable Object value) {
    this.value = value;
  }

  @Override
  public @Nullable Object apply(Operation operation) {
    if (operation instanceof Write write) {
      value = write.value();
      return null;
    } else if (operation instanceof CompareAndSet swap) {
      boolean isExpected = Objects.equals(value, swap.expected());
      value = isExpected ? swap.value() : value;
      return isExpected;
    }
    return value;
  }
}
