package dev.testlab.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TurnsTest {
  @TempDir Path folder;

  /** A fork that logs each of its three iterations, and then prints these times. */
  private Duel.Side scripted(String name, String times) {
    String script =
        "echo warming; for i in 1 2 3; do echo 'turn?'; read go; printf NAME >>log; done; echo time"
            + " b 100 0; echo iterations b TIMES";
    return new Duel.Side() {
      @Override
      public List<String> fork(String argument) {
        throw new AssertionError("a duel runs its forks in turns");
      }

      @Override
      public Duel.Runner inTurns(String argument) {
        return shell(
            argument.equals("--counts")
                ? "true"
                : script.replace("NAME", name).replace("TIMES", times));
      }
    };
  }

  private PausingFork shell(String script) {
    return new PausingFork(new ProcessBuilder("sh", "-c", script).directory(folder.toFile()));
  }

  @Test
  void forksAlternateAndAreComparedIterationByIteration() throws Exception {
    Duel duel = new Duel(scripted("A", "100 200 100"), scripted("B", "105 210 900"));
    assertThat(duel.run(".", 2).regressions).isEmpty();
    assertThat(folder.resolve("log")).hasContent("BABABAABABAB");
    assertThat(duel.firstAfter.nanos.get("b")).containsExactly(105.0, 105.0);
  }

  @Test
  void aForkThatNeverAsksRunsInOneTurn() throws Exception {
    assertThat(shell("echo time b 100 0").turn()).containsExactly("time b 100 0");
  }

  @Test
  void aForkThatFailsIsNoMeasurement() {
    assertThatThrownBy(() -> shell("echo time b 100 0; exit 3").turn())
        .hasMessageContaining("exited with 3");
  }
}
