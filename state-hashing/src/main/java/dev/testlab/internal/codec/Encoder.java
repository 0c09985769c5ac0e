package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an object graph depth-first. An object whose sharing matters gets a number when it is
 * first met, and is a reference after that.
 *
 * <p>A hash table is written in the order of its keys' bytes. Those bytes hold reference numbers,
 * which depend on the order; so each key is first written on trial, alone, and then again in its
 * place. Keys with equal trial bytes are interchangeable unless something refers into them. Then
 * their orders are tried, and the smallest bytes win.
 */
final class Encoder {
  /** Only exact bytes can be decoded. */
  enum Mode {
    EXACT,
    WITH_VIEWS,
    IGNORING_LINKED_ORDER
  }

  static final int MAX_DEPTH = 1_000;

  /** Past this, equal graphs may get different bytes, which costs states but loses none. */
  private static final int MAX_TIE_ORDERS = 720;

  final Bytes bytes = new Bytes();
  @Nullable Runnable witness;
  private final Shapes shapes;
  private final Identities seen = new Identities();
  private final Odometer ties = new Odometer();
  private final List<List<?>> arrayBacked = new ArrayList<>();
  private Mode mode = Mode.EXACT;

  /** How many objects were numbered before anything was written: the owner, and those pinned. */
  private int outside;

  private int depth;
  private int trials;
  private int references;

  // These two only count up: a caller compares them before and after to learn what it wrote.
  private int identitiesMet;
  private int identityHashesMet;

  private @Nullable Class<?> lastType;
  private @Nullable Shape lastShape;

  Encoder(Shapes shapes) {
    this.shapes = shapes;
  }

  /** Encodes {@code fields} if there are any, or else {@code root}. */
  byte[] encode(@Nullable Object root, @Nullable Owned fields, Mode wanted) {
    mode = wanted;
    ties.reset();
    byte[] best = encodeOnce(root, fields);
    for (int tried = 1; references > 0 && tried < MAX_TIE_ORDERS && ties.advance(); tried++) {
      byte[] other = encodeOnce(root, fields);
      best = Arrays.compare(other, best) < 0 ? other : best;
    }
    return best;
  }

  /** Returns the objects whose sharing matters that the last call wrote. */
  List<Object> objectsMet() {
    return List.copyOf(seen.all().subList(outside, seen.size()));
  }

  private byte[] encodeOnce(@Nullable Object root, @Nullable Owned fields) {
    bytes.truncate(0);
    seen.truncate(0);
    arrayBacked.clear();
    depth = 0;
    trials = 0;
    references = 0;
    outside = fields == null ? 0 : 1 + fields.pinned().size();
    if (fields == null) {
      value(root);
    } else {
      seen.add(fields.owner());
      for (int i = 0; i < outside - 1; i++) {
        seen.add(fields.pinned().get(i));
      }
      fields.fields().write(fields.owner(), this);
    }
    if (!arrayBacked.isEmpty()) {
      refuseListsOverHeldArrays();
    }
    return bytes.copyFrom(0);
  }

  void value(@Nullable Object value) {
    if (value == null) {
      bytes.add(Tags.NULL);
    } else if (value instanceof Integer number) {
      intValue(number);
    } else if (value instanceof Boolean flag) {
      bytes.add(flag ? Tags.TRUE : Tags.FALSE);
    } else if (value instanceof String text) {
      bytes.add(Tags.STRING);
      bytes.addText(text);
    } else if (value instanceof Long number) {
      bytes.add(Tags.LONG);
      bytes.addSigned(number);
    } else {
      object(value);
    }
  }

  void intValue(int value) {
    bytes.add(Tags.INT);
    bytes.addSigned(value);
  }

  private void object(Object value) {
    // A pinned object may be one that has no shape.
    if (outside > 1 && reference(value)) {
      return;
    }
    Shape shape = shapeOf(value);
    if (!shape.isWitnessed && witness != null) {
      witness.run();
      shape.isWitnessed = true;
    }
    if (shape.hashesByIdentity) {
      identityHashesMet++;
    }
    if (shape.sharing != Shape.Sharing.LEAF && reference(value)) {
      return;
    }
    if (++depth > MAX_DEPTH) {
      throw new UnsupportedValueException(
          "objects nested more than " + MAX_DEPTH + " deep; keep a long chain in a List");
    }
    bytes.add(Tags.SHAPED);
    bytes.addFixed(shape.code);
    if (shape.sharing == Shape.Sharing.MUTABLE) {
      seen.add(value);
      identitiesMet++;
    }
    int before = identitiesMet;
    shape.write(value, this);
    if (shape.sharing == Shape.Sharing.VALUE && identitiesMet != before) {
      seen.add(value);
    }
    depth--;
  }

