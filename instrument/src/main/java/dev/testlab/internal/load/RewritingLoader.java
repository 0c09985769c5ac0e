package dev.testlab.internal.load;

import dev.testlab.internal.heap.Lambdas;
import dev.testlab.internal.hooks.Initialisers;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * Defines anew, rewritten and with assertions on, every class that a model's own loader has but the
 * JDK's, Testlab's and those of logging libraries.
 */
public final class RewritingLoader extends ClassLoader implements Initialisers.Loader {
  static {
    registerAsParallelCapable();
  }

  /** Hears of each static initialiser, on the thread that runs it. */
  public interface Listener {
    /** Returns the scope to run it in. */
    Scope scopeOf(Class<?> type, boolean isOwn);

    /** Called as it begins. The result is run once it has ended. */
    Runnable begin();

    /** Gets the static fields of a class of the user's own, once they have their first values. */
    void initialised(List<Field> statics);

    /**
     * Hears that a class may use redacted fields, and gets the values of those that are constants.
     */
    void noteRedacted(List<Object> constants);
  }

  private record Running(@Nullable Scope outerScope, int outerVariations, Runnable end) {}

  final ClassFiles files;
  final Transplant transplant = new Transplant(this);
  final CarryOver carryOver = new CarryOver(this);
  private final Listener listener;

  /** Packages that count as the user's own. Null unless own classes report their accesses. */
  private final @Nullable List<String> watched;

  private final Set<String> own = ConcurrentHashMap.newKeySet();
  private final Map<Class<?>, Running> running = new ConcurrentHashMap<>();
  private final List<String> initialised = new CopyOnWriteArrayList<>();
  private volatile @Nullable LinkageError failure;

  RewritingLoader(ClassFiles files, Listener listener, @Nullable List<String> watched) {
    super(files.source);
    this.watched = watched;
    this.files = files;
    this.listener = listener;
    setDefaultAssertionStatus(true);
  }

  /**
   * Returns why a class could not be rewritten, even if the code that wanted it went on without.
   */
  public @Nullable LinkageError failure() {
    return failure;
  }

  /** Returns the names of the user's own classes whose initialisers have run, in that order. */
  public List<String> initialised() {
    return List.copyOf(initialised);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (ClassFiles.isOfTestlab(name)) {
      return RewritingLoader.class.getClassLoader().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      Optional<ClassFiles.ClassFile> file;
      try {
        file = files.find(name);
      } catch (LinkageError e) {
        failure = e;
        throw e;
      }
      return file.isPresent() ? define(name, file.get()) : files.source.loadClass(name);
    }
  }

  private Class<?> define(String name, ClassFiles.ClassFile file) {
    boolean isOwn =
        file.isOwn() || (watched != null && watched.stream().anyMatch(name::startsWith));
    byte[] bytes = isOwn && watched != null ? files.withAccessHooks(file) : file.bytes();
    if (isOwn) {
      own.add(name);
    }
    file.redacted().ifPresent(listener::noteRedacted);
    URL home = null;
    try {
      home = file.home().startsWith("file:") ? URI.create(file.home()).toURL() : null;
      if (file.url().openConnection() instanceof JarURLConnection jar && name.contains(".")) {
        describePackage(name.substring(0, name.lastIndexOf('.')), jar.getMainAttributes());
      }
    } catch (IOException | IllegalArgumentException ofAPackageThatIsThereAlready) {
      // The class works without.
    }
    // With no signers: a jar's signature was checked on reading, and is not that of these bytes.
    ProtectionDomain domain = new ProtectionDomain(new CodeSource(home, (CodeSigner[]) null), null);
    return defineClass(name, bytes, 0, bytes.length, domain);
  }

  /** Libraries read their own version from their package. */
  private void describePackage(String name, @Nullable Attributes manifest) {
    if (manifest != null && getDefinedPackage(name) == null) {
      definePackage(
          name,
          manifest.getValue(Attributes.Name.SPECIFICATION_TITLE),
          manifest.getValue(Attributes.Name.SPECIFICATION_VERSION),
          manifest.getValue(Attributes.Name.SPECIFICATION_VENDOR),
          manifest.getValue(Attributes.Name.IMPLEMENTATION_TITLE),
          manifest.getValue(Attributes.Name.IMPLEMENTATION_VERSION),
          manifest.getValue(Attributes.Name.IMPLEMENTATION_VENDOR),
          null);
    }
  }

  @Override
  public boolean isOwn(Class<?> type) {
    return type.getClassLoader() == this
        && own.contains(type.isHidden() ? Lambdas.hostOf(type) : type.getName());
  }

  /** Tells whether it has defined a class of that name, as one of the user's own. */
  public boolean isOwn(String name) {
    return own.contains(name);
  }

  @Override
  public void begin(Class<?> type) {
    Runnable end = listener.begin();
    running.put(
        type,
        new Running(
            Scopes.swap(listener.scopeOf(type, isOwn(type))), Scopes.swapVariations(0), end));
  }

  @Override
  public void end(Class<?> type, boolean hasSucceeded) {
    Running outer = running.remove(type);
    if (outer == null) {
      return;
    }
    Scopes.swap(null);
    try {
      if (hasSucceeded) {
        List<Field> statics = isOwn(type) ? CarryOver.staticsOf(type) : List.of();
        carryOver.statics(type, Scopes.swapVariations(0) > 0);
        if (isOwn(type)) {
          initialised.add(type.getName());
          listener.initialised(statics);
        }
      }
    } finally {
      outer.end().run();
      Scopes.swapVariations(outer.outerVariations());
      Scopes.swap(outer.outerScope());
    }
  }
}
