package dev.testlab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What japicmp is told to let pass, users are told of. */
class BreaksTest {
  private static final Path ROOT = Path.of(System.getProperty("project.root"));
  private static final Pattern EXCLUDED =
      Pattern.compile("<exclude>dev\\.testlab\\.(?:\\w+\\.)*(\\w+)(?:#(\\w+))?");

  @ParameterizedTest
  @ValueSource(strings = {"api", "runner", "junit"})
  void eachAcceptedBreakHasARowInTheChangelog(String module) throws IOException {
    List<String> rows = Files.readAllLines(ROOT.resolve("CHANGELOG.md"));
    assertThat(ROOT.resolve(module + "/src/baseline/public.jar")).exists();
    assertThat(EXCLUDED.matcher(Files.readString(ROOT.resolve(module + "/pom.xml"))).results())
        .allSatisfy(
            found ->
                assertThat(rows)
                    .as(found.group())
                    .anyMatch(
                        row ->
                            row.contains("`" + found.group(1) + "`")
                                && (found.group(2) == null
                                    || row.contains("`" + found.group(2) + "`"))));
  }
}
