package dev.testlab.internal.codec;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.packing.Packer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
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
  /** The last two are for comparison only, and cannot be decoded. */
  enum Mode {
    EXACT,
    /** For what a node holds: exact, with what the shapes keep of sharing and identity. */
    STATE,
    /** As for state, but shared objects are copied. Its purpose is the list of the objects met. */
    PARTS,
    WITH_VIEWS,
    IGNORING_LINKED_ORDER
  }

  static final int MAX_DEPTH = 1_000;

  /** Past this, equal graphs may get different bytes, which costs states but loses none. */
  private static final int MAX_TIE_ORDERS = 720;

  private static final int MAX_BYTES = 64 << 20;

  final Packer bytes = new Packer(Encoder::requireSmall);
  @Nullable Runnable onFirstUse;

  /** Whether the last call met a shape that {@link Shape#isMachinery}. */
  boolean hasMetMachinery;

  private final Shapes shapes;
  private final Identities seen = new Identities();
  private final Set<Object> numberedValues = Heap.identitySet();
  private final Combinations ties = new Combinations();

  private Mode mode = Mode.EXACT;
  private boolean keepsShared;
  private boolean keepsIdentity;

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
    hasMetMachinery = false;
    keepsShared = wanted == Mode.STATE || wanted == Mode.IGNORING_LINKED_ORDER;
    keepsIdentity = shapes.detail.identity() && (wanted == Mode.STATE || wanted == Mode.PARTS);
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

    if (keepsIdentity) {
      numberedValues.clear();
    }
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

    return bytes.copyFrom(0);
  }

  void value(@Nullable Object value) {
    if (keepsIdentity && value != null && losesIdentity(value)) {
      numbered(value);
    } else {
      content(value);
    }
  }

  /** Tells whether a copy of the content alone would be another object, and not be a reference. */
  private boolean losesIdentity(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      long number = ((Number) value).longValue();
      return number != (byte) number;
    } else if (value instanceof String || value instanceof Boolean) {
      return value instanceof String;
    } else if (seen.indexOf(value) >= 0 || (keepsShared && isKeptShared(value))) {
      return numberedValues.contains(value);
    }
    Shape shape = shapeOf(value);
    return shape.sharing != Shape.Sharing.MUTABLE && !(shape instanceof ConstantShape);
  }

  @SuppressWarnings({
    "ReferenceEquality",
    "StringOperationCanBeSimplified"
  }) // Identity is the point.
  private void numbered(Object value) {
    int index = seen.indexOf(value);
    if (index >= 0) {
      bytes.raw(Tags.SAME_VALUE);
      bytes.number(index);
      references++;
      identitiesMet++;
    } else if (value instanceof String text && new String(text).intern() == text) {
      bytes.raw(Tags.LITERAL);
      bytes.text(text);
    } else if (!keepsShared || !shared(value)) {
      bytes.raw(Tags.NUMBERED);
      content(value);
      seen.add(value);
      numberedValues.add(value);
      identitiesMet++;
    }
  }

  /** Writes the name of a shared object, if {@code value} is one. */
  private boolean shared(Object value) {
    Long name = shapes.shared.nameOf(value);
    if (name != null) {
      if (onFirstUse != null && shapes.usedNames.add(name)) {
        onFirstUse.run();
      }
      bytes.raw(Tags.SHARED);
      bytes.fixed(name);
      identityHashesMet++;
    }
    return name != null;
  }

  /** An immutable value is copied all the same, so that it and an equal one give one state. */
  private boolean isKeptShared(Object value) {
    // Most objects are records, and looking a name up takes time.
    if ((!keepsIdentity && value instanceof Record) || shapes.shared.nameOf(value) == null) {
      return false;
    }
    try {
      Shape shape = shapeOf(value);
      return !(shape instanceof ConstantShape)
          && (keepsIdentity
              || shape.sharing == Shape.Sharing.MUTABLE
              || shape instanceof ViewShape);
    } catch (UnsupportedValueException ofWhatCannotBeCopied) {
      return true;
    }
  }

  private void content(@Nullable Object value) {
    if (value == null) {
      bytes.raw(Tags.NULL);
    } else if (value instanceof Integer number) {
      intValue(number);
    } else if (value instanceof Boolean flag) {
      bytes.raw(flag ? Tags.TRUE : Tags.FALSE);
    } else if (value instanceof String text) {
      bytes.raw(Tags.STRING);
      bytes.text(text);
    } else if (value instanceof Long number) {
      bytes.raw(Tags.LONG);
      bytes.signed(number);
    } else {
      object(value);
    }
  }

  void intValue(int value) {
    bytes.raw(Tags.INT);
    bytes.signed(value);
  }

  private void object(Object value) {
    // A pinned object may be one that has no shape.
    if (outside > 1 && reference(value)) {
      return;
    }
    if (keepsShared && isKeptShared(value) && shared(value)) {
      return;
    }
    Shape shape = shapeOf(value);
    if (!shape.isUsed && onFirstUse != null) {
      onFirstUse.run();
      shape.isUsed = true;
    }
    hasMetMachinery |= shape.isMachinery;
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
    bytes.raw(Tags.SHAPED);
    bytes.fixed(shape.code);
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
      bytes.raw(Tags.REFERENCE);
      bytes.number(index);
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

  boolean keepsLayout() {
    return shapes.detail.layout();
  }

  Mode mode() {
    return mode;
  }

  void sequence(Collection<?> elements) {
    bytes.number(elements.size());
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

  /**
   * Writes a table: its size, whether its keys hash by identity, then each key and any value.
   * Returns whether a key holds anything mutable.
   */
  boolean table(@Nullable Object[] keys, @Nullable Object @Nullable [] values, boolean sort) {
    bytes.number(keys.length);
    int flagAt = bytes.size();
    bytes.raw(Tags.FALSE);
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
        bytes.raw(entries[i].keyBytes);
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

  private static void requireSmall(long size) {
    if (size > MAX_BYTES) {
      throw new UnsupportedValueException("more than 64 MB of data; bound what the node keeps");
    }
  }
}
