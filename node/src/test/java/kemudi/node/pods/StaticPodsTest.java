package kemudi.node.pods;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.node.runtime.Instance;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaticPodsTest {
  private static final ObjectKey WEB = new ObjectKey("default", "web-node");
  private static final String YAML =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {version: one}}
      spec:
        containers: [{name: a, image: app, imagePullPolicy: Never}]
      """;

  @AutoClose private TestNode node;
  private Path file;

  @BeforeEach
  void start(@TempDir Path root) {
    node = new TestNode(root);
    node.api.put(
        Node.TYPE
            .named(ObjectKey.cluster("node"))
            .editMetadata(metadata -> metadata.withUid("uid-node")));
    file = node.layout.config().resolve("kubernetes/manifests/web.manifest");
  }

  private void inTime(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(10))
        .ignoreException(NoSuchElementException.class)
        .untilAsserted(
            () -> {
              node.timers.advance(Duration.ofMillis(200));
              assertions.run();
            });
  }

  private Pod mirror() {
    return node.api.all(Pod.TYPE).getFirst();
  }

  private List<Instance> running(ObjectKey key) {
    return node.runtime.observe(node.context.pods().find(key).orElseThrow().uid()).alive();
  }

  private Instance awaitMirrored(String version) {
    inTime(
        () -> {
          assertThat(mirror().labels()).containsEntry("version", version);
          assertThat(mirror().status().phase()).isEqualTo("Running");
        });
    return running(WEB).getFirst();
  }

  @Test
  void aFileIsAPodWithAMirrorUntilItIsChangedOrRemoved() throws IOException {
    Files.write(file, ("\uFEFF" + YAML.replace("\n", "\r\n")).getBytes(UTF_8));
    Files.writeString(file.resolveSibling(".web.swp"), YAML.replace("web", "hidden"));
    Instance first = awaitMirrored("one");
    assertThat(node.api.all(Pod.TYPE)).extracting(Pod::key).containsExactly(WEB);
    assertThat(mirror().controller().orElseThrow().uid()).isEqualTo("uid-node");
    assertThat(mirror().spec().restartPolicy()).isEqualTo("Always");

    node.api.delete(mirror(), DeleteOptions.EMPTY.withGracePeriodSeconds(30L));
    inTime(() -> assertThat(mirror().isDeleting()).isFalse());
    assertThat(awaitMirrored("one").id()).isEqualTo(first.id());

    String uid = mirror().annotations().get(PodFacts.MIRROR);
    Files.writeString(file, YAML.replace("one", "two"));
    assertThat(awaitMirrored("two").id()).isNotEqualTo(first.id());
    assertThat(node.runtime.observe(uid).alive()).isEmpty();

    Files.delete(file);
    inTime(() -> assertThat(node.api.all(Pod.TYPE)).isEmpty());
    assertThat(node.context.pods().list()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      'kind: Pod'              | 'kind: [Pod'                                   | line
      'kind: Pod'              | 'kind: Deployment'                             | kind Pod
      'image: app, '           | ''                                             | has no image
      'name: a,'               | 'name: ../a,'                                  | container's name
      'imagePullPolicy: Never' | 'envFrom: [{secretRef: {name: s}}]'            | cannot use secretRef
      'imagePullPolicy: Never' | 'volumeMounts: [{name: v, mountPath: /v}]'     | not among the volumes
      """)
  void aBrokenFileIsReportedAndItsPodRunsOnThroughARestart(String good, String bad, String why)
      throws IOException {
    Files.writeString(file, YAML);
    Instance before = awaitMirrored("one");
    Files.writeString(file, YAML.replace(good, bad));
    inTime(
        () ->
            assertThat(node.events())
                .anyMatch(
                    event -> event.startsWith("InvalidStaticPod: " + file) && event.contains(why)));
    node.stop();
    node.start();
    assertThat(node.context.pods().find(WEB).orElseThrow().isDeleting()).isFalse();
    assertThat(awaitMirrored("one").id()).isEqualTo(before.id());
  }

  @Test
  void aCopyOfAFileAndAFolderThatIsMadeAgainChangeNothing() throws IOException {
    SafeFiles.deleteTree(file.getParent().getParent());
    SafeFiles.write(file, YAML);
    Instance before = awaitMirrored("one");
    Files.writeString(file.resolveSibling("a-backup"), YAML.replace("one", "old"));
    inTime(
        () -> assertThat(node.events()).anyMatch(event -> event.contains("a-backup is ignored")));
    assertThat(awaitMirrored("one").id()).isEqualTo(before.id());
  }

  @Test
  void aDaemonThatStartsWithTheServerAwayRunsFilesAndRestartsContainers() throws IOException {
    Pod bound = node.api.put(Manifests.pod("{restartPolicy: Always, containers: [{name: a}]}"));
    inTime(() -> assertThat(mirror().status().phase()).isEqualTo("Running"));
    Instance before = running(bound.key()).getFirst();
    node.stop();
    node.api.away = true;
    node.runtime.stopContainer(before.id(), Duration.ZERO);
    Files.writeString(file, YamlReader.readObject(YAML).toString(), StandardCharsets.UTF_16);
    node.start();

    inTime(() -> assertThat(running(WEB)).hasSize(1));
    inTime(() -> assertThat(running(bound.key()).getFirst().id()).isNotEqualTo(before.id()));
    node.api.away = false;
    inTime(
        () ->
            assertThat(node.api.all(Pod.TYPE))
                .extracting(pod -> pod.status().phase())
                .containsExactly("Running", "Running"));
  }
}
