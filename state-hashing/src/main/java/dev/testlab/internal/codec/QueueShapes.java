package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The blocking queues, with their capacity or comparator. */
@SuppressWarnings("unchecked") // A queue gets back the elements and the comparator that it held.
final class QueueShapes {
  private QueueShapes() {}

  static @Nullable Shape of(Class<?> type) {
    return switch (type.getName()) {
      case "java.util.concurrent.LinkedBlockingQueue" ->
          withElements(bounded(type, parts -> new LinkedBlockingQueue<>(parts.number("capacity"))));
      case "java.util.concurrent.LinkedBlockingDeque" ->
          withElements(bounded(type, parts -> new LinkedBlockingDeque<>(parts.number("capacity"))));
      case "java.util.concurrent.ArrayBlockingQueue" ->
          withElements(
              bounded(
                      type,
                      parts ->
                          new ArrayBlockingQueue<>(parts.number("capacity"), parts.flag("fair")))
                  .part("fair", it -> Internals.get(it, "lock", ReentrantLock.class).isFair()));
      case "java.util.concurrent.LinkedTransferQueue" ->
          withElements(PartsShape.unnamed(type, parts -> new LinkedTransferQueue<>()));
      case "java.util.concurrent.PriorityBlockingQueue" ->
          PartsShape.unnamed(
                  type,
                  parts ->
                      new PriorityBlockingQueue<>(
                          1, (Comparator<Object>) parts.orNull("comparator", Comparator.class)))
              .part("comparator", it -> ((PriorityBlockingQueue<?>) it).comparator())
              .content("elements", it -> queue(it).toArray(), QueueShapes::layOutHeap);
      default -> null;
    };
  }

  private static PartsShape<Object> bounded(
      Class<?> type, Function<PartsShape.Parts, Object> create) {
    return PartsShape.unnamed(type, create)
        .part("capacity", it -> queue(it).size() + queue(it).remainingCapacity());
  }

  private static Shape withElements(PartsShape<Object> shape) {
    return shape.content(
        "elements",
        it -> queue(it).toArray(),
        (it, saved) -> Collections.addAll(queue(it), (Object[]) requireNonNull(saved)));
  }

  /** Compares nothing, so the heap is as it was even if an element changed while it was queued. */
  private static void layOutHeap(Object heap, @Nullable Object saved) {
    Object[] elements = (Object[]) requireNonNull(saved);
    Internals.set(heap, "queue", Arrays.copyOf(elements, elements.length + 1));
    Internals.set(heap, "size", elements.length);
  }

  private static BlockingQueue<Object> queue(Object value) {
    return (BlockingQueue<Object>) value;
  }
}
