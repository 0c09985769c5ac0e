package dev.testlab.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.hashing.FingerprintSet;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The runs on disk against a {@link HashSet}. */
class SortedRunsTest {
  private static final SortedRuns.Parallel PARALLEL =
      (count, task) -> IntStream.range(0, count).parallel().forEach(task);

  private record Key(long fingerprint, long check) {}

  private final Set<Key> expected = new HashSet<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private Folder folder;

  @BeforeEach
  void open(@TempDir Path parent) {
    folder = Folder.scratch(parent);
  }

  @AfterEach
  void close() {
    folder.close();
  }

  private static FingerprintSet withRoomFor(long keys, boolean isWide) {
    FingerprintSet set = new FingerprintSet(isWide);
    while (set.capacity() < keys) {
      set.grow(Runnable::run);
    }
    return set;
  }

  /** Three wide keys share each fingerprint, so that some straddle the end of a block. */
  private List<Key> draw(int count, long among, boolean isWide) {
    return random
        .longs(count, 0, among)
        .distinct()
        .mapToObj(n -> isWide ? new Key(Hashes.of(n / 3, 0), n % 3) : new Key(Hashes.of(n, 0), 0))
        .toList();
  }

  private void assertKeepsOnlyTheKnown(SortedRuns runs, FingerprintSet set, List<Key> batch) {
    batch.forEach(key -> set.add(key.fingerprint(), key.check()));
    long known = runs.takeNew(set, 2, PARALLEL);
    assertThat(known).isEqualTo(batch.stream().filter(expected::contains).count());
    assertThat(batch)
        .allMatch(key -> set.contains(key.fingerprint(), key.check()) == expected.contains(key));
    expected.addAll(batch);
    assertThat(runs.size()).isEqualTo(expected.size());
    set.clear();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void denseAndSparseBatchesAgreeThroughMergesAndARestore(boolean isWide) throws IOException {
    SortedRuns runs = new SortedRuns(folder, isWide);
    assertKeepsOnlyTheKnown(runs, withRoomFor(90_000, isWide), draw(90_000, 150_000, isWide));
    FingerprintSet set = withRoomFor(3_000, isWide);
    for (int batch = 0; batch < 120; batch++) {
      assertKeepsOnlyTheKnown(runs, set, draw(batch % 2 == 0 ? 1_000 : batch, 400_000, isWide));
    }
    assertThat(folder.names()).hasSizeLessThan(50);

    Packer out = new Packer();
    runs.save(out);
    SortedRuns restored = new SortedRuns(folder, isWide);
    restored.restore(new Unpacker(out.take()));
    assertThat(draw(200, 400_000, isWide))
        .allMatch(
            key -> restored.contains(key.fingerprint(), key.check()) == expected.contains(key));
    FingerprintSet copy = withRoomFor(expected.size(), isWide);
    restored.copyTo(copy);
    assertThat(expected).allMatch(key -> copy.contains(key.fingerprint(), key.check()));
  }

  @Test
  void aTableOfEightPagesIsWrittenInShards() throws IOException {
    SortedRuns runs = new SortedRuns(folder, false);
    FingerprintSet set = withRoomFor(4_000_000, false);
    assertKeepsOnlyTheKnown(runs, set, draw(20_000, 40_000, false));
    assertThat(folder.names()).hasSize(2);
    assertKeepsOnlyTheKnown(runs, set, draw(20_000, 40_000, false));
    assertKeepsOnlyTheKnown(runs, withRoomFor(3_000, false), draw(3_000, 40_000, false));
  }

  @Test
  void oneFingerprintMayFillSeveralBlocks() {
    SortedRuns runs = new SortedRuns(folder, true);
    FingerprintSet set = withRoomFor(5_000, true);
    List<Key> alike = LongStream.range(0, 2_500).mapToObj(check -> new Key(7, check)).toList();
    assertKeepsOnlyTheKnown(runs, set, alike);
    assertKeepsOnlyTheKnown(
        runs, set, List.of(new Key(7, 0), new Key(7, 1_500), new Key(7, 2_499), new Key(7, 2_500)));
  }

  @Test
  void theExtremeKeysAreKeysLikeAnyOther() {
    SortedRuns runs = new SortedRuns(folder, false);
    List<Key> extremes =
        LongStream.of(Long.MIN_VALUE, -1, 0, 1, Long.MAX_VALUE)
            .mapToObj(fingerprint -> new Key(fingerprint, 0))
            .toList();
    for (int from : new int[] {4, 2, 0, 0}) {
      assertKeepsOnlyTheKnown(runs, new FingerprintSet(false), extremes.subList(from, 5));
    }
  }
}
