package dev.testlab.internal.runner;

import dev.testlab.internal.codec.UnspecifiedOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Passes whatever {@code Set.of}, {@code Map.of} and their {@code copyOf} return through {@link
 * UnspecifiedOrder}. Their order is fixed within one JVM, so the determinism check could not
 * otherwise see a handler depend on it.
 */
final class SetOrderRewriter extends ClassVisitor {
  private static final List<String> OWNERS = List.of("java/util/Set", "java/util/Map");
  private static final List<String> FACTORIES = List.of("of", "ofEntries", "copyOf");

  private boolean changed;

  private SetOrderRewriter(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  /** Returns the same array if there is nothing to rewrite. */
  static byte[] rewrite(byte[] classFile) {
    ClassReader reader;
    try {
      reader = new ClassReader(classFile);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // Newer than the library, or damaged: the JVM will load it as it is, or say why not.
      return classFile;
    }
    ClassWriter writer = new ClassWriter(0);
    SetOrderRewriter rewriter = new SetOrderRewriter(writer);
    reader.accept(rewriter, 0);
    return rewriter.changed ? writer.toByteArray() : classFile;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(
        Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String method, String type, boolean isInterface) {
        super.visitMethodInsn(opcode, owner, method, type, isInterface);
        if (opcode == Opcodes.INVOKESTATIC
            && OWNERS.contains(owner)
            && FACTORIES.contains(method)) {
          super.visitMethodInsn(
              opcode,
              Type.getInternalName(UnspecifiedOrder.class),
              "of",
              "(L" + owner + ";)L" + owner + ";",
              false);
          changed = true;
        }
      }
    };
  }
}
