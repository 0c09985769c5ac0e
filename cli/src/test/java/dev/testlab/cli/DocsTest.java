package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the examples of the README and the manual. */
class DocsTest {
  @TempDir Path folder;

  private static List<Path> pages() throws IOException {
    try (Stream<Path> manual = Files.list(Run.ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(Run.ROOT.resolve("README.md")),
              manual.filter(page -> page.toString().endsWith(".md")))
          .toList();
    }
  }

  private static List<String> find(String pattern) throws IOException {
    List<String> found = new ArrayList<>();
    for (Path page : pages()) {
      Pattern.compile(pattern, Pattern.DOTALL)
          .matcher(Files.readString(page))
          .results()
          .forEach(match -> found.add(match.group(1)));
    }
    assertThat(found).as(pattern).isNotEmpty();
    return found;
  }

  private List<String> saveExamples() throws IOException {
    List<String> files = new ArrayList<>();
    for (String source : find("```java\n(.*?)```")) {
      String name =
          Pattern.compile("public class (\\w+)")
              .matcher(source)
              .results()
              .findFirst()
              .orElseThrow()
              .group(1);
      files.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
    }
    return files;
  }

  @Test
  void commandsExitAsTheirCommentsSay() throws IOException {
    saveExamples();
    for (String line : find("\n\\./testlab (explore [^\n]*# exit [^\n]*)")) {
      String[] words = line.replaceAll(" *#.*", "").split(" ", 3);
      Object model = words[1].endsWith(".java") ? folder.resolve(words[1]) : words[1];
      Run run =
          Run.testlab(words[0] + (words.length > 2 ? " " + words[2] : ""), model, "--out", folder);
      run.assertExit(Integer.parseInt(line.replaceAll(".*# exit (\\d).*", "$1")));
      Pattern.compile("in (\\d+ steps)")
          .matcher(line)
          .results()
          .forEach(steps -> assertThat(run.out()).contains("after " + steps.group(1)));
    }
  }

  @Test
  void theFailuresShownAreThosePrinted() throws IOException {
    saveExamples();
    List<String> shown = find("```text\n(FAILED.*?)```");
    assertThat(Run.testlab("explore", folder.resolve("Deposits.java"), "--out", folder).out())
        .startsWith(shown.get(0));
    assertThat(Run.testlab("explore checkout-failover --out", folder).out())
        .startsWith(shown.get(1));
  }

  @Test
  void javaExamplesCompileAndRun() throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path")));
    arguments.addAll(saveExamples());
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      for (String name : find("public class (\\w+) \\{\\s*public static void main")) {
        loader
            .loadClass(name)
            .getMethod("main", String[].class)
            .invoke(null, (Object) new String[0]);
      }
      Class<?> tests = loader.loadClass("ChargeTest");
      for (Method test : tests.getDeclaredMethods()) {
        test.setAccessible(true);
        test.invoke(tests.getConstructor().newInstance());
      }
    }
  }

  @Test
  void theYamlExamplesRun() throws IOException {
    for (String text : find("```yaml\n(.*?)```")) {
      Files.writeString(
          folder.resolve(text.contains("profiles:") ? "testlab.yaml" : "known-failures.yaml"),
          text);
    }
    assertThat(
            Run.testlab(
                    "run --profile nightly --config",
                    folder.resolve("testlab.yaml"),
                    "--out",
                    folder)
                .assertExit(0)
                .out())
        .contains("7 checks", "did not occur");
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    for (Path page : pages()) {
      Pattern.compile("]\\(([^)#]+)")
          .matcher(Files.readString(page))
          .results()
          .forEach(link -> assertThat(page.resolveSibling(link.group(1))).exists());
    }
  }
}
