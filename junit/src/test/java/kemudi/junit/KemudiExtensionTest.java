package kemudi.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/// Runs small test classes as a user's build would, and looks at the clusters that they were given.
class KemudiExtensionTest {
  private static final List<Path> SEEN = new CopyOnWriteArrayList<>();

  /// Returns the messages of the failures.
  private static List<String> run(Class<?> tests) {
    SEEN.clear();
    var listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(tests)).build(),
            listener);
    assertThat(SEEN).allSatisfy(kubeconfig -> assertThat(kubeconfig.getParent()).doesNotExist());
    return listener.getSummary().getFailures().stream()
        .map(failure -> failure.getException().toString())
        .toList();
  }

  @KemudiTest
  abstract static class Base {
    static KemudiCluster shared;
  }

  static class Shared extends Base {
    @Kubeconfig private Path field;

    Shared(KemudiCluster cluster) {
      SEEN.add(cluster.kubeconfig());
    }

    @BeforeAll
    static void before() {
      SEEN.add(shared.kubeconfig());
    }

    @Test
    void parameters(
        KubernetesClient client,
        Config config,
        @Kubeconfig Path file,
        @Kubeconfig String text,
        @TempDir Path other) {
      assertThat(client.serviceAccounts().withName("default").get()).isNotNull();
      assertThat(config.getMasterUrl()).isEqualTo(shared.url() + "/");
      assertThat(file).isEqualTo(field).hasContent(text);
      assertThat(other).isEmptyDirectory();
    }

    @Nested
    class Inner {
      @Test
      void outerField() {
        SEEN.add(field);
      }
    }
  }

  @Test
  void aClassSharesOneClusterWithAllThatIsInIt() {
    assertThat(run(Shared.class)).isEmpty();
    assertThat(SEEN).hasSize(4).containsOnly(SEEN.getFirst());
    assertThat(Base.shared).isNull();
  }

  @KemudiTest(clusterPerTest = true)
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class PerTest {
    KemudiCluster field;

    @RepeatedTest(2)
    void test(KemudiCluster cluster) {
      assertThat(cluster).isSameAs(field);
    }

    @AfterEach
    void after(KemudiCluster cluster) {
      SEEN.add(cluster.kubeconfig());
    }
  }

  @Test
  void eachTestCanHaveItsOwn() {
    assertThat(run(PerTest.class)).isEmpty();
    assertThat(SEEN).hasSize(2).doesNotHaveDuplicates();
  }

  static class Failing {
    @Test
    @KemudiTest
    void test(@Kubeconfig Path file) {
      SEEN.add(file);
      throw new IllegalStateException("as planned");
    }
  }

  @Test
  void aTestThatFailsStillEndsItsCluster() {
    assertThat(run(Failing.class)).singleElement().asString().contains("as planned");
    assertThat(SEEN).hasSize(1);
  }

  @KemudiTest(clusterPerTest = true)
  static class TooEarly {
    @BeforeAll
    static void before(KemudiCluster cluster) {
      SEEN.add(cluster.kubeconfig());
    }

    @Test
    void test() {}
  }

  @KemudiTest
  static class WrongType {
    @Kubeconfig Integer number;

    @Test
    void test() {}
  }

  @Test
  void aMistakeIsExplained() {
    assertThat(run(TooEarly.class))
        .singleElement()
        .asString()
        .contains("no cluster outside a test");
    assertThat(run(WrongType.class))
        .singleElement()
        .asString()
        .contains("goes on a Path or a String", "number");
  }
}
