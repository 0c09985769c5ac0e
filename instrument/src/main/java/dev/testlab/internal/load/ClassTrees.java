package dev.testlab.internal.load;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Reads a class as it was compiled, with its lines and instructions. */
public final class ClassTrees {
  private ClassTrees() {}

  /** Returns nothing if the class has no file, or one of a later Java than ASM knows. */
  public static Optional<ClassNode> of(String className, ClassLoader loader) {
    try (InputStream in = loader.getResourceAsStream(className.replace('.', '/') + ".class")) {
      ClassNode tree = new ClassNode();
      new ClassReader(in).accept(tree, ClassReader.SKIP_FRAMES);
      return Optional.of(tree);
    } catch (IOException | IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }
}
