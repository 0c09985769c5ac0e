package dev.testlab.cli;

import dev.testlab.internal.json.Mapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

abstract class ReportsTestBase {
  @TempDir Path folder;

  Mapping failure(String options) {
    return Run.testlab("explore --json " + options + " --out", folder).assertExit(1).failure();
  }

  /** Getting y before x keeps {@code x_is_late}. {@code property} is declared after that. */
  Path race(String property) throws IOException {
    return Files.writeString(
        folder.resolve("Race.java"),
        """
        import dev.testlab.*;

        public class Race implements Model {
          static class Log implements Node<String> {
            String seen = "";

            public void onStart(Context<String> context) {
              context.setTimer("x");
              context.setTimer("y");
            }

            public void onMessage(String message, Context<String> context) {
              seen += message;
            }
          }

          public void define(Setup setup) {
            var log = setup.node(Address.<String>of("log"), Log::new);
            setup.always("x_is_late", log, node -> !node.seen.startsWith("x"));
            setup.PROPERTY;
          }
        }
        """
            .replace("PROPERTY", property));
  }

  Run run(Map<String, String> environment, String models) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("testlab.yaml"),
            "profiles: {p: {budgets: {states: 500}, models: [" + models + "]}}");
    return Run.testlab(environment, "run --profile p --config", config, "--out", folder)
        .assertExit(1);
  }
}
