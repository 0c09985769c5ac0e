package dev.testlab.fuzz;

import dev.testlab.Register;
import java.util.ArrayList;
import java.util.List;

/** Linearizability by its definition: it tries every order of the operations of a register. */
final class NaiveHistory {
  /** An invocation with its operation, or a return with its result. */
  record Entry(int client, boolean invokes, Object value) {}

  private record Operation(Object what, int invoked, int returned, Object result) {
    boolean isOpen() {
      return returned == Integer.MAX_VALUE;
    }
  }

  static final Object ABORTED = "aborted";

  private NaiveHistory() {}

  static boolean isLinearizable(List<Entry> history) {
    List<Operation> operations = new ArrayList<>();
    for (int i = 0; i < history.size(); i++) {
      int next = i + 1;
      while (next < history.size() && history.get(next).client() != history.get(i).client()) {
        next++;
      }
      boolean returns = next < history.size() && !history.get(next).invokes();
      if (history.get(i).invokes()) {
        operations.add(
            new Operation(
                history.get(i).value(),
                i,
                returns ? next : Integer.MAX_VALUE,
                returns ? history.get(next).value() : null));
      }
    }
    // A read that never returns says nothing.
    operations.removeIf(
        operation ->
            ABORTED.equals(operation.result())
                || (operation.isOpen() && operation.what() instanceof Register.Read));
    return canGoOn(operations, 0);
  }

  private static boolean canGoOn(List<Operation> left, Object value) {
    for (Operation next : left) {
      boolean mayBeFirst = left.stream().noneMatch(other -> other.returned() < next.invoked());
      if (mayBeFirst && (next.what() instanceof Register.Write || value.equals(next.result()))) {
        List<Operation> rest = new ArrayList<>(left);
        rest.remove(next);
        if (canGoOn(rest, next.what() instanceof Register.Write write ? write.value() : value)) {
          return true;
        }
      }
    }
    return left.stream().allMatch(Operation::isOpen);
  }
}
