package dev.testlab.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Rewrites one class. It adds no member but private static bridges, and a static initialiser. */
public final class ClassRewriter extends ClassVisitor {
  private final ClassReader reader;
  private final Supertypes supertypes;
  private final Set<String> redacted;
  final Rules rules;
  final boolean isOwn;
  private final Map<String, Bridge> bridges = new LinkedHashMap<>();
  private final Map<String, Integer> localsByMethod = new HashMap<>();
  private boolean hasInitialiser;
  private boolean hasStatics;

  /** A method that makes one call, to stand for a method reference to what is rewritten. */
  private record Bridge(Call call, String descriptor, int line) {}

  private ClassRewriter(
      ClassReader reader, ClassWriter writer, Supertypes supertypes, boolean isOwn) {
    super(Opcodes.ASM9, writer);
    this.reader = reader;
    this.supertypes = supertypes;
    this.rules = new Rules(supertypes);
    this.redacted = RedactedFields.of(reader).names;
    this.isOwn = isOwn;
  }

  /**
   * Throws an unchecked exception if the class file is damaged, too new or would grow too large.
   */
  public static byte[] rewrite(byte[] classFile, Supertypes supertypes, boolean isOwn) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(0);
    reader.accept(new ClassRewriter(reader, writer, supertypes, isOwn), 0);
    return writer.toByteArray();
  }

  /** Returns the name of the method that stands for a reference to another, if there is one. */
  public static String bridgeName(String owner, String name, String descriptor) {
    return "testlab$" + Long.toHexString(Hashes.of(owner + "." + name + descriptor));
  }

  @Override
  public FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    hasStatics |= (access & Opcodes.ACC_STATIC) != 0 && (access & Opcodes.ACC_FINAL) == 0;
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    int version = reader.readUnsignedShort(6);
    // Older class files cannot name a class as a constant.
    boolean locks =
        (access & (Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_NATIVE)) == Opcodes.ACC_SYNCHRONIZED
            && version >= Opcodes.V1_5;
    MethodVisitor next =
        super.visitMethod(
            locks ? access & ~Opcodes.ACC_SYNCHRONIZED : access,
            name,
            descriptor,
            signature,
            exceptions);
    if (locks) {
      next =
          new SynchronizedRewriter(
              next,
              reader.getClassName(),
              (access & Opcodes.ACC_STATIC) != 0,
              version >= Opcodes.V1_6);
    } else if (name.equals("<clinit>")) {
      hasInitialiser = true;
      next = new InitialiserRewriter(next, version >= Opcodes.V1_6);
    }
    // A hook calls the general method, whose bridge must then reach the narrower one, and not the
    // hook again.
    return (access & Opcodes.ACC_BRIDGE) != 0
        ? next
        : new MethodRewriter(next, this, name, descriptor);
  }

  /**
   * For a library it knows only the class's own fields, since reading more would slow every start.
   */
  boolean isRedacted(String type, String field) {
    return (type.equals(reader.getClassName()) && redacted.contains(field))
        || (isOwn && supertypes.isRedacted(type, field));
  }

  /** Returns how many locals a method has, which its code tells only at its end. */
  int localsOf(String method) {
    if (!localsByMethod.containsKey(method)) {
      reader.accept(
          new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(
                int access,
                String name,
                String descriptor,
                @Nullable String signature,
                String @Nullable [] exceptions) {
              return new MethodVisitor(Opcodes.ASM9) {
                @Override
                public void visitMaxs(int stack, int locals) {
                  localsByMethod.put(name + descriptor, locals);
                }
              };
            }
          },
          ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }
    return requireNonNull(localsByMethod.get(method));
  }

  /** Returns a handle that makes {@code call} as rewritten code would. */
  Handle bridge(Call call, int line) {
    String receiver = Type.getObjectType(call.owner()).getDescriptor();
    String descriptor =
        call.isConstructor()
            ? "(" + call.parameterList() + ")" + receiver
            : call.isStatic()
                ? call.descriptor()
                : call.withParameters(receiver + call.parameterList()).descriptor();
    String name = bridgeName(call.owner(), call.name(), call.descriptor());
    bridges.putIfAbsent(name, new Bridge(call, descriptor, line));
    return new Handle(
        Opcodes.H_INVOKESTATIC,
        reader.getClassName(),
        name,
        descriptor,
        (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0);
  }

  @Override
  public void visitEnd() {
    bridges.forEach(this::addBridge);
    // The loader must hear of every class of the user's that has statics.
    if (isOwn && hasStatics && !hasInitialiser) {
      MethodVisitor code = visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
      code.visitCode();
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(0, 0);
      code.visitEnd();
    }
    super.visitEnd();
  }

  private void addBridge(String name, Bridge bridge) {
    MethodVisitor code =
        visitMethod(
            Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
            name,
            bridge.descriptor(),
            null,
            null);
    code.visitCode();
    Label start = new Label();
    code.visitLabel(start);
    code.visitLineNumber(bridge.line(), start);
    if (bridge.call().isConstructor()) {
      code.visitTypeInsn(Opcodes.NEW, bridge.call().owner());
      code.visitInsn(Opcodes.DUP);
    }
    int locals = 0;
    for (Type parameter : Type.getArgumentTypes(bridge.descriptor())) {
      code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), locals);
      locals += parameter.getSize();
    }
    localsByMethod.put(name + bridge.descriptor(), locals);
    bridge.call().emit(code);
    code.visitInsn(Type.getReturnType(bridge.descriptor()).getOpcode(Opcodes.IRETURN));
    code.visitMaxs(locals + 2, locals);
    code.visitEnd();
  }
}
