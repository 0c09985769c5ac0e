package dev.testlab.internal.runner;

import dev.testlab.Model;
import dev.testlab.internal.model.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads a user's classes with assertions on, and with {@link SetOrderRewriter} applied. */
final class ModelClassLoader extends URLClassLoader {
  final Map<String, byte[]> compiled;

  ModelClassLoader(List<Path> classpath, Map<String, byte[]> compiled) {
    super(classpath.stream().map(ModelClassLoader::url).toArray(URL[]::new), parent());
    this.compiled = compiled;
    setDefaultAssertionStatus(true);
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
    byte[] source = compiled.get(name);
    byte[] original = source != null ? source : read(name);
    byte[] rewritten = SetOrderRewriter.rewrite(original);
    if (rewritten == original && source == null) {
      return super.findClass(name);
    }
    return defineClass(name, rewritten, 0, rewritten.length);
  }

  /** Has the classes compiled in memory too, whose line numbers a report reads. */
  @Override
  public @Nullable InputStream getResourceAsStream(String path) {
    byte[] bytes = compiled.get(path.replaceFirst("\\.class$", "").replace('/', '.'));
    return bytes != null ? new ByteArrayInputStream(bytes) : super.getResourceAsStream(path);
  }

  private byte[] read(String name) throws ClassNotFoundException {
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
