package dev.testlab.internal.load;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.hooks.Scopes;
import java.lang.reflect.Constructor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model as it was handed over: a class, an instance or a lambda. Testlab never runs that one. It
 * builds its like in a new {@link RewritingLoader} each time, so each has fresh statics.
 */
public final class Program {
  private final Class<?> type;
  private final @Nullable Object instance;
  private final ClassFiles files;

  private Program(Class<?> type, @Nullable Object instance) {
    this.type = type;
    this.instance = instance;
    this.files = ClassFiles.of(type);
  }

  /** For a class with a constructor that takes no arguments. */
  public static Program ofClass(Class<?> type) {
    return new Program(type, null);
  }

  public static Program ofInstance(Object instance) {
    return new Program(instance.getClass(), instance);
  }

  /** Returns the class as its own loader has it. */
  public Class<?> type() {
    return type;
  }

  public RewritingLoader newLoader(
      RewritingLoader.Listener listener, @Nullable List<String> watched) {
    return new RewritingLoader(files, listener, watched);
  }

  /**
   * Builds the model in {@code loader}.
   *
   * @throws NotRebuildable if the instance holds what cannot be moved there
   */
  public Object build(RewritingLoader loader) throws ReflectiveOperationException {
    if (instance == null) {
      return construct(loader);
    }
    Constructor<?>[] constructors = type.getDeclaredConstructors();
    if (type.isHidden()
        || constructors.length > 1
        || constructors[0].getParameterCount() > 0
        || Heap.fields(type).length == 0) {
      return requireNonNull(loader.transplant.copy(instance));
    }
    // Only a constructor that runs here shows that a field holds an unseeded generator, say.
    int outer = Scopes.swapVariations(0);
    Object built = construct(loader);
    loader.transplant.pair(instance, built);
    loader.carryOver.fields(instance, built, Scopes.swapVariations(outer) > 0);
    return built;
  }

  private Object construct(RewritingLoader loader) throws ReflectiveOperationException {
    return JdkAccess.open(loader.loadClass(type.getName()).getDeclaredConstructor()).newInstance();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Program program && type == program.type && instance == program.instance;
  }

  @Override
  public int hashCode() {
    return 31 * type.hashCode() + System.identityHashCode(instance);
  }
}
