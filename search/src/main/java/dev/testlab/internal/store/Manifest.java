package dev.testlab.internal.store;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * The file that makes a checkpoint exist. It is written last, and names every other file with its
 * length and checksum. In every version it starts with its format and version, and ends with a
 * checksum of itself.
 *
 * @param identity what a search must share with this one to carry on from it, by the words for each
 *     in a refusal
 * @param state the name of the file to start reading from
 */
record Manifest(
    int version, Map<String, String> identity, String state, List<Manifest.Entry> files) {
  private static final String FORMAT = "testlab-checkpoint";
  static final int VERSION = 2;
  private static final int MAX_MEGABYTES = 64;

  /** The files could be read, and are not what was written. */
  static final class Damaged extends IOException {
    private static final long serialVersionUID = 1L;

    Damaged(String reason) {
      super(reason);
    }
  }

  record Entry(String name, long bytes, long checksum) {
    static Entry of(Path file) throws IOException {
      CRC32C checksum = new CRC32C();
      byte[] buffer = new byte[1 << 16];
      long bytes = 0;
      try (InputStream in = new FileInputStream(file.toFile())) {
        for (int read; (read = in.read(buffer)) >= 0; bytes += read) {
          checksum.update(buffer, 0, read);
        }
      }
      return new Entry(String.valueOf(file.getFileName()), bytes, checksum.getValue());
    }
  }

  byte[] toBytes() {
    Packer out = new Packer().text(FORMAT).number(version);
    out.each(identity.entrySet(), entry -> out.text(entry.getKey()).text(entry.getValue()))
        .text(state);
    out.each(files, file -> out.text(file.name()).number(file.bytes()).fixed(file.checksum()));
    byte[] content = out.take();
    return ByteBuffer.allocate(content.length + Integer.BYTES)
        .put(content)
        .putInt(checksum(content, content.length))
        .array();
  }

  /**
   * Reads a manifest, but none of its files.
   *
   * @throws Damaged if it is not whole
   * @throws InputException if it is of a later version
   */
  static Manifest read(Path file) throws IOException {
    if (Files.size(file) > MAX_MEGABYTES << 20) {
      throw new Damaged(
          file.getFileName() + " is larger than the limit of " + MAX_MEGABYTES + " MB");
    }
    byte[] bytes = Files.readAllBytes(file);
    int length = bytes.length - Integer.BYTES;
    byte[] format = new Packer().text(FORMAT).take();
    if (length <= format.length
        || !Arrays.equals(bytes, 0, format.length, format, 0, format.length)
        || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
      throw new Damaged(file.getFileName() + " does not match its checksum");
    }
    Unpacker in = new Unpacker(Arrays.copyOfRange(bytes, format.length, length));
    long version = in.number();
    UserFiles.requireVersion(version, VERSION);
    Map<String, String> identity = new LinkedHashMap<>();
    in.times(() -> identity.put(in.text(), in.text()));
    return new Manifest(
        (int) version,
        identity,
        in.text(),
        in.list(() -> new Entry(in.text(), in.number(), in.fixed())));
  }

  /** Reads every file, and fails unless all are as they were. */
  void verify(Path folder) throws IOException {
    for (Entry entry : files) {
      if (Folder.numberOf(entry.name()) < 0 || Files.notExists(folder.resolve(entry.name()))) {
        throw new Damaged(entry.name() + " is missing");
      } else if (!Entry.of(folder.resolve(entry.name())).equals(entry)) {
        throw new Damaged(entry.name() + " does not match its checksum");
      }
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
