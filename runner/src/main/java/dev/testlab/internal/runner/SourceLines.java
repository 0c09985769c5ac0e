package dev.testlab.internal.runner;

import dev.testlab.internal.reports.Explanation;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds where a node's handlers are, in the debugging information of its class file. */
final class SourceLines extends ClassVisitor {
  private final Map<String, Integer> firstLines = new HashMap<>();
  private String file = "";

  private SourceLines() {
    super(Opcodes.ASM9);
  }

  /** Takes the nearest class that has an {@code onMessage} of its own. */
  static Optional<Explanation.Handler> of(Class<?> node) {
    for (Class<?> type = node; type != null && !type.isHidden(); type = type.getSuperclass()) {
      SourceLines lines = new SourceLines();
      try (InputStream in =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        if (in != null) {
          new ClassReader(in).accept(lines, ClassReader.SKIP_FRAMES);
        }
      } catch (IOException | IllegalArgumentException unreadable) {
        return Optional.empty();
      }
      if (lines.firstLines.containsKey("onMessage")) {
        String folder =
            type.getPackageName().isEmpty() ? "" : type.getPackageName().replace('.', '/') + "/";
        return Optional.of(
            new Explanation.Handler(
                type.getSimpleName(),
                folder + lines.file,
                lines.firstLines.getOrDefault("onStart", 0),
                lines.firstLines.getOrDefault("onMessage", 0)));
      }
    }
    return Optional.empty();
  }

  @Override
  public void visitSource(@Nullable String source, @Nullable String debug) {
    file = Objects.requireNonNullElse(source, "");
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(Opcodes.ASM9) {
      @Override
      public void visitLineNumber(int line, Label start) {
        if ((access & Opcodes.ACC_BRIDGE) == 0) {
          firstLines.merge(name, line, Math::min);
        }
      }
    };
  }
}
