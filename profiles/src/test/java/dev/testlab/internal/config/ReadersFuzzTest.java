package dev.testlab.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.reports.TraceTable;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.internal.trace.TraceWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever is done to a file, its reader returns a value or an {@link InputException} with a cause
 * in words.
 */
class ReadersFuzzTest {
  private static final List<String> SPLINTERS =
      List.of(
          "\n",
          "\r",
          "\t",
          " ",
          ":",
          ": ",
          "- ",
          "[",
          "]",
          "{",
          "}",
          ",",
          "\"",
          "'",
          "\\",
          "\\u",
          "\\U",
          "\\x",
          "#",
          "&a ",
          "*a",
          "<<: ",
          "!!binary ",
          "!x ",
          "? ",
          "|",
          ">",
          "---\n",
          "%YAML 1.9\n",
          "~",
          "null",
          "true",
          "-1",
          "0",
          "1e999999999",
          "99999999999999999999",
          "..",
          "*",
          "\0",
          "\uFEFF",
          "é",
          "😀",
          "\"@map\"",
          "\"@type\"");

  @TempDir Path folder;

  private static byte[] damage(byte[] original, SplittableRandom random) {
    byte[] bytes = original;
    for (int edits = random.nextInt(1, 4); edits > 0 && bytes.length > 1; edits--) {
      int from = random.nextInt(bytes.length);
      int to =
          Math.min(
              bytes.length,
              from
                  + (random.nextInt(20) == 0
                      ? bytes.length
                      : random.nextInt(3) * random.nextInt(12)));
      int other = random.nextInt(bytes.length);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(bytes, 0, from);
      out.writeBytes(
          switch (random.nextInt(5)) {
            case 0 -> new byte[0];
            case 1 -> new byte[] {(byte) random.nextInt(256)};
            case 2 ->
                Arrays.copyOfRange(
                    bytes, other, Math.min(bytes.length, other + random.nextInt(60)));
            default -> SPLINTERS.get(random.nextInt(SPLINTERS.size())).getBytes(UTF_8);
          });
      out.write(bytes, to, bytes.length - to);
      bytes = out.toByteArray();
    }
    return bytes;
  }

  private void fuzz(String sample, int files) throws IOException {
    byte[] original = Files.readAllBytes(ConfigTest.FORMATS.resolve(sample));
    int read = 0;
    for (int seed = 0; seed < files; seed++) {
      byte[] bytes = damage(original, new SplittableRandom(seed));
      try {
        if (sample.endsWith(".json")) {
          Trace trace = TraceReader.parse(bytes);
          assertThat(TraceReader.parse(TraceWriter.write(trace).getBytes(UTF_8)).steps())
              .hasSameSizeAs(trace.steps());
          assertThat(TraceTable.render(trace)).isNotNull();
        } else if (sample.startsWith("known")) {
          assertThat(KnownFailures.read(Files.write(folder.resolve(sample), bytes))).isNotNull();
        } else {
          assertThat(Config.read(Files.write(folder.resolve(sample), bytes)).classpath())
              .isNotNull();
        }
        read++;
      } catch (InputException refused) {
        assertThat(refused.getMessage())
            .as("seed %d", seed)
            .doesNotContain("Exception")
            .isNotBlank();
      } catch (RuntimeException crash) {
        throw new AssertionError("seed " + seed + ":\n" + new String(bytes, UTF_8), crash);
      }
    }
    assertThat(read).isBetween(files / 50, files / 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"testlab-1.yaml", "known-failures-1.yaml", "artifact-1/minimal.json"})
  void aFewThousandFiles(String sample) throws IOException {
    fuzz(sample, 4_000);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"testlab-1.yaml", "known-failures-1.yaml", "artifact-1/minimal.json"})
  void manyMore(String sample) throws IOException {
    fuzz(sample, 200_000);
  }
}
