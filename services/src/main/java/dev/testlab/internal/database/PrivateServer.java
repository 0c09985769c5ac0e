package dev.testlab.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.files.Resources;
import dev.testlab.internal.model.ModelError;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A throw-away PostgreSQL server, one for this JVM. A shell script owns it, and removes it when its
 * standard input closes: so also when the JVM is killed.
 */
final class PrivateServer {
  private static final int MAX_STARTS = 3;
  private static final int STOP_SECONDS = 10;

  private static @Nullable PrivateServer running;

  final String url;
  final String password;

  /** How many databases are in use. */
  final AtomicInteger users = new AtomicInteger();

  private final Process script;
  private final BufferedReader answers;

  private PrivateServer(Path binaries) throws IOException {
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    password = HexFormat.of().formatHex(secret);
    int port = freePort();
    url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=testlab";
    script =
        new ProcessBuilder(
                "sh",
                "-c",
                Resources.text(PrivateServer.class, "server.sh"),
                "testlab-postgresql",
                binaries.toString(),
                System.getProperty("java.io.tmpdir"),
                String.valueOf(port))
            .redirectErrorStream(true)
            .start();
    answers = script.inputReader(UTF_8);
    String answer = ask(password);
    if (!"ready".equals(answer)) {
      script.getOutputStream().close();
      throw new IOException(answer + " " + answers.lines().collect(joining(" ")));
    }
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(this::stopWhenUnused));
    } catch (IllegalStateException e) {
      // Ctrl-C came while it started. The script cleans up once this JVM has ended.
    }
  }

  /** Returns the server, and starts one if there is none or it has died. */
  static synchronized PrivateServer get() {
    for (int start = 1; running == null || !running.isAlive(); start++) {
      try {
        running = new PrivateServer(binaries());
      } catch (IOException e) {
        // Another program may have taken the port in between.
        if (start == MAX_STARTS) {
          throw new ModelError(
              ModelError.Kind.ENVIRONMENT, "PostgreSQL did not start: " + e.getMessage());
        }
      }
    }
    return running;
  }

  private boolean isAlive() {
    try {
      if ("done".equals(ask("alive"))) {
        return true;
      }
    } catch (IOException e) {
      // The script has ended.
    }
    stop();
    return false;
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Returns the folder of {@code initdb} and {@code postgres}: on the PATH, or Debian's newest. */
  private static Path binaries() throws IOException {
    List<File> folders = new ArrayList<>();
    Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(File::new)
        .forEach(folders::add);
    Stream.of(Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
        .sorted(
            Comparator.comparing((File version) -> version.getName().length())
                .thenComparing(File::getName)
                .reversed())
        .forEach(version -> folders.add(new File(version, "bin")));
    for (File folder : folders) {
      if (new File(folder, "initdb").canExecute() && new File(folder, "postgres").canExecute()) {
        return new File(folder, "postgres").toPath().toRealPath().resolveSibling("");
      }
    }
    throw new ModelError(
        ModelError.Kind.ENVIRONMENT,
        "there is no PostgreSQL server to start: initdb and postgres are neither on the PATH nor"
            + " under /usr/lib/postgresql. Install it (apt-get install postgresql, or brew install"
            + " postgresql), or take --database h2");
  }

  private synchronized @Nullable String ask(String line) throws IOException {
    script.getOutputStream().write((line + "\n").getBytes(UTF_8));
    script.getOutputStream().flush();
    return answers.readLine();
  }

  /** Stops or continues one of the server's processes. */
  void signal(String name, int process) {
    try {
      ask(name + " " + process);
    } catch (IOException e) {
      throw new ModelError(
          ModelError.Kind.ENVIRONMENT, "the PostgreSQL server has gone: " + e.getMessage());
    }
  }

  /** After Ctrl-C a search still ends in order, and must not see its database die. */
  private void stopWhenUnused() {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(STOP_SECONDS);
    while (users.get() > 0 && System.nanoTime() < end) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
    stop();
  }

  private void stop() {
    try {
      script.getOutputStream().close();
      script.waitFor(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (IOException e) {
      // The script has ended already.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
