package dev.testlab.internal.rewrite;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Opcodes;

/** Reads from a class file which of its fields are marked as redacted. */
final class RedactedFields extends ClassVisitor {
  private static final String MARK = "Ldev/testlab/Redacted;";

  final Set<String> names = new HashSet<>();

  /** The values of those that are constants. */
  final List<Object> constants = new ArrayList<>();

  private RedactedFields() {
    super(Opcodes.ASM9);
  }

  static RedactedFields of(@Nullable ClassReader reader) {
    RedactedFields fields = new RedactedFields();
    if (reader != null) {
      reader.accept(fields, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }
    return fields;
  }

  @Override
  public FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    return new FieldVisitor(Opcodes.ASM9) {
      @Override
      public @Nullable AnnotationVisitor visitAnnotation(String type, boolean isVisible) {
        if (type.equals(MARK)) {
          names.add(name);
          if (value != null) {
            constants.add(value);
          }
        }
        return null;
      }
    };
  }
}
