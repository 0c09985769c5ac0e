package dev.testlab.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Makes files that only their owner can read, for states, which hold redacted values in clear. A
 * file system without POSIX permissions gives them those of their folder.
 */
public final class PrivateFiles {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  private PrivateFiles() {}

  /** Creates an empty file, which no other user can have opened. */
  public static void create(Path file) throws IOException {
    if (hasPermissions(file)) {
      Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    } else {
      Files.createFile(file);
    }
  }

  /** Closes an existing file to other users, if this one may change it. */
  public static void restrict(Path file) {
    try {
      if (hasPermissions(file) && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.setPosixFilePermissions(file, OWNER_ONLY);
      }
    } catch (IOException ofAnotherUsersFile) {
      // It can still be read, and the files that follow it are this user's.
    }
  }

  private static boolean hasPermissions(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
