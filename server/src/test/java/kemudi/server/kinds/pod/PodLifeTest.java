package kemudi.server.kinds.pod;

import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static kemudi.server.kinds.Variants.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import kemudi.model.api.core.Binding;
import kemudi.model.api.core.Pod;
import kemudi.model.api.policy.Eviction;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.selector.Selector;
import kemudi.server.TestServer;
import kemudi.server.kinds.Variants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodLifeTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final Client CLIENT = SERVER.client();
  private static final Variants<Pod> PODS =
      Variants.of(
          SERVER,
          Pod.TYPE,
          "spec: {automountServiceAccountToken: false, containers: [{name: app, image: app}]}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {} | containers: [{name: app, image: "app:2", imagePullPolicy: Always}] | -
      {} | containers: [{name: app, image: app}, {name: more, image: app}] | spec.containers
      {activeDeadlineSeconds: 9} | activeDeadlineSeconds: 8 | -
      {activeDeadlineSeconds: 9} | activeDeadlineSeconds: 10 | spec.activeDeadlineSeconds
      {tolerations: [{operator: Exists}]} | tolerations: [{key: a}] | spec.tolerations
      {} | nodeSelector: {disk: ssd} | spec
      {schedulingGates: [{name: a}]} | nodeSelector: {disk: ssd}, schedulingGates: null | -
      {} | schedulingGates: [{name: a}] | spec.schedulingGates[0].name
      """)
  void anUpdateMayChangeLittle(String spec, String change, String expected) {
    Pod pod = PODS.create("spec: " + spec);
    assertThat(blamed(() -> PODS.patch(pod, "", "spec: {" + change + "}"))).isEqualTo(expected);
  }

  @Test
  void aRefusedUpdateSaysWhatMayChangeAndWhatDid() {
    Pod pod = PODS.create("{}");
    assertThat(
            refusal(
                () ->
                    PODS.patch(
                        pod, "", "spec: {containers: [{name: app, image: app, args: [x]}]}")))
        .hasMessageContaining("may not change fields other than `spec.containers[*].image`")
        .hasMessageContaining("This update changes spec.containers[0].args.");
  }

  @Test
  void isBoundOnceAndOnlyThenDeletedGracefully() {
    Pod unbound = PODS.create("{}");
    Pod pod = PODS.create("{}");
    Binding binding = Binding.TYPE.named(pod.key()).editTarget(target -> target.withName("one"));
    CLIENT.create(binding);
    assertThat(refusal(() -> CLIENT.create(Pod.TYPE, pod.key(), "binding", binding)))
        .hasMessageContaining("already assigned to node \"one\"");
    CLIENT.delete(unbound);
    CLIENT.delete(pod);
    assertThat(CLIENT.find(Pod.TYPE, unbound.key())).isEmpty();
    assertHas(
        CLIENT.get(Pod.TYPE, pod.key()),
        "{metadata: {deletionGracePeriodSeconds: 30}, spec: {nodeName: one}}");
  }

  @Test
  void anEndedContainerStaysEnded() {
    Pod pod = PODS.create("spec: {restartPolicy: Never}");
    PODS.patch(
        pod,
        "status",
        "status: {containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}}]}");
    assertThat(
            blamed(
                () ->
                    PODS.patch(
                        pod,
                        "status",
                        "status: {qosClass: Guaranteed, containerStatuses: [{name: app, state: {running: {}}}]}")))
        .isEqualTo("status.containerStatuses[0].state status.qosClass");
  }

  @Test
  void ephemeralContainersCanOnlyBeAdded() {
    Pod pod =
        PODS.patch(
            PODS.create("{}"),
            "ephemeralcontainers",
            "spec: {hostname: other, ephemeralContainers: [{name: debug, image: sh}]}");
    assertThat(pod.spec().ephemeralContainers()).hasSize(1);
    assertThat(pod.spec().hostname()).isEmpty();
    assertThat(
            blamed(
                () -> PODS.patch(pod, "ephemeralcontainers", "spec: {ephemeralContainers: null}")))
        .isEqualTo("spec.ephemeralContainers");
  }

  @Test
  void aResizeChangesOnlySizesAndKeepsTheQosClass() {
    Pod pod =
        PODS.create(
            "spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}");
    Pod resized =
        PODS.patch(
            pod,
            "resize",
            "spec: {containers: [{name: app, image: other, resources: {requests: {cpu: 2}}}]}");
    assertHas(
        resized.spec().containers().getFirst(), "{image: app, resources: {requests: {cpu: '2'}}}");
    assertThat(resized.metadata().generation()).isEqualTo(2);
    assertThat(
            refusal(
                () ->
                    PODS.patch(
                        pod,
                        "resize",
                        "spec: {containers: [{name: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]}")))
        .hasMessageContaining("QOS Class may not change");
  }

  @Test
  void concurrentEvictionsSpendABudgetExactly() throws Exception {
    var budgets =
        Variants.of(
            SERVER, PodDisruptionBudget.TYPE, "spec: {selector: {matchLabels: {app: shop}}}");
    budgets.patch(
        budgets.create("{}"), "status", "status: {observedGeneration: 1, disruptionsAllowed: 2}");
    List<Callable<Integer>> evictions = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      Pod pod =
          PODS.patch(
              PODS.create("{metadata: {labels: {app: shop}}, spec: {nodeName: one}}"),
              "status",
              "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}");
      evictions.add(() -> evict(pod));
    }
    List<Integer> codes = new ArrayList<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (var eviction : threads.invokeAll(evictions)) {
        codes.add(eviction.get());
      }
    }
    assertThat(codes).containsExactlyInAnyOrder(201, 201, 429, 429, 429, 429);
    assertThat(
            CLIENT
                .list(Pod.TYPE, Query.in("default").withLabels(Selector.parse("app=shop")))
                .items())
        .filteredOn(Pod::isDeleting)
        .hasSize(2)
        .allMatch(pod -> PodConditions.isTrue(pod, "DisruptionTarget"));
    assertThat(evict(PODS.create("metadata: {labels: {app: shop}}")))
        .as("a pending pod costs nothing")
        .isEqualTo(201);
  }

  private static int evict(Pod pod) {
    try {
      return (int)
          CLIENT
              .create(Pod.TYPE, pod.key(), "eviction", Eviction.TYPE.named(pod.key()))
              .integer("code");
    } catch (ApiException e) {
      return e.code();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {} | 0/1 Pending 0
      {initContainerStatuses: [{name: init, state: {running: {}}}]} | 0/1 Init:0/1 0
      {initContainerStatuses: [{name: init, restartCount: 2, state: {terminated: {exitCode: 3}}}]} | 0/1 Init:ExitCode:3 2
      {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]} | 1/1 Running 0
      {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}}]} | 0/1 CrashLoopBackOff 4
      {phase: Succeeded, containerStatuses: [{name: app, state: {terminated: {reason: Completed}}}]} | 0/1 Completed 0
      """)
  void showsItsStateInOneWord(String status, String expected) {
    Pod pod =
        PODS.patch(
            PODS.create("spec: {initContainers: [{name: init, image: init}]}"),
            "status",
            "status: " + status);
    assertThat(PODS.row(pod)).isEqualTo(expected + " <none> <none> <none> <none>");
  }
}
