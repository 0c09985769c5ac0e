package dev.testlab.internal.files;

import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads what users hand over, within limits. The messages leave it to the caller to name the file.
 */
public final class UserFiles {
  private UserFiles() {}

  public static byte[] read(Path file, int maxMegabytes) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes((maxMegabytes << 20) + 1);
      if (bytes.length > maxMegabytes << 20) {
        throw new InputException("it is larger than the limit of " + maxMegabytes + " MB");
      }
      return bytes;
    } catch (IOException e) {
      throw new InputException(FileErrors.reason(e), e);
    }
  }

  public static void requireVersion(long version, int latest) {
    if (version > latest) {
      throw new InputException(
          "it has format version "
              + version
              + ", and this Testlab reads up to "
              + latest
              + "; upgrade Testlab");
    }
    if (version < 1) {
      throw new InputException("its version must be 1 or more, not " + version);
    }
  }

  /** Returns what a folder holds, by name; nothing if there is no such folder. */
  public static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }
}
