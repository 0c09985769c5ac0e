package dev.testlab.internal.runner;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.load.ClassTrees;
import dev.testlab.internal.reports.Explanation;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;

/** Finds where a node's handlers are, in the debugging information of its class file. */
final class SourceLines {
  private SourceLines() {}

  /** Takes the nearest class that has an {@code onMessage} of its own. */
  static Optional<Explanation.Handler> of(Class<?> node) {
    for (Class<?> type = node;
        type != null && !type.isHidden() && !Heap.isJdk(type);
        type = type.getSuperclass()) {
      ClassNode tree =
          ClassTrees.of(type.getName(), type.getClassLoader()).orElseGet(ClassNode::new);
      if (firstLine(tree, "onMessage") > 0) {
        String folder = tree.name.substring(0, tree.name.lastIndexOf('/') + 1);
        return Optional.of(
            new Explanation.Handler(
                type.getSimpleName(),
                folder + Objects.requireNonNullElse(tree.sourceFile, ""),
                firstLine(tree, "onStart"),
                firstLine(tree, "onMessage")));
      }
    }
    return Optional.empty();
  }

  private static int firstLine(ClassNode tree, String handler) {
    return tree.methods.stream()
        .filter(method -> method.name.equals(handler) && (method.access & Opcodes.ACC_BRIDGE) == 0)
        .flatMap(method -> Stream.of(method.instructions.toArray()))
        .filter(LineNumberNode.class::isInstance)
        .mapToInt(number -> ((LineNumberNode) number).line)
        .min()
        .orElse(0);
  }
}
