package dev.testlab.internal.memory;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One object that calls can reach, or the statics of one class, with the values that it last had.
 */
final class Cell {
  /** Null for statics. */
  final @Nullable Object object;

  final Field[] fields;

  /** The same in each run that has this object. */
  final long name;

  /** What users call its content: the field of their own class that leads to it. */
  final String place;

  final @Nullable Object[] first;
  @Nullable Object[] values;

  /** What it adds to the version of its memory. */
  long digest;

  long firstDigest;

  /** Whether it was first met in some call, and then in another, by way of a library. */
  boolean wasAdopted;

  Cell(@Nullable Object object, Field[] fields, long name, String place) {
    this.object = object;
    this.fields = fields;
    this.name = name;
    this.place = place;
    this.first = read();
    this.values = first;
  }

  @Nullable Object[] read() {
    if (object instanceof Object[] array) {
      return Arrays.copyOf(array, array.length, Object[].class);
    }
    @Nullable Object[] now = new Object[length()];
    for (int i = 0; i < now.length; i++) {
      now[i] = get(i);
    }
    return now;
  }

  private boolean isArray() {
    return object != null && object.getClass().isArray();
  }

  private int length() {
    return isArray() ? java.lang.reflect.Array.getLength(object) : fields.length;
  }

  private @Nullable Object get(int index) {
    return isArray()
        ? java.lang.reflect.Array.get(object, index)
        : JdkAccess.get(fields[index], object);
  }

  private boolean differs(int index, @Nullable Object value) {
    Object now = get(index);
    return now != value
        && !((isArray() ? !(object instanceof Object[]) : fields[index].getType().isPrimitive())
            && Objects.equals(now, value));
  }

  /** Returns the first index from {@code from} on whose value has changed, or -1. */
  int nextChange(int from) {
    for (int i = from; i < values.length; i++) {
      if (differs(i, values[i])) {
        return i;
      }
    }
    return -1;
  }

  /** Gives the object the values that this cell has. */
  void write() {
    for (int i = nextChange(0); i >= 0; i = nextChange(i + 1)) {
      if (isArray()) {
        java.lang.reflect.Array.set(object, i, values[i]);
      } else {
        JdkAccess.force(fields[i], object, values[i]);
      }
    }
  }

  /** Returns what users call the variable at {@code index}, or what it leads to. */
  String placeOf(int index) {
    return isContent(index) ? place : placeOf(object, fields[index].getName());
  }

  /**
   * Tells whether only the JDK's code or an array access can reach the variable at {@code index}.
   */
  boolean isContent(int index) {
    return isArray() || Heap.isJdk(fields[index].getDeclaringClass());
  }

  static String placeOf(@Nullable Object owner, String field) {
    if (owner != null && owner.getClass().isHidden()) {
      return "a local variable of " + Kinds.shortName(owner.getClass());
    }
    return owner == null ? field : Kinds.shortName(owner.getClass()) + "." + field;
  }
}
