package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.testlab.internal.runner.Commands;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a search of services ends, its private PostgreSQL server and that server's files go. */
@Timeout(300)
@Tag("ci")
class ServerCleanUpIT {
  private static final String ENDLESS =
      """
      import dev.testlab.*;
      import dev.testlab.services.*;

      public class Endless implements Model {
        public void define(Setup setup) {
          Services services = Services.of(setup);
          Database db = services.database("db", "create table t (n int)", "insert into t values (0)");
          App<javax.sql.DataSource> app = services.app("app", r -> r.dataSource(db));
          for (int call = 0; call < 3; call++) {
            app.run("call-" + call, source -> {
              try (var connection = source.getConnection()) {
                connection.setAutoCommit(false);
                for (int round = 0; ; round++) {
                  connection.createStatement().execute("update t set n = " + round);
                  connection.commit();
                }
              }
            });
          }
        }
      }
      """;

  @Test
  void aSignalWhileTheServerStartsLeavesTheSearchIncomplete(@TempDir Path folder) throws Exception {
    prepare(folder);
    Run.shell(
            folder,
            """
            JAVA_OPTS=-Djava.io.tmpdir=$PWD %s explore Endless.java --database postgresql --max-time 60s &
            until [ -e testlab-postgresql-* ]; do kill -0 $! || exit 1; sleep 0.05; done
            kill -TERM $!
            wait $!
            status=$?
            for second in $(seq 30); do [ -e testlab-postgresql-* ] && sleep 1; done
            [ -e testlab-postgresql-* ] || exit $status
            """
                .formatted(Commands.quote(Run.ROOT.resolve("testlab").toString())))
        .assertExit(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void nothingIsLeftAfterASignal(String signal, @TempDir Path folder) throws Exception {
    prepare(folder);
    Run run =
        Run.shell(
            folder,
            """
            JAVA_OPTS=-Djava.io.tmpdir=$PWD %s explore Endless.java --database postgresql --max-time 60s >/dev/null 2>&1 &
            search=$!
            until [ -e testlab-postgresql-*/data/postmaster.pid ]; do kill -0 $search || exit 1; sleep 0.2; done
            server=$(head -n 1 testlab-postgresql-*/data/postmaster.pid)
            sleep 3
            processes="$server $(cat /proc/$server/task/*/children)"
            kill -%s $search
            for second in $(seq 30); do [ -e testlab-postgresql-* ] && sleep 1; done
            for process in $processes; do grep -hs '^State:.[^Z]' /proc/$process/status; done
            ls
            """
                .formatted(Commands.quote(Run.ROOT.resolve("testlab").toString()), signal));
    assertThat(run.assertExit(0).out())
        .contains("Endless.java")
        .doesNotContain("State", "testlab-postgresql");
  }

  private static void prepare(Path folder) throws IOException {
    assumeTrue(
        Boolean.getBoolean("postgres.required") || new File("/usr/lib/postgresql").exists(),
        "PostgreSQL is not installed");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.writeString(folder.resolve("Endless.java"), ENDLESS);
  }
}
