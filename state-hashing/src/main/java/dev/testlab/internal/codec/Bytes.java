package dev.testlab.internal.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growable byte buffer with the primitive encodings, which {@link Decoder} mirrors. */
final class Bytes {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_VARINT_BYTES = 10;

  private byte[] buffer = new byte[128];
  private int size;

  int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  byte[] copyFrom(int start) {
    return Arrays.copyOfRange(buffer, start, size);
  }

  void set(int index, byte value) {
    buffer[index] = value;
  }

  void add(byte value) {
    makeRoom(1);
    buffer[size++] = value;
  }

  void addAll(byte[] values) {
    makeRoom(values.length);
    System.arraycopy(values, 0, buffer, size, values.length);
    size += values.length;
  }

  void addFixed(long value) {
    makeRoom(Long.BYTES);
    LONGS.set(buffer, size, value);
    size += Long.BYTES;
  }

  void addUnsigned(long value) {
    makeRoom(MAX_VARINT_BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      buffer[size++] = (byte) (rest | 0x80);
    }
    buffer[size++] = (byte) rest;
  }

  void addSigned(long value) {
    addUnsigned((value << 1) ^ (value >> 63));
  }

  /** Goes char by char, since UTF-8 would give all unpaired surrogates the same bytes. */
  void addText(String text) {
    addUnsigned(text.length());
    for (int i = 0; i < text.length(); i++) {
      addUnsigned(text.charAt(i));
    }
  }

  private void makeRoom(int count) {
    if (count > buffer.length - size) {
      grow(count);
    }
  }

  private void grow(int count) {
    if (count > MAX_BYTES - size) {
      throw new UnsupportedValueException("more than 64 MB of data; bound what the node keeps");
    }
    buffer = Arrays.copyOf(buffer, Math.max(size + count, 2 * buffer.length));
  }
}
