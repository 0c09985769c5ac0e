package dev.testlab.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.runner.Commands;
import dev.testlab.internal.trace.TraceReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs profiles in processes of their own. */
@Timeout(600)
class ProfileIT {
  @TempDir Path folder;

  @Test
  @Tag("ci")
  void aSeedGivesTheSameTraceInAnotherJvmOnOtherThreads() throws Exception {
    String command =
        "explore checkout-failover -p sticky=true -p recordFirst=false --strategy pct --swarm"
            + " --seed 91827 --json";
    Run here = Run.testlab(command + " --threads 1 --out", folder.resolve("here")).assertExit(1);
    Run there = Run.shell(folder, "testlab " + command + " --threads 8").assertExit(1);
    assertThat(there.json().text("transitions")).isEqualTo(here.json().text("transitions"));
    assertThat(folder.resolve(there.failure().text("trace")))
        .hasSameTextualContentAs(Path.of(here.failure().text("trace")));
  }

  @Test
  void initThenEachProfilePasses() throws Exception {
    Run.shell(
            folder,
            "set -e; testlab init; sed -i.old 's/seeds: .*/seeds: 100/' testlab.yaml; for p in"
                + " pull_request nightly regression; do testlab run --profile $p; done")
        .assertExit(0);
    assertThat(Run.shell(folder, "testlab run --profile nighty").assertExit(2).err())
        .contains("Did you mean nightly?");
  }

  /** The moments are the first signs of writing, since a random one would nearly always miss it. */
  @ParameterizedTest
  @Tag("ci")
  @ValueSource(ints = {1, 3, 6, 10})
  void aRunKilledWhileItWritesLeavesOnlyWholeArtifacts(int changes) throws Exception {
    Files.writeString(
        folder.resolve("testlab.yaml"),
        "profiles: {p: {budgets: {retained_artifacts: 30}, models: [checkout-failover, "
            + IntStream.range(0, 20).mapToObj(n -> "gone" + n).collect(joining(", "))
            + "]}}");
    Path out = folder.resolve("testlab-out/p");
    Process process = Run.start(folder, "exec testlab run --profile p");
    for (Set<Path> met = new HashSet<>();
        process.isAlive() && met.size() < changes;
        Thread.onSpinWait()) {
      met.addAll(UserFiles.list(out));
    }
    process.destroyForcibly().waitFor();

    assertThat(UserFiles.list(out)).isNotEmpty();
    for (Path artifact : UserFiles.list(out)) {
      if (Files.isDirectory(artifact) && !Files.isHidden(artifact)) {
        Mapping manifest =
            new Mapping(
                Json.read(Files.readAllBytes(artifact.resolve("failure.json"))), "the manifest");
        assertThat(artifact.resolve("report.txt"))
            .content()
            .endsWith(manifest.text("rerun") + "\n");
        if (manifest.has("trace")) {
          assertThat(
                  Stream.of("full.json", "minimal.json")
                      .map(name -> TraceReader.read(artifact.resolve(name)).steps().size()))
              .containsOnly(5);
        }
      }
    }
    Run.testlab(
            "run --profile p --config", folder.resolve("testlab.yaml"), "--out", out.getParent())
        .assertExit(1);
    assertThat(UserFiles.list(out))
        .noneMatch(entry -> entry.getFileName().toString().startsWith("."));
  }

  @Test
  @Tag("long")
  void aFreshCloneRunsItsOwnProfile() throws Exception {
    assertThat(
            Run.shell(
                    folder,
                    "git clone -q "
                        + Commands.quote(Run.ROOT.toString())
                        + " clone && cd clone && ./testlab run --profile pull_request")
                .assertExit(0)
                .out())
        .contains("passed: profile pull_request");
  }
}
