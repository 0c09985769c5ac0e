package dev.testlab.internal.runner;

import dev.testlab.Model;
import dev.testlab.internal.load.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model, and how a command would find it again.
 *
 * @param name a bundled name, a class name or the path of a file
 * @param source the {@code .java} file, if it came from one
 */
public record LoadedModel(
    Program program, String name, @Nullable Path source, List<Path> classpath) {
  /** Returns the bytes, by name, of the classes that were compiled from {@link #source}. */
  public Map<String, byte[]> compiled() {
    return program.type().getClassLoader() instanceof ModelClassLoader loader
        ? loader.compiled
        : Map.of();
  }

  /** For a model that a program built itself. A command finds it on that program's class path. */
  public static LoadedModel of(Model model) {
    String name =
        model.getClass().isHidden()
            ? model.getClass().getNestHost().getName()
            : model.getClass().getName();
    return new LoadedModel(Program.ofInstance(model), name, null, ModelLoader.ownClasspath());
  }

  /** Tells whether a command could build this model from its name. */
  boolean canBeLoadedByName() {
    return !program.type().isHidden()
        && Stream.of(program.type().getDeclaredConstructors())
            .anyMatch(constructor -> constructor.getParameterCount() == 0);
  }
}
