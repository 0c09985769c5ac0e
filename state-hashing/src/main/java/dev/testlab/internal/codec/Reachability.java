package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Follows references through whatever is open: fields, arrays and collections. */
public final class Reachability {
  private static final int MAX_OBJECTS = 10_000;

  private Reachability() {}

  /**
   * Does not look inside {@code owner}: what is reached through it stays right when it is refilled.
   */
  public static boolean reaches(@Nullable Object root, List<Object> targets, Object owner) {
    Set<Object> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
    wanted.addAll(targets);
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    seen.add(owner);
    List<@Nullable Object> pending = new ArrayList<>();
    pending.add(root);
    for (int next = 0; next < pending.size() && next < MAX_OBJECTS; next++) {
      Object object = pending.get(next);
      if (wanted.contains(object)) {
        return true;
      }
      if (object != null && seen.add(object)) {
        addParts(object, pending);
      }
    }
    return false;
  }

  private static void addParts(Object object, List<@Nullable Object> pending) {
    if (object instanceof Object[] array) {
      pending.addAll(Arrays.asList(array));
    } else if (object instanceof Collection<?> elements) {
      pending.addAll(elements);
    } else if (object instanceof Map<?, ?> map) {
      pending.addAll(map.keySet());
      pending.addAll(map.values());
    } else if (object instanceof AtomicReference<?> reference) {
      pending.add(reference.get());
    } else if (object instanceof Optional<?> optional) {
      optional.ifPresent(pending::add);
    } else if (!Shapes.isJdk(object.getClass()) && !(object instanceof Enum)) {
      try {
        Fields fields = Fields.of(object.getClass());
        for (int i = 0; i < fields.size(); i++) {
          pending.add(fields.get(object, i));
        }
      } catch (UnsupportedValueException closed) {
        // What a closed class holds cannot be seen.
      }
    }
  }
}
