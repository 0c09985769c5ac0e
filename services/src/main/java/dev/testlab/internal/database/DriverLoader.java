package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Driver;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one of Testlab's own drivers from a jar among its resources. So the application never sees
 * that driver, and may have another version of it.
 */
final class DriverLoader extends ClassLoader {
  private static final Map<String, Driver> DRIVERS = new ConcurrentHashMap<>();

  private final Map<String, byte[]> files = new HashMap<>();

  private DriverLoader(String jar) throws IOException {
    super(getPlatformClassLoader());
    try (ZipInputStream in =
        new ZipInputStream(
            new BufferedInputStream(
                requireNonNull(DriverLoader.class.getResourceAsStream(jar), jar)))) {
      for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
        files.put(entry.getName(), in.readAllBytes());
      }
    }
  }

  /** {@code engine} is {@code h2} or {@code postgresql}. */
  static Driver driver(String engine) {
    return DRIVERS.computeIfAbsent(engine, DriverLoader::load);
  }

  private static Driver load(String engine) {
    try {
      return (Driver)
          new DriverLoader(engine + ".jar")
              .loadClass("org." + engine + ".Driver")
              .getConstructor()
              .newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Testlab's driver for " + engine + " cannot be loaded", e);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.equals(H2Hooks.class.getName())) {
      return H2Hooks.class;
    }
    byte[] original = files.get(name.replace('.', '/') + ".class");
    if (original == null) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = H2Rewriter.rewrite(name, original);
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    byte[] bytes = files.get(name);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }
}
