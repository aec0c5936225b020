package kemudi.server.kinds;

import static kemudi.server.kinds.Variants.blamed;
import static kemudi.server.kinds.Variants.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import kemudi.model.api.core.ComponentStatus;
import kemudi.model.api.core.LimitRange;
import kemudi.model.api.core.LimitRangeItem;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The policy, storage, networking, autoscaling, flow control and device kinds, through the API.
class SampleKindsTest {
  @AutoClose private static final TestServer server = TestServer.api();

  private static Sample sample(String name) {
    return Sample.named(server, name);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "mistakes.csv", delimiter = '|', quoteCharacter = '`')
  void blamesTheFieldsThatUpstreamBlames(
      String name, String write, String pointer, String value, String fields) {
    Sample valid = sample(name);
    Sample changed = valid.with(pointer, value);
    if (write.equals("create")) {
      assertThat(blamed(changed::dryRun)).isEqualTo(fields);
    } else {
      server.client().delete(valid.type(), valid.key(), DeleteOptions.EMPTY);
      valid.create();
      assertThat(blamed(() -> changed.update(write.equals("status") ? write : "")))
          .isEqualTo(fields);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      priority | preemptionPolicy | PreemptLowerPriority
      local-volume | spec.persistentVolumeReclaimPolicy | Retain
      local-volume | status.phase | Pending
      claim | spec.volumeMode | Filesystem
      claim | spec.dataSourceRef | {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
      claim | status | {phase: Pending}
      storage-class | reclaimPolicy | Delete
      storage-class | volumeBindingMode | Immediate
      csi-driver | spec.seLinuxMount | false
      autoscaler | spec.behavior.scaleDown | {selectPolicy: Min, stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 1, periodSeconds: 30}]}
      autoscaler | spec.behavior.scaleUp.policies | [{type: Pods, value: 4, periodSeconds: 15}, {type: Percent, value: 100, periodSeconds: 15}]
      v1-autoscaler | spec.minReplicas | 1
      device-template | spec.spec.devices.requests | [{name: gpu, exactly: {deviceClassName: gpus, adminAccess: false, allocationMode: ExactCount, count: 1}}]
      """)
  void fillsInDefaults(String name, String path, String expected) {
    assertThat(sample(name).dryRun().at(path.split("\\.", -1)))
        .isEqualTo(YamlReader.readObject("value: " + expected).get("value"));
  }

  @Test
  void aContainersDefaultsFollowFromItsBounds() {
    LimitRangeItem item =
        LimitRange.TYPE.view(sample("limits").dryRun()).spec().limits().getFirst();
    assertThat(item.json().get("default"))
        .isEqualTo(YamlReader.readObject("{cpu: '1', memory: 1Gi, example.com/gpu: '2'}"));
    assertThat(item.json().get("defaultRequest"))
        .isEqualTo(
            YamlReader.readObject(
                "{cpu: 500m, memory: 1Gi, example.com/gpu: '2', ephemeral-storage: 1Mi}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      priority | 1000 false PreemptLowerPriority
      budget | 50% N/A 1
      quota | pods: 1/10 limits.cpu: 0/8
      local-volume | 5Gi RWO,ROX Retain Pending shop/data disks <unset> Filesystem
      claim | Pending disks fast Filesystem
      storage-class | example.com/disks Delete Immediate true
      attachment | csi.example.com disk one true
      csi-driver | false false false vault false Ephemeral
      ingress | edge shop.example.com 192.0.2.7,edge.example.com 80, 443
      ingress-class | example.com/edge Edge.example.com/main
      autoscaler | Deployment/web 12/10, <unknown>/30 + 3 more... 2 5 2
      v1-autoscaler | ReplicationController/web cpu: 90%/50% 1 5 1
      level | Limited 1 16 4 10
      device-claim | allocated,reserved
      """)
  void showsARow(String name, String row) {
    assertThat(sample(name).stored().row()).isEqualTo(row);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "attachment",
        "attributes-class",
        "csi-driver",
        "csi-node",
        "csi-capacity",
        "service-range",
        "flow",
        "level",
        "device-class",
        "device-claim",
        "device-template",
        "device-slice"
      })
  void aKindThatNothingActsOnSaysSo(String name) {
    assertThat(sample(name).warnings())
        .singleElement()
        .asString()
        .contains("stores this " + sample(name).type().kind() + " but does not act on it");
  }

  @Test
  void aBoundClaimGrowsButDoesNotShrinkToItsCapacity() {
    sample("storage-class").with("/metadata/name", "disks").create();
    Sample claim = sample("claim").with("/status/phase", "Bound").stored();
    String size = "/spec/resources/requests/storage";
    assertThat(blamed(() -> claim.with(size, "3Gi").update(""))).isEqualTo("-");
    assertThat(blamed(() -> claim.with(size, "2Gi").update(""))).isEqualTo("-");
    assertThat(blamed(() -> claim.with(size, "1Gi").update("")))
        .isEqualTo("spec.resources.requests.storage");
  }

  @Test
  void aClaimIsGivenAVolumeOnce() {
    Sample claim = sample("claim").stored();
    assertThat(blamed(() -> claim.with("/spec/volumeName", "first").update(""))).isEqualTo("-");
    assertThat(blamed(() -> claim.with("/spec/volumeName", "second").update(""))).isEqualTo("spec");
  }

  @Test
  void aVolumesChangeOfPhaseIsStamped() {
    Sample volume = sample("local-volume").stored();
    server.timers().advance(Duration.ofMinutes(1));
    PersistentVolume bound =
        PersistentVolume.TYPE.view(volume.with("/status", "{phase: Bound}").update("status"));
    assertThat(bound.status().lastPhaseTransitionTime())
        .isEqualTo(bound.metadata().creationTimestamp().plusSeconds(60));
  }

  @Test
  void aSystemPriorityClassCannotBeDeleted() {
    Sample system =
        sample("priority")
            .with("/metadata/name", "system-node-critical")
            .with("/value", "2000001000")
            .stored();
    assertThat(
            refusal(() -> server.client().delete(system.type(), system.key(), DeleteOptions.EMPTY))
                .code())
        .isEqualTo(403);
  }

  @Test
  void anAutoscalerLosesNothingWhenWrittenThroughV1() {
    Sample scaler = sample("autoscaler").stored();
    var type = kemudi.model.api.autoscaling.HorizontalPodAutoscaler.TYPE;
    var before = server.client().get(type, scaler.key());
    var v1 =
        server
            .client()
            .get(kemudi.model.api.autoscalingv1.HorizontalPodAutoscaler.TYPE, scaler.key());
    assertThat(v1.spec().targetCPUUtilizationPercentage()).isEqualTo(60);
    assertThat(v1.status().currentCPUUtilizationPercentage()).isEqualTo(70);

    server.client().update(v1.editSpec(spec -> spec.withMaxReplicas(9)));

    var after = server.client().get(type, scaler.key());
    assertThat(after.spec()).isEqualTo(before.spec().withMaxReplicas(9));
    assertThat(after.status()).isEqualTo(before.status());
    assertThat(after.metadata().annotations()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"not json", "7", "[7]", "[{\"type\": 7}]"})
  void anUnreadableV1AnnotationIsDropped(String text) {
    JsonObject annotations = JsonObject.of("autoscaling.alpha.kubernetes.io/metrics", text);
    assertThat(
            sample("v1-autoscaler")
                .with("/metadata/annotations", annotations.toString())
                .dryRun()
                .at("metadata", "annotations"))
        .isNull();
  }

  @Test
  void componentsAreListed() {
    assertThat(server.client().list(ComponentStatus.TYPE, Query.ALL).items())
        .extracting(ComponentStatus::name)
        .containsExactly("controller-manager", "etcd-0", "scheduler");
  }
}
