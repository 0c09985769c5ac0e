package dev.testlab.internal.rewrite;

import dev.testlab.internal.hooks.Identity;
import dev.testlab.internal.hooks.Redactions;
import dev.testlab.internal.hooks.Texts;
import java.util.Arrays;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Rewrites the calls, comparisons, method references, concatenations and redacted fields of one
 * method.
 */
final class MethodRewriter extends MethodVisitor {
  /** The most that a plan puts on the stack. */
  private static final int EXTRA_STACK = 6;

  private static final Type OBJECT = Type.getType(Object.class);

  private final ClassRewriter owner;
  private final String method;
  private final boolean variesHashes;
  private int extraLocals;
  private int line;
  private boolean hasChanged;

  /**
   * Whether the next comparison is the shortcut {@code this == other}, which an equals need not
   * take.
   */
  private boolean opensEquals;

  /**
   * The objects that are being constructed. A constructor called on none is that of {@code super}.
   */
  private int newObjects;

  MethodRewriter(MethodVisitor next, ClassRewriter owner, String name, String descriptor) {
    super(Opcodes.ASM9, next);
    this.owner = owner;
    this.method = name + descriptor;
    this.variesHashes = owner.isOwn && !name.equals("hashCode");
    this.opensEquals = method.equals("equals(Ljava/lang/Object;)Z");
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
    super.visitLineNumber(number, start);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.MONITORENTER) {
      hasChanged = true;
      SynchronizedRewriter.enter(mv);
    } else {
      super.visitInsn(opcode);
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    newObjects += opcode == Opcodes.NEW ? 1 : 0;
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitFieldInsn(int opcode, String type, String name, String descriptor) {
    opensEquals = false;
    boolean isSecret = !"ZBC".contains(descriptor) && owner.isRedacted(type, name);
    boolean writes = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
    if (isSecret && writes) {
      noteSecret(Type.getType(descriptor));
    }
    super.visitFieldInsn(opcode, type, name, descriptor);
    if (isSecret && !writes) {
      noteSecret(Type.getType(descriptor));
    }
  }

  /** Hands the hook the value on top of the stack, and leaves it there. */
  private void noteSecret(Type type) {
    hasChanged = true;
    super.visitInsn(type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
    Type taken =
        type.getSort() >= Type.ARRAY ? OBJECT : type.getSort() == Type.SHORT ? Type.INT_TYPE : type;
    Call.of(Redactions.class, "note", Type.getMethodDescriptor(Type.VOID_TYPE, taken)).emit(mv);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String type, String name, String descriptor, boolean isInterface) {
    opensEquals = false;
    Call call = new Call(opcode, type, name, descriptor, isInterface);
    Plan plan = owner.rules.planFor(call, variesHashes);
    if (call.isConstructor() && newObjects > 0) {
      newObjects--;
    } else if (call.isConstructor() && plan != null) {
      plan.result = null;
    }
    if (plan == null) {
      call.emit(mv);
    } else {
      hasChanged = true;
      plan.emit(mv, plan.needsLocals() ? borrowLocals(descriptor) : 0);
    }
  }

  /** Returns the first of as many free locals as the parameters take. */
  private int borrowLocals(String descriptor) {
    hasChanged = true;
    extraLocals = Math.max(extraLocals, Type.getArgumentsAndReturnSizes(descriptor) >> 2);
    return owner.localsOf(method);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if ((opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE) && !opensEquals) {
      Call.of(Identity.class, "areSame", "(Ljava/lang/Object;Ljava/lang/Object;)Z").emit(mv);
      super.visitJumpInsn(opcode == Opcodes.IF_ACMPEQ ? Opcodes.IFNE : Opcodes.IFEQ, target);
    } else {
      super.visitJumpInsn(opcode, target);
    }
    opensEquals = false;
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    switch (bootstrap.getOwner()) {
      case "java/lang/invoke/LambdaMetafactory" -> lambda(name, descriptor, bootstrap, arguments);
      case "java/lang/invoke/StringConcatFactory" ->
          super.visitInvokeDynamicInsn(name, prepareTexts(descriptor), bootstrap, arguments);
      default -> {
        if (bootstrap.getOwner().equals("java/lang/runtime/ObjectMethods")
            && name.equals("toString")) {
          Call.of(Texts.class, "ofRecord", "(Ljava/lang/Object;)Ljava/lang/String;").emit(mv);
        } else {
          super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        }
      }
    }
  }

  private void lambda(String name, String descriptor, Handle bootstrap, Object[] arguments) {
    Call call = Call.of((Handle) arguments[1]);
    if (call == null
        || owner.rules.planFor(call, owner.isOwn) == null
        || call.name().equals("hashCode")) {
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
      return;
    }
    Object[] bridged = arguments.clone();
    Handle bridge = owner.bridge(call, line);
    bridged[1] = bridge;
    // What a static method captures must have the very type of its parameter.
    Type[] captured =
        Arrays.copyOf(Type.getArgumentTypes(bridge.getDesc()), Type.getArgumentCount(descriptor));
    super.visitInvokeDynamicInsn(
        name,
        Type.getMethodDescriptor(Type.getReturnType(descriptor), captured),
        bootstrap,
        bridged);
  }

  /** Passes each part that may be a collection through the hook, and returns the new descriptor. */
  private String prepareTexts(String descriptor) {
    Type[] parts = Type.getArgumentTypes(descriptor);
    if (Arrays.stream(parts).noneMatch(MethodRewriter::mayBeCollection)) {
      return descriptor;
    }
    int[] locals = Plan.store(mv, parts, borrowLocals(descriptor));
    for (int i = 0; i < parts.length; i++) {
      super.visitVarInsn(parts[i].getOpcode(Opcodes.ILOAD), locals[i]);
      if (mayBeCollection(parts[i])) {
        Call.filter(Texts.class, "prepared", OBJECT).emit(mv);
        parts[i] = OBJECT;
      }
    }
    return Type.getMethodDescriptor(Type.getReturnType(descriptor), parts);
  }

  private static boolean mayBeCollection(Type type) {
    return type.getSort() == Type.OBJECT && !type.getInternalName().equals("java/lang/String");
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(stack + (hasChanged ? EXTRA_STACK : 0), locals + extraLocals);
  }
}
