package dev.testlab.internal.hashing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VisitedSetsTest {
  private static void onThreeThreads(Runnable task) {
    Stream.generate(() -> CompletableFuture.runAsync(task, job -> new Thread(job).start()))
        .limit(3)
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void fingerprintsAgreeWithAHashSetThroughManySplits() {
    FingerprintSet set = new FingerprintSet(false, 4_088);
    FingerprintSet.Batcher batcher = set.new Batcher();
    RecentFingerprints recent = new RecentFingerprints();
    Set<Long> expected = new HashSet<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int batch = 0; batch < 4_000; batch++) {
      if (expected.size() + 100 > set.capacity()) {
        set.grow(VisitedSetsTest::onThreeThreads);
      }
      long[] fingerprints =
          random
              .longs(100, 0, 1 + 100L * batch)
              .map(number -> number < 3 ? number : Hashes.of(number, 0))
              .toArray();
      int[] indexes = new int[100];
      int fresh = batcher.addAll(fingerprints, indexes, recent.sift(fingerprints, 0, 100, indexes));
      assertThat(Arrays.copyOf(indexes, fresh))
          .isEqualTo(IntStream.range(0, 100).filter(i -> expected.add(fingerprints[i])).toArray());
    }
    assertThat(expected).allMatch(key -> set.contains(key, 0)).hasSizeGreaterThan(100_000);
    assertThat(random.longs(1_000)).noneMatch(key -> set.contains(key, 0));
  }

  @Test
  void ofRacingThreadsExactlyOneAddsEachFingerprint() {
    FingerprintSet set = new FingerprintSet(false);
    while (set.capacity() < 500_000) {
      set.grow(Runnable::run);
    }
    AtomicLong added = new AtomicLong();
    onThreeThreads(
        () ->
            added.addAndGet(
                LongStream.range(0, 500_000)
                    .filter(number -> set.add(Hashes.of(number, 0), 0))
                    .count()));
    assertThat(added).hasValue(500_000);
  }

  @Test
  void wideFingerprintsThatShareAHalfAreToldApartThroughManySplits() {
    FingerprintSet set = new FingerprintSet(true, 1_016);
    Set<List<Long>> expected = new HashSet<>();
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 40_000; i++) {
      if (expected.size() >= set.capacity() / 2) {
        set.grow(VisitedSetsTest::onThreeThreads);
      }
      long key = Hashes.of(random.nextLong(8_000), 0);
      long check = random.nextLong(4);
      assertThat(set.contains(key, check)).isEqualTo(expected.contains(List.of(key, check)));
      assertThat(set.add(key, check)).isEqualTo(expected.add(List.of(key, check)));
    }
    List<Long> inOrder = new ArrayList<>();
    Keys keys = new Keys();
    for (int page = 0; page < set.pageCount(); page++) {
      set.sorted(page, keys);
      for (int i = 0; i < keys.size; i++) {
        inOrder.add(keys.keys[i]);
        long check = keys.check(i) == FingerprintSet.keyOf(0) ? 0 : keys.check(i);
        assertThat(expected.remove(List.of(keys.keys[i], check))).isTrue();
      }
    }
    assertThat(expected).isEmpty();
    assertThat(inOrder).isSorted();
  }

  @Test
  void ofRacingThreadsExactlyOneAddsEachWideFingerprint() {
    FingerprintSet set = new FingerprintSet(true);
    while (set.capacity() < 200_000) {
      set.grow(Runnable::run);
    }
    AtomicLong added = new AtomicLong();
    onThreeThreads(
        () ->
            added.addAndGet(
                LongStream.range(0, 200_000)
                    .filter(number -> set.add(Hashes.of(number / 4, 0), number % 4))
                    .count()));
    assertThat(added).hasValue(200_000);
  }

  @Test
  void wholeStatesAreToldApartThoughEveryFingerprintCollides() {
    ExactSet set = new ExactSet();
    for (boolean isNew : List.of(true, false)) {
      for (int i = 0; i < 300; i++) {
        assertThat(set.add(7, new int[] {i / 3, 0, 0}, 1 + i % 3)).isEqualTo(isNew);
      }
    }
    assertThat(set.contains(7, new int[] {100}, 1)).isFalse();
  }

  @Test
  void internedValuesAreToldApartThoughEveryHashCollides() {
    Interner<Word> interner = new Interner<>(Word[]::new);
    onThreeThreads(
        () ->
            IntStream.range(0, 300)
                .forEach(i -> assertThat(interner.intern(new Word(i)).number).isEqualTo(i)));
    assertThat(interner.size()).isEqualTo(300);
  }

  private static final class Word extends Interned<Word> {
    final int number;

    Word(int number) {
      super(42);
      this.number = number;
    }

    @Override
    protected boolean hasContentOf(Word other) {
      return number == other.number;
    }
  }
}
