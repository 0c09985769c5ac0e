package dev.testlab.internal.packing;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Reads what a {@link Packer} wrote. It trusts the bytes: check them first if they may be damaged.
 */
public final class Unpacker {
  private byte[] bytes;
  private int size;
  private int position;

  public Unpacker() {
    this(new byte[0]);
  }

  public Unpacker(byte[] bytes) {
    this.bytes = bytes;
    this.size = bytes.length;
  }

  public void reset(byte[] source) {
    bytes = source;
    size = source.length;
    position = 0;
  }

  /** Goes on with what {@link Packer#drainTo} wrote, and returns how many bytes that took. */
  public int fillFrom(DataInputStream in) throws IOException {
    size = in.readInt();
    bytes = size <= bytes.length ? bytes : new byte[size + size / 2];
    in.readFully(bytes, 0, size);
    position = 0;
    return Integer.BYTES + size;
  }

  public boolean hasMore() {
    return position < size;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[position++];
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
  }

  public int count() {
    return (int) number();
  }

  public long signed() {
    long value = number();
    return (value >>> 1) ^ -(value & 1);
  }

  public boolean flag() {
    return number() != 0;
  }

  public long fixed() {
    position += Long.BYTES;
    return (long) Packer.LONGS.get(bytes, position - Long.BYTES);
  }

  /** Hot. */
  public void ints(int[] values, int count) {
    if (!flag()) {
      for (int i = 0; i < count; i++) {
        values[i] = count();
      }
      return;
    }
    byte[] in = bytes;
    int lastHigh = position + count - 1;
    for (int i = 0, low = position; i < count; i++) {
      int part = in[low + i];
      lastHigh += part >>> 31;
      values[i] = (part & 127) | (((in[lastHigh] & 255) << 7) & (part >> 31));
    }
    position = lastHigh + 1;
  }

  public byte[] bytes() {
    return raw(count());
  }

  public byte raw() {
    return bytes[position++];
  }

  public byte[] raw(int length) {
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public String text() {
    char[] chars = new char[count()];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) number();
    }
    return new String(chars);
  }

  /** The reverse of {@link Packer#each}. */
  public <T> List<T> list(Supplier<T> read) {
    List<T> items = new ArrayList<>();
    times(() -> items.add(read.get()));
    return items;
  }

  /** Reads a count, and runs {@code read} that often. */
  public void times(Runnable read) {
    for (int left = count(); left > 0; left--) {
      read.run();
    }
  }

  /** Reads a count, and that many keys, each followed by its value. */
  public <K, V> SortedMap<K, V> map(Supplier<K> key, Supplier<V> value) {
    SortedMap<K, V> map = new TreeMap<>();
    times(() -> map.put(key.get(), value.get()));
    return map;
  }
}
