package dev.testlab.internal.hooks;

import dev.testlab.internal.heap.HashTables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Goes through a view of a hash table in a given order, and is otherwise like its own iterator. */
final class OrderedIterator<E> implements Iterator<E> {
  private final Collection<E> view;
  private final Object table;
  private final @Nullable Object[] keys;
  private final int[] order;
  private final List<E> elements = new ArrayList<>();

  /** The table's own iterator, which is moved on only to let it throw. */
  private Iterator<E> own;

  private int next;
  private int last = -1;

  OrderedIterator(Collection<E> view, Object table, @Nullable Object[] keys, int[] order) {
    this.view = view;
    this.table = table;
    this.keys = keys;
    this.order = order;
    view.iterator().forEachRemaining(elements::add);
    this.own = view.iterator();
  }

  @Override
  public boolean hasNext() {
    while (next < order.length
        && table instanceof ConcurrentHashMap<?, ?> map
        && !map.containsKey(keys[order[next]])) {
      next++;
    }
    return next < order.length;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // A view that is no set holds the map's values.
  public E next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    } else if (own.hasNext()) {
      own.next();
    }
    last = order[next++];
    boolean showsValues =
        table instanceof Map<?, ?> map
            && elements.get(last) != keys[last]
            && !(view instanceof Set)
            && !(elements.get(last) instanceof Map.Entry)
            && map.containsKey(keys[last]);
    return showsValues ? (E) ((Map<?, ?>) table).get(keys[last]) : elements.get(last);
  }

  @Override
  public void remove() {
    Iterator<E> remover = view.iterator();
    for (Object key : last < 0 ? new Object[0] : HashTables.keys(table)) {
      remover.next();
      if (key == keys[last]) {
        break;
      }
    }
    remover.remove();
    last = -1;
    own = view.iterator();
  }

  /** A {@code forEach} notices a change in its last round too, which an iterator does not. */
  void requireUnchanged() {
    if (table instanceof HashMap<?, ?> map && map.size() != keys.length) {
      throw new ConcurrentModificationException();
    }
  }

  Spliterator<E> spliterator() {
    return Spliterators.spliterator(this, order.length, view.spliterator().characteristics());
  }
}
