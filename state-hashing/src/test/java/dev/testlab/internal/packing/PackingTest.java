package dev.testlab.internal.packing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PackingTest {
  @Test
  void numbersOfEveryLengthComeBack() {
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long value : new long[] {(1L << bit) - 1, 1L << bit, -(1L << bit)}) {
        Unpacker in = new Unpacker(new Packer().number(value).signed(value).fixed(value).take());
        assertThat(List.of(in.number(), in.signed(), in.fixed())).containsOnly(value);
        assertThat(in.hasMore()).isFalse();
      }
    }
  }

  @Test
  void intsComeBackOnBothSidesOfEachBoundary() {
    int[] edges = {0, 1, 127, 128, 255, 256, 32_767, 32_768, Integer.MAX_VALUE, -1, 1 << 31};
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 2_000; trial++) {
      int count = trial % 100;
      int[] values =
          random.ints(count + 1, 0, 1 + random.nextInt(edges.length)).map(i -> edges[i]).toArray();
      // The second copy shows that the first ends where it should, and has nothing after it.
      Unpacker in = new Unpacker(new Packer().ints(values, count).ints(values, count).take());
      for (int copy = 0; copy < 2; copy++) {
        int[] read = new int[count];
        in.ints(read, count);
        assertThat(read).isEqualTo(Arrays.copyOf(values, count));
      }
      assertThat(in.hasMore()).isFalse();
    }
  }

  @Test
  void textBytesAndListsComeBack() {
    List<String> texts = List.of("", "café", "\ud800 alone", "x".repeat(1_000));
    Packer out = new Packer();
    out.each(texts, out::text).bytes(new byte[0]).bytes(new byte[] {-1, 0}).flag(true).flag(false);
    Unpacker in = new Unpacker(out.take());
    assertThat(in.list(in::text)).isEqualTo(texts);
    assertThat(in.bytes()).isEmpty();
    assertThat(in.bytes()).containsExactly(-1, 0);
    assertThat(List.of(in.flag(), in.flag(), in.hasMore())).containsExactly(true, false, false);
  }

  @Test
  void aShortRecordAfterALongOneHasOnlyItsOwnBytes() throws IOException {
    List<String> texts = List.of("x".repeat(500), "y", "z".repeat(2_000));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Packer out = new Packer();
    for (String text : texts) {
      out.text(text).drainTo(new DataOutputStream(file));
    }
    DataInputStream records = new DataInputStream(new ByteArrayInputStream(file.toByteArray()));
    Unpacker in = new Unpacker();
    int bytes = 0;
    for (String text : texts) {
      bytes += in.fillFrom(records);
      assertThat(in.text()).isEqualTo(text);
      assertThat(in.hasMore()).isFalse();
    }
    assertThat(bytes).isEqualTo(file.size());
  }
}
