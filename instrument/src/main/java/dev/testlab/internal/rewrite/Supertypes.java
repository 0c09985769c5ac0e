package dev.testlab.internal.rewrite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Tells what a class extends and redacts from its class file, since loading it now could go round
 * in a circle.
 */
public final class Supertypes {
  /** Marks the name of a class in a constant pool. */
  private static final int CLASS_TAG = 7;

  private final Function<String, byte @Nullable []> classFiles;
  private final Map<String, List<String>> direct = new ConcurrentHashMap<>();
  private final Map<String, RedactedFields> redacted = new ConcurrentHashMap<>();

  /** {@code classFiles} takes a name with slashes, and gives null for a class that is not there. */
  public Supertypes(Function<String, byte @Nullable []> classFiles) {
    this.classFiles = classFiles;
  }

  static boolean isJdk(String name) {
    return name.startsWith("java/")
        || name.startsWith("javax/net/")
        || name.startsWith("com/sun/net/");
  }

  boolean isA(String name, Class<?> jdkType) {
    if (jdkType == Object.class) {
      return true;
    } else if (isJdk(name)) {
      try {
        return jdkType.isAssignableFrom(
            Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader()));
      } catch (ClassNotFoundException ofALaterJdk) {
        return false;
      }
    }
    for (String above : directlyAbove(name)) {
      if (isA(above, jdkType)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the class itself if it is the JDK's, or else the first such that it extends. */
  String nearestOfJdk(String name) {
    List<String> above = isJdk(name) ? List.of() : directlyAbove(name);
    return above.isEmpty() ? name : nearestOfJdk(above.get(0));
  }

  /** Tells whether a field that a class declares or inherits is redacted. */
  boolean isRedacted(String owner, String field) {
    return !isJdk(owner)
        && (redactedIn(owner).names.contains(field)
            || directlyAbove(owner).stream().anyMatch(above -> isRedacted(above, field)));
  }

  /**
   * Returns the redacted constants of the classes that a class file names, or nothing if those
   * redact no field. The compiler copies a constant into the code that uses it, so no hook ever
   * sees it read.
   */
  public Optional<List<Object>> redactedConstantsNear(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    char[] buffer = new char[reader.getMaxStringLength()];
    List<Object> constants = new ArrayList<>();
    boolean hasAny = false;
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == CLASS_TAG) {
        RedactedFields fields = redactedIn(reader.readUTF8(offset, buffer));
        hasAny |= !fields.names.isEmpty();
        constants.addAll(fields.constants);
      }
    }
    return hasAny ? Optional.of(constants) : Optional.empty();
  }

  private RedactedFields redactedIn(String name) {
    RedactedFields fields = redacted.get(name);
    if (fields == null) {
      byte[] classFile = isJdk(name) || name.startsWith("[") ? null : classFiles.apply(name);
      fields = RedactedFields.of(classFile == null ? null : new ClassReader(classFile));
      redacted.put(name, fields);
    }
    return fields;
  }

  /** The superclass comes first. */
  private List<String> directlyAbove(String name) {
    List<String> above = direct.get(name);
    if (above == null) {
      above = new ArrayList<>();
      byte[] classFile = name.startsWith("[") ? null : classFiles.apply(name);
      if (classFile != null) {
        ClassReader reader = new ClassReader(classFile);
        above.add(Objects.requireNonNullElse(reader.getSuperName(), "java/lang/Object"));
        above.addAll(Arrays.asList(reader.getInterfaces()));
      }
      direct.put(name, above);
    }
    return above;
  }
}
