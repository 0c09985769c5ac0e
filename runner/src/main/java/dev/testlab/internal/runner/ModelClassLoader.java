package dev.testlab.internal.runner;

import dev.testlab.Model;
import dev.testlab.internal.model.InputException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Has a user's classes as they were compiled. None of them runs here: each search rewrites them.
 */
final class ModelClassLoader extends URLClassLoader {
  final Map<String, byte[]> compiled;

  ModelClassLoader(List<Path> classpath, Map<String, byte[]> compiled) {
    super(classpath.stream().map(ModelClassLoader::url).toArray(URL[]::new), parent());
    this.compiled = compiled;
  }

  /** A build tool may keep a project's classes in a loader below Testlab's. */
  static ClassLoader parent() {
    ClassLoader own = Model.class.getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    for (ClassLoader above = context; above != null; above = above.getParent()) {
      if (above == own) {
        return context;
      }
    }
    return own;
  }

  private static URL url(Path entry) {
    try {
      return entry.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new InputException("cannot use " + entry + " on the class path", e);
    }
  }

  /** The file that the user named wins over a class of the same name elsewhere. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!compiled.containsKey(name)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = compiled.get(name);
    return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
  }

  /** Has the classes that were compiled in memory too. */
  @Override
  public @Nullable URL getResource(String path) {
    String name =
        path.endsWith(".class") ? path.substring(0, path.length() - ".class".length()) : "";
    byte[] bytes = compiled.get(name.replace('/', '.'));
    if (bytes == null) {
      return super.getResource(path);
    }
    try {
      return new URL("memory", "", -1, "/" + path, new InMemory(bytes));
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class InMemory extends URLStreamHandler {
    private final byte[] bytes;

    InMemory(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    protected URLConnection openConnection(URL url) {
      return new URLConnection(url) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() {
          return new ByteArrayInputStream(bytes);
        }
      };
    }
  }
}
