package dev.testlab.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.runner.Gather;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a walk does when the supervisor finds the heap over its budget. */
class SqueezeTest {
  private static final long STATES = 63 * 63 * 63;

  /** From here on the table of wide fingerprints takes 16 MB. */
  private static final long LARGE_TABLE_STATES = 210_000;

  private static final long BUDGET_BYTES = 250L << 20;

  @TempDir Path folder;

  private static Coverage squeezedPast(long states, Storage storage, int threads) {
    return squeezedPast(states, storage, threads, BUDGET_BYTES);
  }

  private static Coverage squeezedPast(
      long states, Storage storage, int threads, long budgetBytes) {
    Control control = new Control(budgetBytes, Set.of(), new Watch(), storage, Engine.LOCAL);
    Semantics semantics =
        Semantics.of(
            () -> Definition.of(new Gather(), Map.of("parts", "5"), Map.of(), false),
            control.watch);
    AtomicBoolean isSqueezed = new AtomicBoolean();
    Graph graph =
        new Graph() {
          @Override
          public Semantics newSpace() {
            return semantics.fork(control::isStopped);
          }

          @Override
          public boolean isAbandoned(long counted) {
            if (counted > states && !isSqueezed.getAndSet(true)) {
              control.squeeze();
            }
            return false;
          }
        };
    Settings settings =
        new Settings(
            threads, false, true, false, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    return new LevelSearch(graph, settings, control).finish();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aWalkThatHoldsMuchMovesItToDiskAndCountsExactly(int threads) {
    try (Storage storage = Storage.temporary(folder, BUDGET_BYTES)) {
      assertThat(squeezedPast(LARGE_TABLE_STATES, storage, threads))
          .returns(Stop.COMPLETE, Coverage::stop)
          .returns(STATES, Coverage::states);
      assertThat(storage.notes(Stop.COMPLETE))
          .extracting(Statement::kind)
          .containsExactly(Note.DISK_USED);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aWalkThatHoldsLittleEndsOnlyIfTheHeapIsStillFull() {
    try (Storage storage = Storage.temporary(folder, BUDGET_BYTES)) {
      assertThat(squeezedPast(0, storage, 1, 1 << 20).stop()).isEqualTo(Stop.MEMORY);
      assertThat(squeezedPast(1_000, storage, 1, 1L << 30).stop()).isEqualTo(Stop.COMPLETE);
    }
  }

  @Test
  void soDoesOneThatCannotSpill() {
    assertThat(squeezedPast(LARGE_TABLE_STATES, Storage.NONE, 1).stop()).isEqualTo(Stop.MEMORY);
  }
}
