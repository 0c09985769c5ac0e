package dev.testlab.internal.rewrite;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What takes the place of one call. Its parts run in the order of these fields. */
final class Plan {
  /** Gets the call's name and an array of its receiver and arguments. */
  @Nullable Call guard;

  /** Replaces the receiver. */
  @Nullable Call receiver;

  /** Replace arguments, by their place. */
  final Map<Integer, Call> arguments = new HashMap<>();

  /** Gives one more argument. */
  @Nullable Call extra;

  Call target;

  /** Replaces the result, or for a constructor is run on the new object. */
  @Nullable Call result;

  private final Call original;

  Plan(Call original) {
    this.original = original;
    this.target = original;
  }

  boolean changesAnything() {
    return !target.equals(original)
        || guard != null
        || receiver != null
        || result != null
        || !arguments.isEmpty();
  }

  /** Tells whether the arguments must be taken off the stack for a moment. */
  boolean needsLocals() {
    return guard != null || receiver != null || !arguments.isEmpty();
  }

  /** Writes the instructions. They hold no jump, so the method's frames stay right. */
  void emit(MethodVisitor code, int firstFreeLocal) {
    if (needsLocals()) {
      emitArguments(code, firstFreeLocal);
    }
    if (extra != null) {
      extra.emit(code);
    }
    target.emit(code);
    if (result != null && original.isConstructor()) {
      code.visitInsn(Opcodes.DUP);
      result.emit(code);
      code.visitInsn(Opcodes.POP);
    } else if (!original.isConstructor()) {
      if (result != null) {
        result.emit(code);
      }
      if (!(result != null ? result : target).result().equals(original.result())) {
        code.visitTypeInsn(Opcodes.CHECKCAST, original.result().getInternalName());
      }
    }
  }

  private void emitArguments(MethodVisitor code, int firstFreeLocal) {
    Type[] types = original.parameters();
    int[] locals = store(code, types, firstFreeLocal);
    if (guard != null) {
      emitGuard(code, guard, types, locals);
    }
    if (receiver != null) {
      receiver.emit(code);
    }
    for (int i = 0; i < types.length; i++) {
      code.visitVarInsn(types[i].getOpcode(Opcodes.ILOAD), locals[i]);
      Call filter = arguments.get(i);
      if (filter != null) {
        filter.emit(code);
      }
    }
  }

  /** Moves values from the stack into locals, and returns which. */
  static int[] store(MethodVisitor code, Type[] types, int firstFreeLocal) {
    int[] locals = new int[types.length];
    for (int i = types.length - 1, next = firstFreeLocal; i >= 0; next += types[i--].getSize()) {
      locals[i] = next;
      code.visitVarInsn(types[i].getOpcode(Opcodes.ISTORE), next);
    }
    return locals;
  }

  private void emitGuard(MethodVisitor code, Call hook, Type[] types, int[] locals) {
    int first = original.isVirtual() ? 1 : 0;
    if (original.isVirtual()) {
      code.visitInsn(Opcodes.DUP);
    }
    code.visitIntInsn(Opcodes.BIPUSH, first + types.length);
    code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    if (original.isVirtual()) {
      // From receiver, array to array, array, 0, receiver.
      code.visitInsn(Opcodes.DUP_X1);
      code.visitInsn(Opcodes.SWAP);
      code.visitInsn(Opcodes.ICONST_0);
      code.visitInsn(Opcodes.SWAP);
      code.visitInsn(Opcodes.AASTORE);
    }
    for (int i = 0; i < types.length; i++) {
      if (types[i].getSort() == Type.INT || types[i].getSort() >= Type.ARRAY) {
        code.visitInsn(Opcodes.DUP);
        code.visitIntInsn(Opcodes.BIPUSH, first + i);
        code.visitVarInsn(types[i].getOpcode(Opcodes.ILOAD), locals[i]);
        if (types[i].getSort() == Type.INT) {
          Call.of(Integer.class, "valueOf", "(I)Ljava/lang/Integer;").emit(code);
        }
        code.visitInsn(Opcodes.AASTORE);
      }
    }
    code.visitLdcInsn(original.show());
    code.visitInsn(Opcodes.SWAP);
    hook.emit(code);
  }
}
