package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/** A way to make a value, and operations whose answers tell how it behaves. */
record Script<T>(String name, Callable<T> maker, List<Operation<T>> operations) {
  /** Asks or changes a value. */
  interface Operation<T> {
    Object on(T value) throws Exception;
  }

  /** An operation that has no result. */
  interface Action<T> {
    void on(T value) throws Exception;
  }

  static <T> Script<T> of(String name, Callable<T> maker) {
    return new Script<>(name, maker, List.of());
  }

  Script<T> ask(Operation<T> operation) {
    List<Operation<T>> longer = new ArrayList<>(operations);
    longer.add(operation);
    return new Script<>(name, maker, longer);
  }

  Script<T> run(Action<T> action) {
    return ask(
        value -> {
          action.on(value);
          return "done";
        });
  }

  /** Goes through the operations twice. Before each, {@code between} may replace the value. */
  @SuppressWarnings("unchecked")
  List<String> answers(UnaryOperator<Object> between) throws Exception {
    List<String> answers = new ArrayList<>();
    T value = maker.call();
    for (int i = 0; i < 2 * operations.size(); i++) {
      value = (T) between.apply(value);
      try {
        answers.add(
            Arrays.deepToString(new Object[] {operations.get(i % operations.size()).on(value)}));
      } catch (Exception e) {
        answers.add(e.getClass().getName());
      }
    }
    return answers;
  }

  @Override
  public String toString() {
    return name;
  }
}
