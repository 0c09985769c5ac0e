package dev.testlab.internal.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.load.Program;
import dev.testlab.internal.reports.Wording;
import dev.testlab.internal.result.Exploration;
import dev.testlab.internal.result.Exploration.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A checkpoint of version 1 has the history of a {@code KeyValueStore} whole, and not by key. */
class WholeHistoryCheckpointTest {
  private static final Path SAMPLE =
      Path.of(
          System.getProperty("project.root"),
          "runner/src/test/resources/formats/checkpoint-1-history");
  private static final String DIGEST_IN_SAMPLE = "b0c49ec73f6eabe7";

  /** As the release that wrote the sample counts them. */
  private static final long STATES_WITH_WHOLE_HISTORY = 6_261;

  private static final long STATES_BY_KEY = 4_501;

  @TempDir Path folder;
  private final StoreClients model = new StoreClients();

  /** The digest of the code differs with the compiler, so the copy gets this build's. */
  @BeforeEach
  void copySample() throws IOException {
    try (Stream<Path> files = Files.list(SAMPLE)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    Path manifest = folder.resolve("testlab-5.checkpoint");
    byte[] bytes =
        Files.readString(manifest, ISO_8859_1)
            .replace(DIGEST_IN_SAMPLE, CodeDigest.of(loaded(), List.of()))
            .getBytes(ISO_8859_1);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, bytes.length - Integer.BYTES);
    ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, (int) checksum.getValue());
    Files.write(manifest, bytes);
  }

  private LoadedModel loaded() {
    return new LoadedModel(Program.ofInstance(model), "model", null, List.of());
  }

  private Exploration search(long states) {
    return new Runner(
            Request.DEFAULT
                .with(Setting.OUT, folder.resolve("out"))
                .with(Setting.CHECKPOINT, Optional.of(folder))
                .with(Setting.REDUCTIONS, Reductions.parse("none"))
                .with(Setting.MAX_STATES, states))
        .search(loaded());
  }

  @Test
  void itResumesWithTheWholeHistoryAndTheNextSearchIsByKey() {
    assertThat(Wording.of(search(2_000).notes()))
        .contains("resumed from a checkpoint of 300 states");

    Exploration finished = search(Long.MAX_VALUE);
    assertThat(Wording.of(finished.notes())).contains("resumed from a checkpoint of 2,000 states");
    assertThat(finished.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(finished.coverage().states()).isEqualTo(STATES_WITH_WHOLE_HISTORY);

    assertThat(search(Long.MAX_VALUE).coverage().states()).isEqualTo(STATES_BY_KEY);
  }

  @Test
  void aSearchThatMustStartAfreshNamesTheCauseAndIsByKey() {
    model.hasTime = true;
    Exploration afresh = search(Long.MAX_VALUE);
    assertThat(afresh.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(afresh.parameters()).isEqualTo(Map.of());
    assertThat(Wording.of(afresh.notes()))
        .anyMatch(note -> note.contains("starts afresh") && note.contains("under setup.time()"))
        .noneMatch(note -> note.contains("as a whole"));
  }
}
