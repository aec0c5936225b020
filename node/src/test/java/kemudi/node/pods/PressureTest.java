package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Event;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.pods.pressure.Gauges;
import kemudi.node.pods.pressure.MachineGauges;
import kemudi.node.pods.pressure.Signal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PressureTest extends OnANode {
  private Map<String, String> conditions() {
    return node.pods.warden().conditions();
  }

  @Test
  void evictsInUpstreamsOrderAndSparesCriticalPods() {
    run("critical", "{priority: 2000000000, containers: [{name: critical}]}");
    run("modest", "containers: [{name: modest, resources: {requests: {memory: 100Mi}}}]");
    run("important", "{priority: 5, containers: [{name: important}]}");
    run("small", "containers: [{name: small}]");
    run("large", "containers: [{name: large}]");
    node.used.putAll(
        Map.of(
            "critical",
            900L << 20,
            "modest",
            90L << 20,
            "important",
            80L << 20,
            "small",
            1L << 20,
            "large",
            2L << 20));
    node.free.put(Signal.MEMORY, 50L << 20);
    inTime(() -> assertThat(status("modest").phase()).isEqualTo("Failed"));
    eventually(
        () ->
            assertThat(
                    node.api.all(Event.TYPE).stream()
                        .filter(event -> event.reason().equals("Evicted"))
                        .map(event -> event.involvedObject().name())
                        .distinct())
                .containsExactly("large", "small", "important", "modest"));
    eventually(
        () ->
            assertThat(node.runtime.stops)
                .containsExactlyInAnyOrder("large 1", "small 1", "important 1", "modest 1"));
    eventually(() -> assertThat(status("large").reason()).isEqualTo("Evicted"));
    assertThat(condition("large", "DisruptionTarget"))
        .contains(
            "TerminationByKubelet: The node was low on resource: memory. Threshold quantity: 100Mi, available: 50Mi. The pod was using 2Mi, request is 0. ");
    eventually(
        () ->
            assertThat(node.events())
                .contains("EvictionThresholdMet: Attempting to reclaim memory"));
    assertThat(node.runtime.running()).containsExactly("critical#0");
  }

  @ParameterizedTest
  @CsvSource({
    "MEMORY, MemoryPressure, 100Mi of memory, Running",
    "DISK, DiskPressure, 2Gi of disk space, Failed",
    "INODES, DiskPressure, 100k of inodes, Failed",
    "PIDS, PIDPressure, of pids, Failed"
  })
  void saysWhatIsShortAndTurnsPodsAwayMeanwhile(
      Signal signal, String condition, String words, String phaseWithRequests) {
    node.free.put(signal, 10L);
    inTime(() -> assertThat(conditions()).containsOnlyKeys(condition));
    assertThat(conditions().get(condition)).contains(words);
    node.free.clear();
    put("idle", "containers: [{name: a}]");
    put("asking", "containers: [{name: b, resources: {requests: {cpu: 1m}}}]");
    eventually(
        () ->
            assertThat(status("idle").message())
                .isEqualTo("Pod was rejected: The node had condition: [" + condition + "]. "));
    eventually(() -> assertThat(status("asking").phase()).isEqualTo(phaseWithRequests));
    inTime(() -> assertThat(conditions()).isEmpty());
  }

  @Test
  void followsTheSettings() {
    node.api.put(
        ConfigMap.TYPE
            .named(Settings.KEY)
            .withData(Map.of("eviction-disk", "0", "eviction-memory", "50%")));
    node.stop();
    node.free.putAll(Map.of(Signal.DISK, 0L, Signal.MEMORY, 1L << 30));
    node.start();
    inTime(() -> assertThat(conditions()).containsOnlyKeys("MemoryPressure"));
  }

  @Test
  void removesWhatHasEndedBeforeItEvictsAndRunsNoJobAgain() {
    run("job", "{restartPolicy: Never, containers: [{name: job}]}");
    run("web", "containers: [{name: web}]");
    node.runtime.exit("job", 0);
    eventually(
        () ->
            assertThat(node.pods.report(pod("job").key()).orElseThrow().situation().canShed())
                .isTrue());
    node.free.put(Signal.DISK, 0L);
    inTime(() -> assertThat(node.runtime.observe("job").instances()).isEmpty());
    inTime(() -> assertThat(status("web").reason()).isEqualTo("Evicted"));
    eventually(() -> assertThat(node.runtime.observe("web").instances()).isEmpty());
    assertThat(status("job").phase()).isEqualTo("Succeeded");
    assertThat(status("job").containerStatuses().getFirst().state().terminatedOrEmpty().reason())
        .isEqualTo("Completed");
  }

  @Test
  void removesOnlyUnusedImagesThatARegistryStillHas() {
    node.runtime.localImages.addAll(List.of("imported", "pulled", "withdrawn", "awaited"));
    node.runtime.pulledImages.addAll(List.of("app", "pulled", "withdrawn", "awaited"));
    node.runtime.remoteImages.addAll(List.of("app", "imported", "pulled", "awaited"));
    put("web", "{initContainers: [{name: a}], containers: [{name: b, image: awaited}]}");
    eventually(() -> assertThat(node.runtime.running()).containsExactly("a#0"));
    node.free.put(Signal.DISK, 5L << 30);
    inTime(
        () ->
            assertThat(node.events())
                .anyMatch(
                    event ->
                        event.startsWith("FreeDiskSpaceFailed")
                            && event.contains("imported")
                            && event.contains("withdrawn")));
    assertThat(node.runtime.localImages)
        .containsExactlyInAnyOrder("app", "awaited", "imported", "withdrawn");
    assertThat(conditions()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      64Ki | 1Gi  | 1Gi | 0       | Usage of EmptyDir volume "v" exceeds the limit "64Ki".
      1Gi  | 32Ki | 32Ki | 0      | Pod ephemeral local storage usage exceeds the total limit of containers 64Ki.
      1Gi  | 1Mi  | 1Gi | 2000000 | Container a exceeded its local ephemeral storage limit "1Mi".
      """)
  void holdsAPodToItsLimitsOnDisk(
      String volume, String first, String second, long layer, String message) throws IOException {
    String spec =
        """
        volumes: [{name: v, emptyDir: {sizeLimit: %s}}]
        containers:
        - {name: a, volumeMounts: [{name: v, mountPath: /v}], resources: {limits: {ephemeral-storage: %s}}}
        - {name: b, resources: {limits: {ephemeral-storage: %s}}}
        """;
    run("within", spec.formatted("1Gi", "1Gi", "1Gi"));
    run("over", spec.formatted(volume, first, second));
    byte[] noise = new byte[256 << 10];
    new Random(1).nextBytes(noise);
    Path file = Files.write(node.layout.data().resolve("pods/over/volumes/v/file"), noise);
    node.runtime.written.put("a", layer);
    inTime(() -> assertThat(status("over").message()).isEqualTo(message + " "));
    assertThat(condition("over", "DisruptionTarget")).isEmpty();
    eventually(() -> assertThat(file).doesNotExist());
    assertThat(status("within").phase()).isEqualTo("Running");
  }

  @Test
  void readsEveryLevelOfThisMachine() {
    Gauges gauges =
        new MachineGauges(Path.of("/proc"), List.of(root, root.resolve("missing")), node.timers);
    for (Signal signal : List.of(Signal.MEMORY, Signal.DISK, Signal.PIDS)) {
      assertThat(gauges.levels(signal))
          .singleElement()
          .satisfies(level -> assertThat(level.available()).isBetween(1L, level.capacity()));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "5%,2Gi | 1000 | 50",
        "' 5% , 2Gi ' | 1099511627776 | 2147483648",
        "0 | 1000 | 0",
        "100% | 7 | 7"
      })
  void aThresholdIsTheLeastOfItsParts(String text, long capacity, long expected) {
    assertThat(Setting.EVICTION_DISK.parser().apply(text).of(capacity)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "101%", "-1", "5%,", "100m", "2 GB"})
  void aWrongThresholdIsRefused(String text) {
    assertThatThrownBy(() -> Setting.EVICTION_DISK.parser().apply(text))
        .hasMessageContaining("5%,2Gi");
  }
}
