package dev.testlab.internal.reports;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file of a why's passing run: a trace with one more key, which readers of traces pass over.
 * Replaying cannot tell it from the trace of a failure that has since moved.
 */
public final class PassingFile {
  private static final String KEY = "passes";
  private static final int MAX_MEGABYTES = 64;

  private PassingFile() {}

  public static String write(Trace passing) {
    return TraceWriter.write(passing)
        .replaceFirst("\n  \"invariant\":", "\n  \"" + KEY + "\": true,$0");
  }

  /** {@code file} must have been read as a trace. A pipe cannot be read again, and is never one. */
  public static boolean isOne(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    byte[] bytes = UserFiles.read(file, MAX_MEGABYTES);
    Mapping root = Threads.call(() -> new Mapping(Json.read(bytes), "the file"));
    return root.has(KEY) && Boolean.TRUE.equals(root.get(KEY));
  }
}
