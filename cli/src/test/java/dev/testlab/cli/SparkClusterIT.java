package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.runner.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real standalone master and two workers, each in a process of its own, on loopback. */
@Tag("ci")
@Timeout(900)
class SparkClusterIT {
  private static final List<Process> DAEMONS = new ArrayList<>();
  private static final Pattern MASTER_URL = Pattern.compile("spark://127\\.0\\.0\\.1:\\d+");

  @TempDir static Path home;
  private static String master;

  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws Exception {
    String jars =
        Run.shell(
                home,
                "spark_files="
                    + Commands.quote(Run.ROOT + "/spark/src/main/launcher")
                    + "; . \"$spark_files/fetch.sh\"; printf %s \"$spark_jars\"")
            .assertExit(0)
            .out();
    Files.createSymbolicLink(home.resolve("jars"), Path.of(jars));
    Files.createFile(home.resolve("RELEASE"));
    start(
        "master",
        "deploy.master.Master",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--webui-port",
        "0");
    master = awaitInLog("master", MASTER_URL);
    for (String worker : List.of("worker1", "worker2")) {
      start(
          worker,
          "deploy.worker.Worker",
          "--host",
          "127.0.0.1",
          "--webui-port",
          "0",
          "--cores",
          worker.equals("worker1") ? "1" : "2",
          "--memory",
          "2g",
          "--work-dir",
          worker,
          master);
    }
    awaitInLog("worker1", Pattern.compile("Successfully registered"));
    awaitInLog("worker2", Pattern.compile("Successfully registered"));
  }

  private static void start(String name, String mainClass, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-Dspark.master.rest.enabled=false",
                "-cp",
                "jars/*",
                "org.apache.spark." + mainClass));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve(name + ".log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                home.resolve("local").toString()));
    DAEMONS.add(builder.start());
  }

  private static String awaitInLog(String name, Pattern wanted) throws Exception {
    while (true) {
      String log = Files.readString(home.resolve(name + ".log"));
      Matcher matcher = wanted.matcher(log);
      if (matcher.find()) {
        return matcher.group();
      }
      assertThat(DAEMONS).as(log).allMatch(Process::isAlive);
      Thread.sleep(100);
    }
  }

  @AfterAll
  static void stopCluster() {
    for (Process daemon : DAEMONS) {
      List<ProcessHandle> executors = daemon.descendants().toList();
      daemon.destroyForcibly().onExit().join();
      executors.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCountOfAnUnreducedSearch(boolean killsAnExecutor) throws Exception {
    Run run =
        explore("two-phase-commit -p managers=9 --reduction none", killsAnExecutor ? 30 : 0)
            .assertExit(0);
    assertThat(run.json().longInteger("states")).isEqualTo(10_340_352);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCountOfAReducedSearch(boolean killsAnExecutor) throws Exception {
    String model = "checkout -p clients=2 -p replicas=3 -p retries=2 -p restarts=1";
    Run run = explore(model, killsAnExecutor ? 40 : 0).assertExit(0);
    assertThat(run.json().longInteger("states"))
        .isEqualTo(Run.testlab("explore --json " + model).json().longInteger("states"));
    // There is a partition for each of the three cores.
    assertThat(Run.shell(home, "cat worker*/\"$(ls worker2 | tail -1)\"/*/stderr").out())
        .contains("Running task 2.0 ");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCounterexampleOfAUsersModelReplaysLocally(boolean killsAnExecutor) throws Exception {
    Run found = explore(Commands.quote(Run.FAILOVER), killsAnExecutor ? 6 : 0).assertExit(1);
    assertThat(found.failure().longInteger("steps")).isEqualTo(5);
    assertThat(Run.shell(folder, found.failure().text("rerun")).assertExit(1).out())
        .startsWith("REPRODUCED");
  }

  @Test
  void sparkSubmitRunsAProfileOfACompiledModelUnderKryo() throws Exception {
    String library = Commands.quote(Run.ROOT + "/cli/target/app/lib");
    Files.writeString(
        folder.resolve("testlab.yaml"),
        "profiles: {p: {seed: 0, models: [{model: Failover, strategy: pct, budgets: {seeds: 20}},"
            + " Failover]}}");
    Run found =
        Run.shell(
                folder,
                String.join(
                    " ",
                    "testlab explore paxos --max-runs 1 --strategy pct --spark local >/dev/null &&",
                    "javac -d classes -cp "
                        + library
                        + "/'*' "
                        + Commands.quote(Run.FAILOVER)
                        + " &&",
                    "SPARK_LOCAL_IP=127.0.0.1 java @"
                        + Commands.quote(Run.ROOT + "/spark/src/main/launcher/jvm-options"),
                    "-Dlog4j2.configurationFile= -cp "
                        + Commands.quote(home + "/jars/*")
                        + " org.apache.spark.deploy.SparkSubmit",
                    "--master "
                        + master
                        + " --conf spark.ui.enabled=false --class dev.testlab.cli.Main",
                    "--conf spark.serializer=org.apache.spark.serializer.KryoSerializer",
                    "--jars "
                        + library
                        + "/'*.jar' "
                        + Commands.quote(Run.ROOT + "/spark/target/testlab-spark.jar"),
                    "run --profile p --classpath classes --spark submitted --json"))
            .assertExit(1);
    assertThat(found.json().list("checks"))
        .extracting(check -> new Mapping(check, "a check").text("verdict"))
        .containsExactly("violated", "violated");
    assertThat(found.json().list("failures"))
        .extracting(failure -> new Mapping(failure, "a failure").text("category"))
        .containsOnly("product");
  }

  /** Kills an executor once the first worker's has finished that many tasks, unless that is 0. */
  private Run explore(String model, int tasksBeforeKill) throws Exception {
    List<Path> earlier = UserFiles.list(home.resolve("worker1"));
    Process driver =
        Run.start(
            folder,
            "SPARK_LOCAL_IP=127.0.0.1 exec testlab explore --json --strategy exhaustive --spark "
                + master
                + " "
                + model);
    if (tasksBeforeKill > 0) {
      while (driver.isAlive() && finishedTasks(earlier) < tasksBeforeKill) {
        Thread.sleep(20);
      }
      assertThat(DAEMONS.get(1).descendants().filter(ProcessHandle::destroyForcibly)).isNotEmpty();
    }
    Run run = Run.finish(folder, driver);
    assertThat(run.err().contains("Lost executor"))
        .as(run.out() + run.err())
        .isEqualTo(tasksBeforeKill > 0);
    System.out.println(
        model
            + ", killed after "
            + tasksBeforeKill
            + " tasks: "
            + run.out().lines().filter(line -> line.matches(" *\"(states|seconds)\".*")).toList());
    return run;
  }

  private static long finishedTasks(List<Path> earlier) throws IOException {
    for (Path application : UserFiles.list(home.resolve("worker1"))) {
      for (Path executor :
          earlier.contains(application) ? List.<Path>of() : UserFiles.list(application)) {
        if (Files.exists(executor.resolve("stderr"))) {
          return Files.readString(executor.resolve("stderr"))
              .lines()
              .filter(line -> line.contains("Finished task"))
              .count();
        }
      }
    }
    return 0;
  }
}
