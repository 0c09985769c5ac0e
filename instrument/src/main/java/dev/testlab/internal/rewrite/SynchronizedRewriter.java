package dev.testlab.internal.rewrite;

import dev.testlab.internal.hooks.Locks;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Turns a synchronized method into a synchronized block, so that a hook can come before it. */
final class SynchronizedRewriter extends MethodVisitor {
  private final String type;
  private final boolean isStatic;
  private final boolean hasFrames;

  /** Where the monitor is held: a start and an end, in turn. */
  private final List<Label> bounds = new ArrayList<>();

  SynchronizedRewriter(MethodVisitor next, String type, boolean isStatic, boolean hasFrames) {
    super(Opcodes.ASM9, next);
    this.type = type;
    this.isStatic = isStatic;
    this.hasFrames = hasFrames;
  }

  /** Emits {@code monitorenter}, with its hook. */
  static void enter(MethodVisitor code) {
    code.visitInsn(Opcodes.DUP);
    Call.of(Locks.class, "beforeMonitor", "(Ljava/lang/Object;)V").emit(code);
    code.visitInsn(Opcodes.MONITORENTER);
  }

  private void loadMonitor() {
    if (isStatic) {
      super.visitLdcInsn(Type.getObjectType(type));
    } else {
      super.visitVarInsn(Opcodes.ALOAD, 0);
    }
  }

  private Label mark() {
    Label label = new Label();
    super.visitLabel(label);
    bounds.add(label);
    return label;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    loadMonitor();
    enter(mv);
    mark();
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode < Opcodes.IRETURN || opcode > Opcodes.RETURN) {
      super.visitInsn(opcode);
      return;
    }
    loadMonitor();
    super.visitInsn(Opcodes.MONITOREXIT);
    mark();
    super.visitInsn(opcode);
    mark();
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    Label failed = mark();
    // Last in the table, so that the method's own handlers come first.
    for (int i = 0; i < bounds.size(); i += 2) {
      if (bounds.get(i).getOffset() < bounds.get(i + 1).getOffset()) {
        super.visitTryCatchBlock(bounds.get(i), bounds.get(i + 1), failed, null);
      }
    }
    if (hasFrames) {
      super.visitFrame(
          Opcodes.F_FULL,
          isStatic ? 0 : 1,
          new Object[] {type},
          1,
          new Object[] {"java/lang/Throwable"});
    }
    loadMonitor();
    super.visitInsn(Opcodes.MONITOREXIT);
    super.visitInsn(Opcodes.ATHROW);
    super.visitMaxs(stack + 2, locals);
  }
}
