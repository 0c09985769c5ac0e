package dev.testlab.internal.model;

import static java.util.Objects.requireNonNull;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.load.NotRebuildable;
import dev.testlab.internal.load.Program;
import java.lang.reflect.InvocationTargetException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a model and runs its {@code define}, and says what went wrong in either. */
record Definer(
    @Nullable Program program,
    Map<String, String> given,
    Map<String, String> recorded,
    boolean virtualTime) {
  /** {@code built} is the model if there is no program to build it from. */
  Definition define(@Nullable Model built, Instant startTime, boolean isLive) {
    Map<String, String> offered = new HashMap<>(recorded);
    offered.putAll(given);
    Variant variant;
    try {
      variant = Variant.takeFrom(offered);
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()), e);
    }
    Definition first = define(built, new Jvm(program, variant, startTime, isLive, null), offered);
    Subsystem subsystem = first.world().subsystem;
    // Only now is it known that the classes need hooks on their fields, which would slow nodes
    // down.
    return subsystem == null || program == null
        ? first
        : define(
            built,
            new Jvm(program, variant, startTime, isLive, subsystem.watchedPackages()),
            offered);
  }

  private Definition define(@Nullable Model built, Jvm jvm, Map<String, String> offered) {
    return ModelError.hidingSecrets(jvm, () -> declare(built, jvm, offered));
  }

  private Definition declare(@Nullable Model built, Jvm jvm, Map<String, String> offered) {
    Parameters values = new Parameters(offered);
    ModelSetup setup = new ModelSetup(values, jvm);
    Model model =
        ModelError.atStartUp(
            jvm,
            jvm.scopeOfDefine(),
            () -> {
              Model defined = built != null ? built : build(jvm);
              jvm.shared.define(() -> define(defined, setup));
              return defined;
            });
    values.requireUsed(
        given.keySet().stream().filter(offered::containsKey).collect(Collectors.toSet()));
    return setup.finish(model, program, virtualTime);
  }

  private Model build(Jvm jvm) {
    String name = requireNonNull(program).type().getName();
    try {
      return (Model) program.build(requireNonNull(jvm.loader()));
    } catch (NotRebuildable e) {
      throw new InputException(String.valueOf(e.getMessage()), e);
    } catch (InvocationTargetException e) {
      throw new InputException(
          "the constructor of "
              + name
              + " threw "
              + Throwables.summary(requireNonNull(e.getCause())),
          e);
    } catch (ReflectiveOperationException e) {
      throw new InputException(
          "cannot build "
              + name
              + ": a model must be a public class with a constructor that takes no arguments",
          e);
    } catch (LinkageError e) {
      throw new InputException("cannot initialise " + name + ": " + Throwables.summary(e), e);
    }
  }

  private static void define(Model model, Setup setup) {
    try {
      model.define(setup);
    } catch (InputException e) {
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      throw new InputException("the model's define method threw " + Throwables.summary(e), e);
    }
  }
}