  /** Writes a reference, if {@code value} has been met. */
  private boolean reference(Object value) {
    int index = seen.indexOf(value);
    if (index >= 0) {
      bytes.add(Tags.REFERENCE);
      bytes.addUnsigned(index);
      references++;
      identitiesMet++;
      identityHashesMet++;
    }
    return index >= 0;
  }

  private Shape shapeOf(Object value) {
    Shape shape = lastShape;
    if (shape == null || value.getClass() != lastType) {
      shape = shapes.ofClass(value);
      lastShape = shape;
      lastType = value.getClass();
    }
    return shape.refine(value, shapes);
  }

  Mode mode() {
    return mode;
  }

  void sequence(Collection<?> elements) {
    bytes.addUnsigned(elements.size());
    int index = 0;
    try {
      for (Object element : elements) {
        value(element);
        index++;
      }
    } catch (UnsupportedValueException e) {
      throw e.within("[" + index + "]");
    }
  }

  /** Notes a list from {@code Arrays.asList}, whose array the codec cannot see. */
  void noteArrayBacked(List<?> list) {
    arrayBacked.add(list);
  }

  private void refuseListsOverHeldArrays() {
    for (Object object : seen.all()) {
      if (object instanceof Object[] array
          && array.length > 0
          && arrayBacked.contains(Arrays.asList(array))) {
        throw new UnsupportedValueException(
            "both an array and what may be an Arrays.asList view of it; copy the list with new"
                + " ArrayList<>(...)");
      }
    }
  }

  /**
   * Writes a table: its size, whether its keys hash by identity, then each key and any value.
   * Returns whether a key holds anything mutable.
   */
  boolean table(@Nullable Object[] keys, @Nullable Object @Nullable [] values, boolean sort) {
    bytes.addUnsigned(keys.length);
    int flagAt = bytes.size();
    bytes.add(Tags.FALSE);
    int identitiesBefore = identitiesMet;
    int hashesBefore = identityHashesMet;
    Entry[] entries = new Entry[keys.length];
    boolean tried = sort && keys.length > 1;
    for (int i = 0; i < keys.length; i++) {
      entries[i] = new Entry(keys[i], values == null ? null : values[i]);
      if (tried) {
        entries[i].keyBytes = trial(keys[i]);
      }
    }
    boolean trialsAreFinal = tried && identitiesMet == identitiesBefore;
    boolean keysHashByIdentity = identityHashesMet != hashesBefore;
    boolean keysAreMutable = false;
    if (tried) {
      Arrays.sort(entries, this::compare);
    }
    for (int i = 0; i < entries.length; i++) {
      if (tried && trials == 0 && !trialsAreFinal) {
        breakTie(entries, i);
      }
      hashesBefore = identityHashesMet;
      identitiesBefore = identitiesMet;
      if (trialsAreFinal) {
        bytes.addAll(entries[i].keyBytes);
      } else {
        part(entries[i].key, "[key]");
      }
      keysHashByIdentity |= identityHashesMet != hashesBefore;
      keysAreMutable |= identitiesMet != identitiesBefore;
      if (values != null) {
        part(entries[i].value, "[value]");
      }
    }
    bytes.set(flagAt, keysHashByIdentity ? Tags.TRUE : Tags.FALSE);
    return keysAreMutable;
  }

  private int compare(Entry a, Entry b) {
    int order = Arrays.compareUnsigned(a.keyBytes, b.keyBytes);
    return order != 0 ? order : Arrays.compareUnsigned(trial(a.value), trial(b.value));
  }

  private void breakTie(Entry[] entries, int first) {
    int end = first + 1;
    while (end < entries.length && compare(entries[first], entries[end]) == 0) {
      end++;
    }
    if (end - first > 1) {
      Collections.swap(Arrays.asList(entries), first, first + ties.choose(end - first));
    }
  }

  private byte[] trial(@Nullable Object value) {
    int start = bytes.size();
    int seenBefore = seen.size();
    trials++;
    part(value, "[element]");
    trials--;
    byte[] image = bytes.copyFrom(start);
    bytes.truncate(start);
    seen.truncate(seenBefore);
    return image;
  }

  /** Writes a value that a refusal's path calls {@code step}. */
  void part(@Nullable Object value, String step) {
    try {
      value(value);
    } catch (UnsupportedValueException e) {
      throw e.within(step);
    }
  }

  private static final class Entry {
    private static final byte[] UNTRIED = {};

    final @Nullable Object key;
    final @Nullable Object value;
    byte[] keyBytes = UNTRIED;

    Entry(@Nullable Object key, @Nullable Object value) {
      this.key = key;
      this.value = value;
    }
  }
}
