package kemudi.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The jar that users get. Maven runs this after it has made that.
class ShadedJarIT {
  private static final String JAR = System.getProperty("shaded.jar");

  private static final String WORKLOAD =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: polite}
      spec:
        matchConstraints:
          resourceRules:
          - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}
        validations:
        - expression: object.metadata.name.matches('^please') && duration('1h') > duration('1m')
          message: say please
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: polite}
      spec: {policyName: polite, validationActions: [Deny]}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: once}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "job:1"}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: lasting}
      spec:
        containers: [{name: main, image: "web:1", readinessProbe: {tcpSocket: {port: 80}}}]
      """;

  @Test
  void holdsNothingThatCouldClashWithAnotherJar() throws IOException {
    try (ZipFile jar = new ZipFile(JAR)) {
      assertThat(
              jar.stream()
                  .filter(entry -> !entry.isDirectory())
                  .map(ZipEntry::getName)
                  .filter(
                      name ->
                          !name.matches(
                                  "kemudi/.*|META-INF/(services/kemudi\\..*|MANIFEST.MF|.*(LICENSE|NOTICE).*)")
                              || name.matches(".*\\.(so|dll|jnilib|dylib)")))
          .isEmpty();
    }
  }

  /// With no JVM flag, and with neither JUnit nor fabric8 on the class path.
  @Test
  void saysNothingAndLeavesNoThreadOrFile(@TempDir Path temporary, @TempDir Path dumps)
      throws Exception {
    Path guest = Path.of(Guest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                JAR + File.pathSeparator + guest,
                Guest.class.getName(),
                dumps.toString())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = jvm.inputReader()) {
      String kubeconfig = output.readLine();
      assertThat(kubeconfig).startsWith(temporary.toString());
      Config config = Config.fromKubeconfig(Files.readString(Path.of(kubeconfig)));
      try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
        use(client);
        client.pods().inform(); // a watch that is still open at the end
        jvm.getOutputStream().close();
        assertThat(output.lines()).isEmpty();
      }
      assertThat(jvm.waitFor()).isZero();
      assertThat(temporary).isEmptyDirectory();
    } finally {
      jvm.destroyForcibly();
    }
  }

  /// Calls on each library that is loaded late.
  private static void use(KubernetesClient client) {
    client.resourceList(WORKLOAD).serverSideApply();
    client
        .batch()
        .v1()
        .jobs()
        .withName("once")
        .waitUntilCondition(
            job -> job.getStatus().getCompletionTime() != null, 1, TimeUnit.MINUTES);
    client.pods().withName("lasting").waitUntilReady(1, TimeUnit.MINUTES);
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThatThrownBy(
                        () ->
                            client
                                .resource(
                                    new SecretBuilder()
                                        .withNewMetadata()
                                        .withGenerateName("now-")
                                        .endMetadata()
                                        .build())
                                .create())
                    .hasMessageContaining("say please"));
    assertThat(client.raw("/openapi/v3/apis/apps/v1")).contains("DeploymentSpec");
    assertThat(client.raw("/metrics")).contains("apiserver_request_total");
  }
}
