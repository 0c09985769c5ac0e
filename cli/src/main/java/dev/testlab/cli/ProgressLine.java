package dev.testlab.cli;

import dev.testlab.internal.reports.Text;
import dev.testlab.internal.search.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Shows progress on standard error: a live line on a terminal, and a plain one now and then in a
 * log.
 */
final class ProgressLine implements Consumer<Progress>, AutoCloseable {
  private static final Duration LIVE_INTERVAL = Duration.ofMillis(250);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);
  private static final String ERASE_LINE = "\r\u001b[K";

  private static final Progress START = new Progress(0, 0, 0, 0, Duration.ZERO, 0, 0);

  private final PrintWriter err;
  private final boolean live;
  private Progress last = START;

  ProgressLine(PrintWriter err, boolean live) {
    this.err = err;
    this.live = live;
  }

  @Override
  public void accept(Progress now) {
    Duration passed = now.elapsed().minus(last.elapsed());
    if (passed.compareTo(live ? LIVE_INTERVAL : LOG_INTERVAL) < 0) {
      return;
    }
    // The count falls when a new round begins.
    long count = now.states() + now.executions();
    long before = last.states() + last.executions();
    long added = count >= before ? count - before : count;
    String line =
        String.join(
            " · ",
            Text.count(count, now.executions() > 0 ? "execution" : "state"),
            Text.number(added * 1_000 / passed.toMillis()) + "/s",
            "depth "
                + now.depth()
                + (now.learned() > last.learned()
                    ? " · learning, " + Text.count(now.learned(), "step")
                    : "")
                + (now.seededRuns() > 0 ? " · " + Text.count(now.seededRuns(), "seeded run") : ""),
            Text.number(now.usedBytes() >> 20) + " MB",
            now.elapsed().toSeconds() + " s");
    err.print(live ? ERASE_LINE + line : line + "\n");
    err.flush();
    last = now;
  }

  /** Ends one search of several with a line that stays. */
  void finish(String line) {
    close();
    err.println(line);
    err.flush();
    last = START;
  }

  @Override
  public void close() {
    if (live && !last.elapsed().isZero()) {
      err.print(ERASE_LINE);
      err.flush();
    }
  }
}
