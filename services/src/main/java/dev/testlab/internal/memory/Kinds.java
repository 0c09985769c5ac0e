package dev.testlab.internal.memory;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.Lambdas;
import dev.testlab.internal.load.RewritingLoader;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.security.MessageDigest;
import java.security.Signature;
import java.text.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.transform.Transformer;
import org.jspecify.annotations.Nullable;

/** Tells the objects that hold an app's own state from those of libraries. */
final class Kinds {
  /** Hibernate hands out ids from blocks in memory, under a lock. That is state, and no cache. */
  private static final Pattern ID_POOL =
      Pattern.compile(
          "org\\.hibernate\\.id\\.(enhanced\\.\\w*Optimizer|IdentifierGeneratorHelper\\$).*");

  private static final List<Class<?>> HELPERS =
      List.of(
          Format.class,
          Matcher.class,
          MessageDigest.class,
          Signature.class,
          Mac.class,
          Cipher.class,
          Checksum.class,
          Deflater.class,
          Inflater.class,
          CharsetEncoder.class,
          CharsetDecoder.class,
          DocumentBuilder.class,
          Transformer.class,
          WeakHashMap.class);

  private static final Field[] NO_FIELDS = {};

  private final RewritingLoader loader;
  private final Map<Class<?>, Boolean> own = new HashMap<>();
  private final Map<Class<?>, Field[]> ownFields = new HashMap<>();

  Kinds(RewritingLoader loader) {
    this.loader = loader;
  }

  /** A class that a library has generated from one of the user's counts too. */
  boolean isOwn(Class<?> type) {
    Boolean known = own.get(type);
    if (known == null) {
      known =
          declaresOwnFields(type)
              || (!Heap.isJdk(type) && type.getSuperclass() != null && isOwn(type.getSuperclass()));
      own.put(type, known);
    }
    return known;
  }

  private boolean declaresOwnFields(Class<?> type) {
    return !type.isArray() && (loader.isOwn(type) || ID_POOL.matcher(type.getName()).matches());
  }

  /**
   * Tells whether it is a collection, an atomic, an array or the like, and so belongs to who holds
   * it.
   */
  static boolean isContainer(Object object) {
    Class<?> type = object.getClass();
    return object instanceof FutureTask
        || type.isArray()
        || isOpaqueHelper(object)
        || (Heap.isJdk(type)
            && !(object instanceof ThreadLocal)
            && (Heap.isOpen(type) || type.getNestHost() == CountDownLatch.class));
  }

  /** Returns the fields in which an own object or a container keeps its state. */
  Field[] stateOf(Class<?> type) {
    return ownFields.computeIfAbsent(
        type,
        unused ->
            type == CountDownLatch.class
                ? new Field[] {JdkAccess.field(type, "sync")}
                : Stream.of(fieldsOf(type))
                    .filter(
                        field ->
                            Heap.isJdk(field.getDeclaringClass())
                                || declaresOwnFields(field.getDeclaringClass()))
                    .toArray(Field[]::new));
  }

  /** A library's class may have fields of types that are not on the class path. */
  static Field[] fieldsOf(Class<?> type) {
    try {
      return Heap.fields(type);
    } catch (LinkageError e) {
      return NO_FIELDS;
    }
  }

  /** Returns what an object of a library refers to. */
  static List<@Nullable Object> referencesOf(Object object) {
    if (Proxy.isProxyClass(object.getClass())) {
      return List.of(Proxy.getInvocationHandler(object));
    } else if (object instanceof Object[] array) {
      return Arrays.asList(array);
    }
    List<@Nullable Object> references = new ArrayList<>();
    for (Field field : Heap.isOpen(object.getClass()) ? fieldsOf(object.getClass()) : NO_FIELDS) {
      if (!field.getType().isPrimitive()) {
        references.add(JdkAccess.get(field, object));
      }
    }
    return references;
  }

  /** Tells whether its text says all about it. */
  static boolean isValue(Object object) {
    Class<?> type = object.getClass();
    return object instanceof Enum
        || object instanceof Class
        || (Heap.isJdk(type)
            && !Heap.isOpen(type)
            && (object instanceof Comparable || type.getPackageName().equals("java.time")));
  }

  /** Returns a name that is the same in every JVM. */
  static String shortName(Class<?> type) {
    String name = type.isHidden() ? Lambdas.hostOf(type) : type.getName();
    return name.substring(name.lastIndexOf('.') + 1)
        .replaceFirst("\\$\\$.*", "")
        .replaceFirst(".*\\$(?=\\D)", "");
  }

  /**
   * Tells whether it is one of the JDK's tools that keep state between two calls of their methods.
   */
  static boolean isOpaqueHelper(Object object) {
    return HELPERS.stream().anyMatch(type -> type.isInstance(object));
  }

  /**
   * Tells whether it is one of the views that {@code Collections} puts around another collection.
   */
  static boolean isWrapper(Object object) {
    return object.getClass().getEnclosingClass() == Collections.class;
  }

  static boolean isSynchronized(Object object) {
    return object
        .getClass()
        .getName()
        .matches(
            "java\\.util\\.(Collections\\$Synchronized.*|Vector|Stack|Hashtable|Properties)|java\\.lang\\.StringBuffer");
  }

  /** Arrays and entries count too: each use of one is a single read or write. */
  static boolean isThreadSafe(Object object) {
    Class<?> type = object.getClass();
    while (!Heap.isJdk(type) && !type.isArray()) {
      type = type.getSuperclass();
    }
    return type.isArray()
        || type == Object.class
        || type == Record.class
        || type == Random.class
        || object instanceof Map.Entry
        || type.getName().matches("java\\.util\\.(concurrent\\.|ImmutableCollections).*");
  }
}
