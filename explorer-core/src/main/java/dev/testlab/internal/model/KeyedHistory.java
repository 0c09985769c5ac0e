package dev.testlab.internal.model;

import static java.util.Objects.requireNonNull;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.KeyedSpecification;
import dev.testlab.Node;
import dev.testlab.Specification;
import dev.testlab.internal.jvm.Variant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The hidden node of history for a {@link KeyedSpecification}. Linearizability is local: a history
 * has it exactly if the history of each key has. So this keeps a {@link History} for each key, as
 * text, and a report unpacks only the one that it is about.
 */
public final class KeyedHistory implements Node<Object> {
  @Constant private final Supplier<? extends Specification<?>> specification;

  /** Keys and histories are frozen. */
  private final Map<String, String> byKey = new TreeMap<>();

  /** The frozen key of each operation that is open. */
  private final Map<String, String> keyByClient = new TreeMap<>();

  private boolean isLinearizable = true;

  private KeyedHistory(Supplier<? extends Specification<?>> specification) {
    this.specification = specification;
  }

  /** Returns the factory of the node that suits a specification: this one, or a {@link History}. */
  static Supplier<?> factoryFor(
      Supplier<? extends Specification<?>> specification, Variant variant) {
    try {
      if (variant.historyByKey() && specification.get() instanceof KeyedSpecification) {
        return () -> new KeyedHistory(specification);
      }
    } catch (RuntimeException e) {
      // The history meets it again when it starts, and that is reported.
    }
    return () -> new History(specification);
  }

  /** Takes a node of {@link #factoryFor}. */
  static boolean isLinearizable(Object node) {
    return node instanceof KeyedHistory keyed
        ? keyed.isLinearizable
        : ((History) node).isLinearizable();
  }

  @Override
  public void onMessage(Object report, Context<Object> context) {
    String client = context.sender().name();
    String key = keyByClient.remove(client);
    if (report instanceof History.Invoke invoke) {
      if (key != null) {
        change(key, context, history -> history.giveUp(client));
      }
      key = keyOf(invoke.operation(), (History.Copier) context);
      keyByClient.put(client, key);
    } else if (key == null) {
      throw History.noneIsOpen(client);
    }
    change(key, context, history -> history.onMessage(report, context));
  }

  /**
   * Equal keys, such as two kinds of list, may freeze differently. The first then stands for all.
   */
  @SuppressWarnings(
      "unchecked") // An operation of the wrong type makes it throw, which is reported.
  private String keyOf(Object operation, History.Copier copier) {
    Object key =
        ((KeyedSpecification<Object>) specification.get())
            .keyOf(requireNonNull(copier.thaw(copier.freeze(operation))));
    String frozen = copier.freeze(key);
    return byKey.containsKey(frozen)
        ? frozen
        : byKey.keySet().stream()
            .filter(known -> History.areEqual(copier.thaw(known), key))
            .findFirst()
            .orElse(frozen);
  }

  private void change(String key, Context<Object> context, Consumer<History> change) {
    History.Copier copier = (History.Copier) context;
    String frozen = byKey.get(key);
    History history;
    if (frozen == null) {
      history = new History(specification);
      history.onStart(context);
    } else {
      history = new History(specification, (History.Content) requireNonNull(copier.thaw(frozen)));
    }
    change.accept(history);
    isLinearizable &= history.isLinearizable();
    byKey.put(key, copier.freeze(history.content()));
  }
}
