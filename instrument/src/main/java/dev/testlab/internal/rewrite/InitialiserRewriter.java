package dev.testlab.internal.rewrite;

import dev.testlab.internal.hooks.Initialisers;
import java.lang.invoke.MethodHandles;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes a static initialiser tell {@link Initialisers} when it begins, and when it ends in any way.
 */
final class InitialiserRewriter extends MethodVisitor {
  private final boolean hasFrames;
  private final Label start = new Label();

  InitialiserRewriter(MethodVisitor next, boolean hasFrames) {
    super(Opcodes.ASM9, next);
    this.hasFrames = hasFrames;
  }

  private void tell(String hook) {
    Call.of(MethodHandles.class, "lookup", "()Ljava/lang/invoke/MethodHandles$Lookup;").emit(mv);
    Call.of(Initialisers.class, hook, "(Ljava/lang/invoke/MethodHandles$Lookup;)V").emit(mv);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    tell("begin");
    super.visitLabel(start);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.RETURN) {
      tell("end");
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    // Last in the table, so that the initialiser's own handlers come first.
    Label failed = new Label();
    super.visitTryCatchBlock(start, failed, failed, null);
    super.visitLabel(failed);
    if (hasFrames) {
      super.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    }
    tell("fail");
    super.visitInsn(Opcodes.ATHROW);
    super.visitMaxs(stack + 2, locals);
  }
}
