package kemudi.junit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/// What users compile against. A line here may be added, but never changed or removed.
class PublicApiTest {
  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("kemudi.junit");

  @Test
  void isJustThis() {
    assertThat(
            MODULE.stream()
                .filter(type -> type.getPackageName().equals("kemudi.junit"))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .map(JavaClass::reflect)
                .flatMap(PublicApiTest::describe))
        .containsExactlyInAnyOrder(
            "KemudiTest",
            "int KemudiTest.nodes()",
            "boolean KemudiTest.clusterPerTest()",
            "Kubeconfig",
            "KemudiCluster",
            "static KemudiCluster KemudiCluster.start()",
            "static KemudiCluster KemudiCluster.start(int)",
            "java.net.URI KemudiCluster.url()",
            "java.nio.file.Path KemudiCluster.kubeconfig()",
            "io.fabric8.kubernetes.client.KubernetesClient KemudiCluster.client()",
            "void KemudiCluster.addNode(String,java.util.Map<String, String>)",
            "void KemudiCluster.stopNode(String)",
            "SimulatedPods KemudiCluster.pods(String)",
            "SimulatedPods KemudiCluster.pod(String,String)",
            "void KemudiCluster.failPulls(String)",
            "void KemudiCluster.resetPods()",
            "void KemudiCluster.close()",
            "SimulatedPods",
            "SimulatedPods SimulatedPods.container(String)",
            "void SimulatedPods.run()",
            "void SimulatedPods.runUnready()",
            "void SimulatedPods.exit(int)");
  }

  private static Stream<String> describe(Class<?> type) {
    return Stream.of(
            Stream.of(type.getName()),
            Stream.of(type.getFields()).map(field -> field.toGenericString()),
            Stream.of(type.getConstructors()).map(Executable::toGenericString),
            Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Executable::toGenericString))
        .flatMap(lines -> lines)
        .map(
            line ->
                line.replaceAll(
                    "public |abstract |synchronized |java\\.lang\\.|kemudi\\.junit\\.", ""));
  }

  @Test
  void theWiringKnowsNeitherJunitNorFabric8() {
    noClasses()
        .that()
        .resideInAPackage("kemudi.junit.internal")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("kemudi.junit", "org.junit..", "io.fabric8..")
        .check(MODULE);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(MODULE).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
  }
}
