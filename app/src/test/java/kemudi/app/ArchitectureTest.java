package kemudi.app;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.http.HttpListener;
import kemudi.node.registry.api.Door;
import kemudi.server.Doors;
import kemudi.server.http.Route;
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

  /// By the poms, since `junit` is not on this class path: the launcher's build must not make it.
  @Test
  void appAndJunitEachJoinServerAndNodeAndNeverKnowEachOther() throws IOException {
    for (String module : List.of("app", "junit")) {
      assertThat(
              Pattern.compile("<artifactId>kemudi-(\\w+)<")
                  .matcher(Files.readString(Path.of("..", module, "pom.xml")))
                  .results()
                  .map(found -> found.group(1)))
          .contains("server", "node")
          .isSubsetOf(module, "model", "server", "node");
    }
  }

  @Test
  void noPackagesDependOnEachOtherInACycle() {
    slices().matching("kemudi.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void everyListenerAndRouteIsInTheTableOfDoors() throws IOException {
    Path table = Path.of("../e2e/src/test/resources/kemudi/e2e/doors.txt");
    List<String> named =
        Files.readAllLines(table).stream()
            .filter(line -> line.startsWith("["))
            .flatMap(line -> Stream.of(line.split("[\\[\\], ]+")))
            .toList();
    assertThat(
            PRODUCT.stream()
                .filter(ArchitectureTest::isDoor)
                .map(JavaClass::getSimpleName)
                .filter(name -> !named.contains(name)))
        .as("doors that need a [heading] and rows in " + table)
        .isEmpty();
  }

  private static boolean isDoor(JavaClass type) {
    boolean answers =
        Stream.of(Route.class, HttpListener.Handler.class, Door.class, Doors.Front.class)
            .anyMatch(type::isAssignableTo);
    boolean listens =
        type.getConstructorCallsFromSelf().stream()
                .anyMatch(call -> call.getTargetOwner().isEquivalentTo(HttpListener.class))
            || type.getMethodCallsFromSelf().stream()
                .anyMatch(
                    call ->
                        call.getTarget()
                            .getFullName()
                            .matches(
                                ".*(ServerSocketChannel\\.open|Vertx\\.create\\w+Server)\\(.*"));
    return (answers || listens) && !type.isInterface() && !type.isEquivalentTo(HttpListener.class);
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
