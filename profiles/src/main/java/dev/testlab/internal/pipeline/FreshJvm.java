package dev.testlab.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.runner.Deadline;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceWriter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has a new JVM replay traces, so that nothing which the search left in memory can take part. */
final class FreshJvm {
  /** Options of this JVM that a model may need. An agent or a debugger is not passed on. */
  private static final Pattern INHERITED =
      Pattern.compile(
          "(?s)-D(?!com\\.sun\\.management).*|-Xmx.*|--add-(opens|exports|modules)=.*|--enable-preview");

  private static final Pattern JVM_COMPLAINT =
      Pattern.compile("Error occurred during init|Error: Could not (find or load|create)");

  private static final int MAX_LOG_CHARS = 300;

  private FreshJvm() {}

  /**
   * Returns a confirmation for each trace. Trouble with the JVM itself is one of the environment.
   */
  static List<Confirmation> confirm(
      LoadedModel model, List<Trace> traces, String databaseUrl, Deadline deadline) {
    Path folder = null;
    try {
      folder = Files.createTempDirectory("testlab-confirm");
      return confirm(model, traces, databaseUrl, deadline, folder);
    } catch (IOException e) {
      return Collections.nCopies(
          traces.size(), unheard("a fresh JVM could not be started: " + FileErrors.reason(e)));
    } finally {
      discard(folder);
    }
  }

  private static List<Confirmation> confirm(
      LoadedModel model, List<Trace> traces, String databaseUrl, Deadline deadline, Path folder)
      throws IOException {
    List<String> files = new ArrayList<>();
    for (Trace trace : traces) {
      files.add(
          Files.writeString(folder.resolve(files.size() + ".json"), TraceWriter.write(trace))
              .toString());
    }
    Path log = folder.resolve("log");
    String trouble =
        deadline.hasPassed() ? outOfTime() : run(command(model, files), databaseUrl, log, deadline);
    List<Confirmation> confirmations = new ArrayList<>();
    for (String file : files) {
      Path answer = Path.of(file + ReplayProcess.ANSWER_SUFFIX);
      confirmations.add(
          Files.exists(answer) ? Confirmation.read(Files.readAllBytes(answer)) : unheard(trouble));
    }
    return confirmations;
  }

  private static List<String> command(LoadedModel model, List<String> files) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-ea",
                "-XX:TieredStopAtLevel=1"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(INHERITED.asMatchPredicate())
        .forEach(command::add);
    command.addAll(
        List.of(
            "-cp", join(ModelLoader.ownClasspath()), ReplayProcess.class.getName(), model.name()));
    command.add(join(model.classpath()));
    command.addAll(files);
    return command;
  }

  /**
   * Returns what to say of a trace that got no answer. What the model prints is dropped, since it
   * may hold secrets.
   */
  private static String run(List<String> command, String databaseUrl, Path log, Deadline deadline)
      throws IOException {
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      // Not an argument, since others can read those.
      try (OutputStream input = process.getOutputStream()) {
        input.write(databaseUrl.getBytes(UTF_8));
      }
      return process.waitFor(deadline.left().toNanos(), TimeUnit.NANOSECONDS)
          ? "the fresh JVM ended with status "
              + process.exitValue()
              + " and no answer"
              + complaintIn(log)
          : outOfTime();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return outOfTime();
    } finally {
      process.destroyForcibly();
    }
  }

  private static String complaintIn(Path log) throws IOException {
    try (InputStream in = Files.newInputStream(log)) {
      String start = new String(in.readNBytes(MAX_LOG_CHARS), UTF_8).strip();
      return JVM_COMPLAINT.matcher(start).lookingAt() ? ": " + start : "";
    }
  }

  private static String outOfTime() {
    return Thread.currentThread().isInterrupted()
        ? "the run was interrupted first"
        : "the profile's time ran out first";
  }

  private static Confirmation unheard(String reason) {
    return new Confirmation(
        Category.ENVIRONMENT, "a violation was found, and could not be confirmed: " + reason);
  }

  private static void discard(@Nullable Path folder) {
    try {
      if (folder != null) {
        AtomicFiles.deleteFolder(folder);
      }
    } catch (IOException e) {
      // It is among the system's temporary files, and the answers matter more.
    }
  }

  private static String join(List<Path> classpath) {
    return classpath.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }
}
