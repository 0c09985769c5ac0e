package dev.testlab.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tracker's end of a fork that takes {@link Turns}. */
final class PausingFork implements Duel.Runner {
  private final ProcessBuilder command;
  private final List<String> lines = new ArrayList<>();
  private @Nullable Process process;
  private boolean isWaiting;

  PausingFork(ProcessBuilder command) {
    this.command = command.redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  @Override
  public @Nullable List<String> turn() throws IOException, InterruptedException {
    if (process == null) {
      process = command.start();
    } else if (isWaiting) {
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
    }
    for (String line; (line = process.inputReader(StandardCharsets.UTF_8).readLine()) != null; ) {
      isWaiting = line.equals(Turns.REQUEST);
      if (isWaiting || line.equals(Turns.WARMING)) {
        return null;
      }
      lines.add(line);
    }
    if (process.waitFor() != 0) {
      throw new IOException(
          "a fork in " + command.directory() + " exited with " + process.exitValue());
    }
    return lines;
  }
}
