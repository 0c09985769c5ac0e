package dev.testlab.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the direction of the modules, and Testlab's internals out of its public signatures. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.testlab");

  private static String[] internal(String... names) {
    return Stream.of(names).map(name -> "dev.testlab.internal." + name).toArray(String[]::new);
  }

  @Test
  void modulesDependInOneDirection() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("api")
        .definedBy("dev.testlab", "dev.testlab.internal.api")
        .layer("state-hashing")
        .definedBy(internal("codec", "hashing", "packing", "heap"))
        .layer("instrument")
        .definedBy(internal("load", "rewrite", "hooks"))
        .layer("explorer-core")
        .definedBy(
            internal(
                "model",
                "semantics",
                "search",
                "trace",
                "explore",
                "json",
                "files",
                "sampling",
                "shrink",
                "liveness",
                "disk",
                "jvm",
                "live"))
        .layer("dpor")
        .definedBy(internal("dpor", "stateless"))
        .layer("reports")
        .definedBy(internal("reports"))
        .layer("runner")
        .definedBy(
            "dev.testlab.runner",
            "dev.testlab.internal.runner",
            "dev.testlab.internal.config",
            "dev.testlab.internal.pipeline")
        .layer("junit")
        .definedBy("dev.testlab.junit")
        .layer("cli")
        .definedBy("dev.testlab.cli")
        .layer("models")
        .definedBy("dev.testlab.models")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .whereLayer("state-hashing")
        .mayNotAccessAnyLayer()
        .whereLayer("instrument")
        .mayOnlyAccessLayers("state-hashing")
        .whereLayer("explorer-core")
        .mayOnlyAccessLayers("api", "state-hashing", "instrument")
        .whereLayer("dpor")
        .mayOnlyAccessLayers("api", "state-hashing", "instrument", "explorer-core")
        .whereLayer("reports")
        .mayOnlyAccessLayers("state-hashing", "explorer-core")
        .whereLayer("runner")
        .mayOnlyBeAccessedByLayers("cli", "junit")
        .whereLayer("junit")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("models")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
  }

  @Test
  void bundledModelsUseOnlyWhatAUserCan() {
    classes()
        .that()
        .resideInAPackage("dev.testlab.models")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.testlab", "dev.testlab.models", "java..", "org.jspecify..")
        .check(CLASSES);
  }

  @Test
  void publicSignaturesNameNothingInternal() {
    assertThat(
            CLASSES.stream()
                .filter(
                    type ->
                        List.of("dev.testlab", "dev.testlab.runner", "dev.testlab.junit")
                            .contains(type.getPackageName()))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(unit -> unit.getAllInvolvedRawTypes().stream().map(JavaClass::getName)))
        .isNotEmpty()
        .noneMatch(name -> name.contains(".internal."));
  }
}
