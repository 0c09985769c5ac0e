package dev.testlab.internal.database;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Makes H2 call {@link H2Hooks} wherever a statement waits for another. H2 itself reports only some
 * of those waits: one for a unique key, or for a transaction that has had an error, is a busy loop.
 */
final class H2Rewriter extends ClassVisitor {
  private static final Set<String> CLASSES =
      Set.of(
          "org.h2.mvstore.tx.Transaction",
          "org.h2.mvstore.db.MVTable",
          "org.h2.engine.Database",
          "org.h2.command.Command");

  private static final String HOOKS = Type.getInternalName(H2Hooks.class);

  private boolean hasChanged;

  private H2Rewriter(ClassWriter writer) {
    super(Opcodes.ASM9, writer);
  }

  static byte[] rewrite(String className, byte[] classFile) {
    if (!CLASSES.contains(className)) {
      return classFile;
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    H2Rewriter rewriter = new H2Rewriter(writer);
    new ClassReader(classFile).accept(rewriter, 0);
    if (!rewriter.hasChanged) {
      throw new IllegalStateException("this version of H2 does not wait in " + className);
    }
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String method,
      String type,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(
        Opcodes.ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (name.equals("wait") && descriptor.equals("(J)V")) {
          hasChanged = true;
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC, HOOKS, "await", "(Ljava/lang/Object;J)V", false);
          return;
        }
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (name.equals("waitForThisToEnd")) {
          super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "afterWait", "(Z)Z", false);
        } else if (method.equals("filterConcurrentUpdate") && name.equals("currentNanoTime")) {
          hasChanged = true;
          super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "beforeRetry", "(J)J", false);
        }
      }
    };
  }
}
