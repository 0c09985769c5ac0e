package dev.testlab.internal.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.model.InputException;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a source file in memory, with those beside it that it needs. */
final class SourceCompiler {
  private static final int MAX_SOURCE_BYTES = 8 << 20;
  private static final int MAX_ERRORS_SHOWN = 10;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private SourceCompiler() {}

  /** Returns the bytes of each class by its name. */
  static Map<String, byte[]> compile(Path file, List<Path> classpath) {
    // An interrupt would close the compiler's files, and it would then blame the source.
    return Threads.call(() -> compileHere(file, classpath));
  }

  private static Map<String, byte[]> compileHere(Path file, List<Path> classpath) {
    String text = read(file);
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new InputException(
          "compiling "
              + file
              + " needs a JDK, and this is only a runtime; set JAVA_HOME, or give a compiled class"
              + " with --classpath");
    }
    String fullClasspath =
        Stream.of(ModelLoader.ownClasspath(), classpath)
            .flatMap(List::stream)
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    List<String> options =
        List.of(
            "-g",
            "-proc:none",
            "-nowarn",
            // By default the newer file wins, and a class that was built from other text may be
            // that.
            "-Xprefer:source",
            "-classpath",
            fullClasspath,
            "-sourcepath",
            sourceRoot(file, text).toString());
    Map<String, ByteArrayOutputStream> outputs = new TreeMap<>();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    StringWriter log = new StringWriter();
    try (JavaFileManager files =
        inMemory(compiler.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8), outputs)) {
      if (!compiler
          .getTask(log, files, diagnostics, options, null, List.of(source(file, text)))
          .call()) {
        throw new InputException(file + " does not compile:\n" + errors(file, diagnostics, log));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, byte[]> classes = new TreeMap<>();
    outputs.forEach((name, bytes) -> classes.put(name, bytes.toByteArray()));
    return classes;
  }

  /**
   * Other source files are found from here, as {@code java File.java} finds them in recent JDKs.
   */
  private static Path sourceRoot(Path file, String text) {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Matcher declared = Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)\\s*;").matcher(text);
    Path inside = declared.find() ? Path.of(declared.group(1).replace('.', '/')) : null;
    return inside != null && folder.endsWith(inside)
        ? folder.resolve("../".repeat(inside.getNameCount())).normalize()
        : folder;
  }

  private static String read(Path file) {
    try {
      if (Files.size(file) > MAX_SOURCE_BYTES) {
        throw new InputException(file + " is larger than the limit of 8 MB");
      }
      String text = Files.readString(file);
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new InputException(file + " is not UTF-8; save it as that", e);
    } catch (IOException e) {
      throw new InputException("cannot read " + file + ": " + FileErrors.reason(e), e);
    }
  }

  private static String errors(
      Path file, DiagnosticCollector<JavaFileObject> diagnostics, StringWriter log) {
    String errors =
        diagnostics.getDiagnostics().stream()
            .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
            .limit(MAX_ERRORS_SHOWN)
            .map(
                error ->
                    fileOf(error, file)
                        + ":"
                        + error.getLineNumber()
                        + ": "
                        + error.getMessage(Locale.ROOT))
            .collect(joining("\n"));
    return !errors.isEmpty()
        ? errors
        : log.toString().contains("StackOverflowError")
            ? "it is nested too deeply for the compiler"
            : log.toString().strip();
  }

  private static JavaFileObject source(Path file, String text) {
    return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      /** As with {@code java File.java}, a copy under another name still runs. */
      @Override
      public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
      }
    };
  }

  private static JavaFileManager inMemory(
      JavaFileManager standard, Map<String, ByteArrayOutputStream> outputs) {
    return new ForwardingJavaFileManager<>(standard) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(
            URI.create("memory:///" + outputs.size() + kind.extension), kind) {
          @Override
          public OutputStream openOutputStream() {
            return outputs.computeIfAbsent(className, name -> new ByteArrayOutputStream());
          }
        };
      }
    };
  }

  private static Path fileOf(Diagnostic<? extends JavaFileObject> error, Path model) {
    JavaFileObject source = error.getSource();
    return source == null || source.toUri().equals(model.toUri())
        ? model
        : Path.of(source.getName());
  }
}
