package kemudi.app;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /// The generated views are left out: they mirror upstream's schemas, whose groups refer to each
  /// other.
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("/test-classes/")
                      && !location.contains("-tests.jar")
                      && !location.contains("/kemudi/model/api/"))
          .importPackages("kemudi.model", "kemudi.server", "kemudi.node", "kemudi.app");

  @Test
  void serverAndNodeKnowTheModelAndNeverEachOther() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("model")
        .definedBy("kemudi.model..")
        .layer("server")
        .definedBy("kemudi.server..")
        .layer("node")
        .definedBy("kemudi.node..")
        .layer("app")
        .definedBy("kemudi.app..")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("server")
        .mayOnlyAccessLayers("model")
        .whereLayer("node")
        .mayOnlyAccessLayers("model")
        .whereLayer("app")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void noPackagesDependOnEachOtherInACycle() {
    slices().matching("kemudi.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            PRODUCT.stream()
                .map(type -> type.getPackage())
                .filter(own -> !own.isAnnotatedWith(NullMarked.class))
                .map(own -> own.getName())
                .distinct())
        .isEmpty();
  }
}
