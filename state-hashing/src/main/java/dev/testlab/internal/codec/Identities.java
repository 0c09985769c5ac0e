package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Numbers objects by identity, in the order of meeting. */
final class Identities {
  /**
   * A scan beats hashing up to here, because a fresh object's identity hash is a call into the JVM.
   */
  private static final int SCANNED = 32;

  private final List<Object> objects = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> beyondScan = new IdentityHashMap<>(2);

  int size() {
    return objects.size();
  }

  List<Object> all() {
    return objects;
  }

  int indexOf(Object object) {
    int scanned = Math.min(objects.size(), SCANNED);
    for (int i = 0; i < scanned; i++) {
      if (objects.get(i) == object) {
        return i;
      }
    }
    return objects.size() > SCANNED ? beyondScan.getOrDefault(object, -1) : -1;
  }

  void add(Object object) {
    if (objects.size() >= SCANNED) {
      beyondScan.putIfAbsent(object, objects.size());
    }
    objects.add(object);
  }

  void truncate(int size) {
    for (int last = objects.size() - 1; last >= size; last--) {
      Object object = objects.remove(last);
      if (last >= SCANNED && beyondScan.getOrDefault(object, -1) == last) {
        beyondScan.remove(object);
      }
    }
  }
}
