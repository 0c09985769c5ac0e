package dev.testlab.runner;

import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import java.io.FileWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OutsideWorldTest extends ExplorerTestBase {
  interface Deed {
    void doTo(Path file) throws IOException;
  }

  /** It swallows whatever is thrown, which must not hide a refusal. */
  private static Model doing(Deed deed, Path file) {
    return alone(
        arms("go"),
        (self, message, context) -> {
          try {
            deed.doTo(file);
          } catch (Throwable e) {
            self.count++;
          }
        },
        node -> node.count == 0);
  }

  static Stream<Deed> writes() {
    return Stream.of(
        file -> Files.writeString(file, "paid"),
        Files::createFile,
        file -> new FileWriter(file.toFile(), UTF_8, true).close(),
        file -> new RandomAccessFile(file.toString(), "rw").close(),
        file -> FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close(),
        file -> new ProcessBuilder("touch", file.toString()).start());
  }

  @ParameterizedTest
  @MethodSource("writes")
  void aWriteIsRefusedBeforeItHappens(Deed deed) {
    Path file = out.resolve("ledger");
    assertError(doing(deed, file), "OutsideWorldTest.java", "setup.allow(");
    assertThat(file).doesNotExist();
  }

  @Test
  void soIsAConnection() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocketChannel server =
        ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0))) {
      int port = server.socket().getLocalPort();
      assertError(
          doing(file -> new Socket(loopback, port).close(), out), "opens a socket", ":" + port);
      server.configureBlocking(false);
      assertThat(server.accept()).isNull();
    }
  }

  @Test
  void whatTheModelAllowsHappensAndNothingBesideIt() throws IOException {
    Path allowed = Files.createDirectory(out.resolve("audit"));
    Function<Path, Model> writing =
        file ->
            setup -> {
              setup.allow(allowed.toString());
              doing(target -> Files.writeString(target, "paid"), file).define(setup);
            };
    assertVerified(writing.apply(allowed.resolve("log")));
    assertThat(allowed.resolve("log")).hasContent("paid");
    assertError(writing.apply(allowed.resolve("../ledger")), "writes the file");
  }

  @Test
  void readingAndLoggingAreFree() throws IOException {
    Path rates = Files.writeString(out.resolve("rates"), "1.1");
    assertVerified(doing(file -> Logger.getLogger("rates").fine(Files.readString(file)), rates));
  }
}
