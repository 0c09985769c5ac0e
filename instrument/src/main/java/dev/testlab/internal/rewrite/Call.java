package dev.testlab.internal.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One instruction that calls a method or constructor, as class files spell it. */
record Call(int opcode, String owner, String name, String descriptor, boolean isInterface) {
  /** Returns the call of a hook. */
  static Call of(Class<?> hooks, String name, String descriptor) {
    return new Call(Opcodes.INVOKESTATIC, Type.getInternalName(hooks), name, descriptor, false);
  }

  /** Returns the call of a hook that takes a value and gives one of the same type. */
  static Call filter(Class<?> hooks, String name, Type type) {
    return of(hooks, name, Type.getMethodDescriptor(type, type));
  }

  /** Returns null for the handle of a field or of a method of {@code super}. */
  static @Nullable Call of(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          case Opcodes.H_NEWINVOKESPECIAL -> Opcodes.INVOKESPECIAL;
          default -> Opcodes.NOP;
        };
    return opcode == Opcodes.NOP
        ? null
        : new Call(
            opcode, handle.getOwner(), handle.getName(), handle.getDesc(), handle.isInterface());
  }

  boolean isStatic() {
    return opcode == Opcodes.INVOKESTATIC;
  }

  boolean isConstructor() {
    return name.equals("<init>");
  }

  /** Tells whether the receiver's class decides what runs. */
  boolean isVirtual() {
    return opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
  }

  boolean isOfJdk() {
    return Supertypes.isJdk(owner);
  }

  Type[] parameters() {
    return Type.getArgumentTypes(descriptor);
  }

  Type result() {
    return Type.getReturnType(descriptor);
  }

  /** Returns the descriptor's part in brackets, without them. */
  String parameterList() {
    return descriptor.substring(1, descriptor.indexOf(')'));
  }

  Call withParameters(String list) {
    return new Call(opcode, owner, name, "(" + list + ")" + result().getDescriptor(), isInterface);
  }

  /** Returns it as people write it, as in {@code System.exit}. */
  String show() {
    String type = owner.substring(owner.lastIndexOf('/') + 1).replace('$', '.');
    return isConstructor() ? "new " + type : type + "." + name;
  }

  void emit(MethodVisitor code) {
    code.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }
}
