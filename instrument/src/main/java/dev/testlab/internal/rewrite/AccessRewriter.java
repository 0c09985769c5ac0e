package dev.testlab.internal.rewrite;

import dev.testlab.internal.hooks.Accesses;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts a call of {@link Accesses} before each use of a field, an array or another class's object.
 */
public final class AccessRewriter extends MethodVisitor {
  /** Taking a lock has a hook of its own, which also knows whether it is free. */
  private static final Set<String> LOCKING =
      Set.of("lock", "lockInterruptibly", "readLock", "writeLock");

  private static final Set<String> VALUES =
      Set.of("java/lang/String", "java/lang/Integer", "java/lang/Long", "java/lang/Class");

  private static final String INDIRECT =
      "(java/util/concurrent/atomic/\\w+FieldUpdater|java/lang/invoke/VarHandle|sun/misc/Unsafe)\\..*|java/lang/reflect/Field\\.[gs]et(Int|Long|Boolean|Double)?";

  private static final Pattern UNCONTROLLED =
      Pattern.compile(
          "java/util/concurrent/((locks/StampedLock|CyclicBarrier|Phaser|Exchanger)\\.\\w+|locks/LockSupport\\.park|.*\\.(hasQueuedThreads?|get(Wait)?QueueLength|hasWaiters|getActiveCount|getQueue|getPoolSize|get(Completed)?TaskCount|hasWaitingConsumer|getWaitingConsumerCount|transfer|tryTransfer))");

  private static final Pattern SHUTDOWN =
      Pattern.compile(
          "java/util/concurrent/\\w*(ExecutorService|PoolExecutor|ForkJoinPool)\\.(shutdown|shutdownNow|close)");

  private static final Pattern UPDATE =
      Pattern.compile(
          "java/util/concurrent/atomic/\\w+\\.((update|accumulate)AndGet|getAnd(Update|Accumulate))");

  private final String className;
  private final int firstFreeLocal;

  /** In a constructor, {@code this} cannot be passed on until its super constructor has run. */
  private boolean isUninitialised;

  private int newObjects;

  private AccessRewriter(MethodVisitor next, String className, MethodNode method) {
    super(Opcodes.ASM9, next);
    this.className = className;
    this.firstFreeLocal = method.maxLocals;
    this.isUninitialised = method.name.equals("<init>");
  }

  public static byte[] rewrite(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
            if (name.equals("<clinit>") || (access & Opcodes.ACC_BRIDGE) != 0) {
              return next;
            }
            // The method is read whole first, to learn which locals are free.
            return new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, exceptions) {
              @Override
              public void visitEnd() {
                accept(new AccessRewriter(next, reader.getClassName(), this));
              }
            };
          }
        },
        0);
    return writer.toByteArray();
  }

  private void emit(int... opcodes) {
    for (int opcode : opcodes) {
      super.visitInsn(opcode);
    }
  }

  private void use(int... copyToTop) {
    emit(copyToTop);
    Call.of(Accesses.class, "use", "(Ljava/lang/Object;)V").emit(mv);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (opcode != Opcodes.PUTFIELD || !isUninitialised || !owner.equals(className)) {
      if (opcode == Opcodes.GETFIELD) {
        emit(Opcodes.DUP);
      } else if (opcode != Opcodes.PUTFIELD) {
        emit(Opcodes.ACONST_NULL);
      } else if (Type.getType(descriptor).getSize() == 1) {
        emit(Opcodes.DUP2, Opcodes.POP);
      } else {
        emit(Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2);
      }
      super.visitLdcInsn(name);
      boolean writes = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
      Call.of(Accesses.class, writes ? "write" : "read", "(Ljava/lang/Object;Ljava/lang/String;)V")
          .emit(mv);
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
      use(Opcodes.DUP2, Opcodes.POP);
    } else if (opcode == Opcodes.LASTORE || opcode == Opcodes.DASTORE) {
      use(Opcodes.DUP2_X2, Opcodes.POP2, Opcodes.DUP2_X2, Opcodes.POP);
    } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      use(Opcodes.DUP_X2, Opcodes.POP, Opcodes.DUP2_X1, Opcodes.POP);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    newObjects += opcode == Opcodes.NEW ? 1 : 0;
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean isConstructor = name.equals("<init>");
    if (isConstructor && newObjects > 0) {
      newObjects--;
    } else if (isConstructor) {
      isUninitialised = false;
    }
    if (owner.startsWith("java/util/concurrent/")) {
      beforeConcurrent(owner + "." + name, descriptor);
    }
    if (opcode == Opcodes.INVOKEVIRTUAL && (owner + "." + name).matches(INDIRECT)) {
      Call.of(Accesses.class, "indirectly", "()V").emit(mv);
    } else if (opcode != Opcodes.INVOKESTATIC
        && descriptor.startsWith("()")
        && name.matches("stream|parallelStream|spliterator|iterator")) {
      emit(Opcodes.DUP);
      Call.of(Accesses.class, "walk", "(Ljava/lang/Object;)V").emit(mv);
    } else if (!owner.startsWith("dev/testlab/internal/hooks/") && !LOCKING.contains(name)) {
      Type[] types = Type.getArgumentTypes(descriptor);
      int[] locals = Plan.store(mv, types, firstFreeLocal);
      if (opcode != Opcodes.INVOKESTATIC
          && owner.matches("java/util/.*Map")
          && descriptor.startsWith("(Ljava/lang/Object;")
          && name.matches("compute.*|merge|put.*|remove|replace")) {
        emit(Opcodes.DUP);
        super.visitVarInsn(Opcodes.ALOAD, locals[0]);
        Call.of(Accesses.class, "change", "(Ljava/lang/Object;Ljava/lang/Object;)V").emit(mv);
      } else if (opcode != Opcodes.INVOKESTATIC && !isConstructor && !VALUES.contains(owner)) {
        use(Opcodes.DUP);
      }
      for (int i = 0; i < types.length; i++) {
        super.visitVarInsn(types[i].getOpcode(Opcodes.ILOAD), locals[i]);
        // A method of this very class has its own hooks.
        if (types[i].getSort() >= Type.ARRAY
            && !VALUES.contains(types[i].getInternalName())
            && !owner.equals(className)) {
          use(Opcodes.DUP);
        }
      }
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  private void beforeConcurrent(String method, String descriptor) {
    if (UNCONTROLLED.matcher(method).matches()) {
      super.visitLdcInsn(method.substring(method.lastIndexOf('/') + 1));
      Call.of(Accesses.class, "uncontrolled", "(Ljava/lang/String;)V").emit(mv);
    } else if (SHUTDOWN.matcher(method).matches()) {
      emit(Opcodes.DUP);
      Call.of(Accesses.class, "shutDown", "(Ljava/lang/Object;)V").emit(mv);
    } else if (UPDATE.matcher(method).matches()) {
      Type[] types = Type.getArgumentTypes(descriptor);
      Type function = types[types.length - 1];
      super.visitLdcInsn(function);
      Call.of(
              Accesses.class,
              "repeatable",
              "(Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;")
          .emit(mv);
      super.visitTypeInsn(Opcodes.CHECKCAST, function.getInternalName());
    }
  }
}
