package dev.testlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.reports.TraceFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plants secrets in {@link Leaky} by seed, and looks for them in all that Testlab prints and
 * writes.
 */
class SecretsTest {
  private static final int COMBINATIONS =
      Leaky.Type.values().length * Leaky.Holder.values().length * Leaky.Exit.values().length * 2;

  /** It has no factor in common with the combinations, so that enough seeds give each of them. */
  private static final int STRIDE = 1_237;

  @TempDir Path folder;

  private static Map<String, String> parameters(int seed) {
    int rest = (int) ((long) seed * STRIDE % COMBINATIONS);
    Map<String, String> parameters = new LinkedHashMap<>();
    for (Map.Entry<String, List<?>> dimension :
        List.<Map.Entry<String, List<?>>>of(
            Map.entry("exit", List.of(Leaky.Exit.values())),
            Map.entry("holder", List.of(Leaky.Holder.values())),
            Map.entry("type", List.of(Leaky.Type.values())),
            Map.entry("opaque", List.of(false, true)))) {
      parameters.put(
          dimension.getKey(),
          dimension.getValue().get(rest % dimension.getValue().size()).toString());
      rest /= dimension.getValue().size();
    }
    parameters.put("seed", String.valueOf(seed));
    return parameters;
  }

  /** Returns patterns for pieces of the secret: as text, as characters, as bytes and in Base64. */
  private static List<String> signsOf(int seed) {
    String digits =
        String.valueOf(Leaky.digitsOf(Leaky.Holder.valueOf(parameters(seed).get("holder")), seed));
    String piece = digits.substring(0, 7);
    return List.of(
        "zebra",
        piece,
        "z\\W+e\\W+b\\W+r",
        "122\\W+101\\W+98\\W+114",
        String.join("\\W+", piece.split("", 0)),
        piece.chars().mapToObj(Integer::toString).collect(Collectors.joining("\\W+")),
        Base64.getEncoder().encodeToString("zeb".getBytes(UTF_8)) + "cm");
  }

  private static void assertClean(int seed, String where, String text) {
    for (String sign : signsOf(seed)) {
      Matcher found = Pattern.compile(sign).matcher(text);
      assertThat(
              found.find()
                  ? text.substring(
                      Math.max(0, found.start() - 200), Math.min(text.length(), found.end() + 50))
                  : null)
          .as("%s of %s", where, parameters(seed))
          .isNull();
    }
  }

  private static void assertClean(int seed, Path out) throws IOException {
    try (Stream<Path> files = Files.walk(out)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertClean(seed, file.getFileName() + "", file + Files.readString(file));
      }
    }
  }

  static IntStream seeds() {
    return IntStream.range(
        0,
        Boolean.getBoolean("tests.long")
            ? COMBINATIONS
            : Boolean.getBoolean("tests.ci") ? 288 : 32);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noSearchReplayOrFormatTellsASecret(int seed) throws IOException {
    StringBuilder command = new StringBuilder("explore " + Leaky.class.getName());
    parameters(seed).forEach((name, value) -> command.append(" -p " + name + "=" + value));
    Run found =
        Run.testlab(
            command + (seed % 5 == 0 ? " --strategy random --max-runs 20" : "") + " --out", folder);
    assertThat(found.exit()).as(found.out() + found.err()).isIn(1, 4);
    assertClean(seed, "the search", found.out() + found.err());
    assertClean(seed, folder);
    for (Path trace : UserFiles.list(folder)) {
      assertClean(seed, "the replay", Run.testlab("replay", trace).assertExit(1).out());
      String format = List.of(TraceFormat.values()).get(seed % TraceFormat.values().length).word();
      assertClean(seed, format, Run.testlab("show --format " + format, trace).assertExit(0).out());
    }
  }

  @ParameterizedTest
  @Tag("ci")
  @ValueSource(ints = {1, 2, 3, 4, 5, 7})
  void noArtifactOrReportOfAProfileTellsOne(int seed) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("testlab.yaml"),
            "profiles: {p: {models: [{model: "
                + Leaky.class.getName()
                + ", parameters: "
                + parameters(seed).toString().replace("=", ": ")
                + "}]}}");
    Run run =
        Run.testlab(
            Map.of(
                "GITHUB_ACTIONS",
                "true",
                "GITHUB_WORKSPACE",
                folder.toString(),
                "GITHUB_STEP_SUMMARY",
                folder.resolve("summary.md").toString()),
            "run --profile p --config",
            config,
            "--out",
            folder.resolve("out"));
    assertThat(run.exit()).as(run.out() + run.err()).isIn(1, 4);
    assertClean(seed, "the run", run.out() + run.err());
    assertClean(seed, folder);
  }
}
