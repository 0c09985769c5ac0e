package dev.testlab.internal.packing;

import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Writes what an {@link Unpacker} reads back in the same order. */
public final class Packer {
  public static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_NUMBER_BYTES = 10;

  private byte[] bytes = new byte[64];
  private int size;
  private final LongConsumer beforeGrowing;

  public Packer() {
    this(size -> {});
  }

  /** {@code beforeGrowing} gets the size that is needed, and may throw to refuse it. */
  public Packer(LongConsumer beforeGrowing) {
    this.beforeGrowing = beforeGrowing;
  }

  /** Takes seven bits to the byte, so small numbers are short and negative ones long. */
  public Packer number(long value) {
    reserve(MAX_NUMBER_BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  public Packer signed(long value) {
    return number((value << 1) ^ (value >> 63));
  }

  public Packer flag(boolean value) {
    return number(value ? 1 : 0);
  }

  /** For a hash, which no other form makes shorter. */
  public Packer fixed(long value) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value);
    size += Long.BYTES;
    return this;
  }

  /**
   * Writes the first {@code count} values, and not their count. Hot: one byte each, or two, with no
   * branch.
   */
  public Packer ints(int[] values, int count) {
    int bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= values[i];
    }
    flag(bits >>> 15 == 0);
    if (bits >>> 15 != 0) {
      for (int i = 0; i < count; i++) {
        number(Integer.toUnsignedLong(values[i]));
      }
      return this;
    }
    // The low bytes come first, then the high bytes of those that have one.
    reserve(2 * count + 1);
    byte[] out = bytes;
    int high = size + count;
    for (int i = 0, low = size; i < count; i++) {
      int isLarge = (127 - values[i]) >>> 31;
      out[low + i] = (byte) ((values[i] & 127) | isLarge << 7);
      out[high] = (byte) (values[i] >>> 7);
      high += isLarge;
    }
    size = high;
    return this;
  }

  public Packer bytes(byte[] value) {
    return number(value.length).raw(value);
  }

  public Packer raw(byte value) {
    reserve(1);
    bytes[size++] = value;
    return this;
  }

  /** Writes the bytes, and not their count. */
  public Packer raw(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
    return this;
  }

  /** Keeps any text as it is, unpaired surrogates too. */
  public Packer text(String value) {
    number(value.length());
    for (int i = 0; i < value.length(); i++) {
      number(value.charAt(i));
    }
    return this;
  }

  public <T> Packer each(Collection<T> items, Consumer<? super T> write) {
    List<T> steady = List.copyOf(items);
    number(steady.size());
    steady.forEach(write);
    return this;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public byte[] copyFrom(int start) {
    return Arrays.copyOfRange(bytes, start, size);
  }

  public void set(int index, byte value) {
    bytes[index] = value;
  }

  /** Returns all that was written, and starts afresh. */
  public byte[] take() {
    byte[] all = Arrays.copyOf(bytes, size);
    size = 0;
    return all;
  }

  /** Writes its size and then all that was written, and starts afresh. */
  public void drainTo(DataOutputStream out) throws IOException {
    out.writeInt(size);
    out.write(bytes, 0, size);
    size = 0;
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      grow(more);
    }
  }

  private void grow(int more) {
    beforeGrowing.accept((long) size + more);
    bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
  }
}
