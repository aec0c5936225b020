package kemudi.server.admission;

import static kemudi.server.admission.Tenant.claim;
import static kemudi.server.admission.Tenant.outcome;
import static kemudi.server.admission.Tenant.pod;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.LimitRange;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.node.RuntimeClass;
import kemudi.model.api.scheduling.PriorityClass;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.api.storage.VolumeAttributesClass;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.json.Json;
import kemudi.model.json.YamlReader;
import kemudi.model.value.Quantity;
import kemudi.model.workload.Taints;
import kemudi.server.TestServer;
import kemudi.server.controllers.Samples;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BuiltInStepsTest {
  @AutoClose static final TestServer SERVER = TestServer.whole();

  private final Client client = SERVER.client();
  private final Tenant tenant = new Tenant(SERVER);

  @Test
  void aPodTakesThePriorityOfItsClassOrOfTheOneDefault() {
    PodSpec plain = tenant.create(Pod.TYPE, "a", pod("", "")).spec();
    assertThat(plain.priority() + " " + plain.preemptionPolicy())
        .isEqualTo("0 PreemptLowerPriority");
    assertThat(
            tenant.attempt(
                Pod.TYPE, "", "metadata: {generateName: b-}, " + pod("", "priorityClassName: x")))
        .isEqualTo("403 pods \"b-\" is forbidden: no PriorityClass with name x was found");
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("", "priority: 3")))
        .contains("priority (3) must not be provided", "computed 0");

    PriorityClass usual =
        tenant.create(
            PriorityClass.TYPE, "usual", "value: 7, globalDefault: true, preemptionPolicy: Never");
    PodSpec ranked = tenant.create(Pod.TYPE, "b", pod("", "")).spec();
    assertThat(
            ranked.priorityClassName() + " " + ranked.priority() + " " + ranked.preemptionPolicy())
        .isEqualTo("usual 7 Never");
    assertThat(tenant.attempt(PriorityClass.TYPE, "second", "value: 1, globalDefault: true"))
        .endsWith("PriorityClass usual is already marked as default. Only one default can exist");
    client.delete(client.update(usual.withDescription("still the default")));
  }

  @Test
  void aPodToleratesANodeThatIsDownUnlessItSaysOtherwise() {
    String own = "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]";
    assertThat(tenant.create(Pod.TYPE, "a", pod("", own)).spec().tolerations())
        .extracting(each -> each.key() + " " + each.tolerationSeconds())
        .containsExactly(Taints.NOT_READY + " null", Taints.UNREACHABLE + " 300");
  }

  @Test
  void aLimitRangeFillsInAndBounds() {
    tenant.create(
        LimitRange.TYPE,
        "range",
        """
        spec: {limits: [
          {type: Container, default: {cpu: 200m, memory: 1Gi}, defaultRequest: {cpu: 100m}, min: {cpu: 50m}, maxLimitRequestRatio: {cpu: 4}},
          {type: Pod, max: {cpu: 1}},
          {type: PersistentVolumeClaim, max: {storage: 1Gi}}]}""");
    assertThat(tenant.create(Pod.TYPE, "a", pod("", "nodeName: elsewhere")).annotations())
        .containsEntry(
            "kubernetes.io/limit-ranger",
            "LimitRanger plugin set: cpu, memory request for container app; cpu, memory limit for container app");
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("requests: {cpu: 10m}", "")))
        .isEqualTo(
            "403 pods \"b\" is forbidden: [minimum cpu usage per Container is 50m, but request is 10m, cpu max limit to request ratio per Container is 4, but provided ratio is 20.000000]");
    assertThat(tenant.attempt(PersistentVolumeClaim.TYPE, "c", claim("2Gi", "")))
        .endsWith("maximum storage usage per PersistentVolumeClaim is 1Gi, but request is 2Gi");
    Json bigger =
        YamlReader.readObject(
            "spec: {containers: [{name: app, resources: {requests: {cpu: 1}, limits: {cpu: 2}}}]}");
    assertThat(
            outcome(
                () ->
                    client.patch(Pod.TYPE, tenant.key("a"), "resize", PatchType.STRATEGIC, bigger)))
        .endsWith("maximum cpu usage per Pod is 1, but limit is 2");
  }

  @Test
  void aRuntimeClassGivesItsOverheadAndScheduling() {
    tenant.create(
        RuntimeClass.TYPE,
        "vm",
        "handler: vm, overhead: {podFixed: {cpu: 250m}}, scheduling: {nodeSelector: {kvm: 'on'}, tolerations: [{key: vm, operator: Exists}]}");
    PodSpec spec =
        tenant
            .create(
                Pod.TYPE,
                "a",
                pod(
                    "",
                    "runtimeClassName: vm, tolerations: [{key: vm, operator: Equal, value: a}]"))
            .spec();
    assertThat(spec.overhead()).containsEntry("cpu", Quantity.parse("250m"));
    assertThat(spec.nodeSelector()).containsEntry("kvm", "on");
    assertThat(spec.tolerations())
        .extracting(Toleration::operator)
        .containsExactly("Exists", "Exists", "Exists");
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("", "runtimeClassName: x")))
        .endsWith("pod rejected: RuntimeClass \"x\" not found");
    assertThat(
            tenant.attempt(
                Pod.TYPE, "b", pod("", "runtimeClassName: vm, nodeSelector: {kvm: 'off'}")))
        .contains("conflict: runtimeClass.scheduling.nodeSelector[kvm] = on");
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("", "runtimeClassName: vm, overhead: {cpu: 1}")))
        .contains("doesn't match");
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("", "overhead: {cpu: 1}")))
        .contains("without corresponding RuntimeClass");
  }

  @Test
  void aPlainRuntimeClassAddsNothingAndCountsUntilItIsDeleted() {
    RuntimeClass plain = tenant.create(RuntimeClass.TYPE, "plain", "handler: runc");
    String pod = pod("", "runtimeClassName: plain");
    assertThat(tenant.create(Pod.TYPE, "a", pod).spec().overhead()).isEmpty();
    client.delete(plain);
    assertThat(tenant.attempt(Pod.TYPE, "b", pod)).endsWith("RuntimeClass \"plain\" not found");
  }

  @Test
  void theNewestDefaultClassIsGivenToWhatNamesNone() {
    SERVER.timers().advance(Duration.ofSeconds(2));
    for (String name : List.of("a-old", "b-new")) {
      tenant.create(
          StorageClass.TYPE,
          name,
          "provisioner: p, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}");
      tenant.create(
          IngressClass.TYPE,
          name,
          "spec: {controller: a.b/c}, metadata: {annotations: {ingressclass.kubernetes.io/is-default-class: 'true'}}");
      SERVER.timers().advance(Duration.ofSeconds(2));
    }
    assertThat(
            tenant
                .create(PersistentVolumeClaim.TYPE, "a", claim("1Gi", ""))
                .spec()
                .storageClassName())
        .isEqualTo("b-new");
    assertThat(
            tenant
                .create(PersistentVolumeClaim.TYPE, "b", claim("1Gi", "storageClassName: ''"))
                .spec()
                .storageClassName())
        .isEmpty();
    assertThat(
            tenant
                .create(Ingress.TYPE, "a", "spec: {rules: [{host: a.test}]}")
                .spec()
                .ingressClassName())
        .isEqualTo("b-new");
  }

  @Test
  void aClaimGrowsOnlyIfItsClassAllows() {
    try (TestServer server = TestServer.api()) { // the binder would undo a phase that we set
      Client api = server.client();
      Tenant owner = new Tenant(server);
      StorageClass fixed = owner.create(StorageClass.TYPE, "fixed", "provisioner: p");
      PersistentVolumeClaim claim =
          owner.create(PersistentVolumeClaim.TYPE, "a", claim("1Gi", "storageClassName: fixed"));
      api.updateStatus(claim.editStatus(status -> status.withPhase("Bound")));
      Runnable grow =
          () ->
              api.patch(
                  PersistentVolumeClaim.TYPE,
                  claim.key(),
                  PatchType.MERGE,
                  YamlReader.readObject(claim("2Gi", "")));
      assertThat(outcome(grow)).endsWith("must support resize");
      api.update(fixed.withAllowVolumeExpansion(true));
      assertThat(outcome(grow)).isEqualTo("allowed");
    }
  }

  @Test
  void aDeletedClaimStaysWhileAPodUsesIt() {
    PersistentVolumeClaim used =
        tenant.create(PersistentVolumeClaim.TYPE, "used", claim("1Gi", ""));
    PersistentVolumeClaim idle =
        tenant.create(PersistentVolumeClaim.TYPE, "idle", claim("1Gi", ""));
    Pod pod =
        tenant.create(
            Pod.TYPE,
            "a",
            pod(
                "",
                "nodeName: elsewhere, volumes: [{name: v, persistentVolumeClaim: {claimName: used}}]"));
    List.of(used, idle).forEach(client::delete);
    eventually(() -> assertThat(client.find(PersistentVolumeClaim.TYPE, idle.key())).isEmpty());
    assertThat(client.get(PersistentVolumeClaim.TYPE, used.key()).metadata().finalizers())
        .containsExactly("kubernetes.io/pvc-protection");
    client.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
    eventually(() -> assertThat(client.find(PersistentVolumeClaim.TYPE, used.key())).isEmpty());
  }

  @Test
  void aDeletedAttributesClassStaysWhileAClaimNamesIt() {
    VolumeAttributesClass fast =
        tenant.create(VolumeAttributesClass.TYPE, "fast", "driverName: d, parameters: {a: b}");
    PersistentVolumeClaim claim =
        tenant.create(
            PersistentVolumeClaim.TYPE, "a", claim("1Gi", "volumeAttributesClassName: fast"));
    client.delete(fast);
    assertThat(client.get(VolumeAttributesClass.TYPE, fast.key()).isDeleting()).isTrue();
    client.delete(claim);
    eventually(() -> assertThat(client.find(VolumeAttributesClass.TYPE, fast.key())).isEmpty());
  }

  @Test
  void aNewNodesTaintIsLiftedWithNoTimePassingIfItIsReady() {
    Node node = client.create(Samples.node("fresh"));
    assertThat(node.spec().taints())
        .containsExactly(Taints.of(Taints.NOT_READY, Taints.NO_SCHEDULE));
    eventually(() -> assertThat(client.get(Node.TYPE, node.key()).spec().taints()).isEmpty());
    client.delete(node);
  }
}
