package kemudi.app.doctor.workloads;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.app.doctor.Doctor;
import kemudi.app.doctor.Target;
import kemudi.app.doctor.notices.PodNotices;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.Taints;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Faults that the real scheduler, controllers and admission report, on a server with one node.
class WorkloadWalksTest {
  private final TestCluster cluster = new TestCluster();

  @BeforeEach
  void addANode() {
    cluster.server.create(
        Node.TYPE,
        """
        metadata: {name: a, labels: {kubernetes.io/hostname: a}}
        status:
          allocatable: {cpu: "2", memory: 1Gi, pods: "10"}
          conditions: [{type: Ready, status: "True"}]
        """);
    eventually(() -> assertThat(cluster.get(Node.TYPE, "a").spec().taints()).isEmpty());
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aTaintIsNamedAndTolerated() {
    cluster.edit(
        Node.TYPE,
        "a",
        node ->
            node.editSpec(spec -> spec.addToTaints(Taints.of("x", "NoSchedule").withValue("y"))));
    deploy(1, "", "");

    Finding finding = await("taint-not-tolerated");

    assertThat(finding.cause()).contains("Node a has the taint x=y:NoSchedule");
    paste(finding);
    awaitScheduled(1);
  }

  @Test
  void aCordonIsTheRootOfThePodsThatWait() {
    cluster.edit(Node.TYPE, "a", node -> node.editSpec(spec -> spec.withUnschedulable(true)));
    deploy(2, "", "");

    assertThat(await("node-cordoned").fix()).isEqualTo("kubectl uncordon node/a");
  }

  @Test
  void aMistypedNodeSelectorIsCorrected() {
    cluster.edit(
        Node.TYPE, "a", node -> node.editMetadata(metadata -> metadata.putInLabels("disk", "ssd")));
    deploy(1, "nodeSelector: {disk: sdd}", "");
    Finding finding = await("no-node-matches");
    assertThat(finding.fix()).contains("{\"disk\":\"ssd\"}");
    paste(finding);
    awaitScheduled(1);
  }

  @Test
  void aNodeNameOfNoNodeIsTakenOut() {
    deploy(1, "nodeName: b", "");
    Finding finding = await("no-node-matches");
    assertThat(finding.cause()).contains("nodeName is b, but the nodes are a");
    paste(finding);
    eventually(
        () ->
            assertThat(cluster.list(Pod.TYPE, "app=web"))
                .anyMatch(pod -> pod.spec().nodeName().equals("a")));
  }

  @Test
  void aCronJobIsJudgedByItsLatestJob() {
    CronJob nightly =
        cluster.server.create(
            CronJob.TYPE,
            "{metadata: {name: c, namespace: default}, spec: {schedule: '* * * * *', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, nodeSelector: {x: z}, containers: [{name: c, image: i}]}}}}}}");
    Doctor doctor = new Doctor(cluster.client, cluster.server.timers());
    Target target = Target.parse("cronjob/" + nightly.name(), "default");
    assertThat(doctor.examine(target).exitCode()).isEqualTo(Diagnosis.HEALTHY);
    cluster.advanceUntil(
        Duration.ofSeconds(5), () -> assertThat(cluster.list(Job.TYPE, "")).isNotEmpty());
    eventually(
        () ->
            assertThat(doctor.examine(target).causes())
                .extracting(Finding::fix)
                .anyMatch(fix -> fix.startsWith("kubectl -n default patch cronjob/c")));
  }

  @Test
  void requestsAreSummed() {
    deploy(2, "", "resources: {requests: {cpu: 1500m}}");

    assertThat(await("requests-do-not-fit").cause())
        .contains("requests 1500m of cpu", "a has 2, of which other pods request 1500m");
  }

  @Test
  void aRollingUpdateThatWaitsForItsOwnHostPortIsToldToRecreate() {
    deploy(1, "", "ports: [{containerPort: 80, hostPort: 8000}]");
    awaitScheduled(1);
    cluster.runAll("app=web");
    changeTheTemplate();

    Finding finding = await("host-port-taken");

    assertThat(finding.cause()).contains("8000/TCP", "rolling update");
    paste(finding);
    eventually(() -> assertThat(causes()).isEmpty());
  }

  @Test
  void aRequiredAntiAffinityIsNamed() {
    deploy(
        2,
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}",
        "");

    Finding finding = await("placement-rule-unmet");

    assertThat(finding.cause()).contains("app=web by kubernetes.io/hostname");
  }

  @Test
  void aQuotaIsNamedAndRaisedByWhatIsMissing() {
    cluster.server.create(
        ResourceQuota.TYPE,
        "{metadata: {name: few, namespace: default}, spec: {hard: {pods: '1'}}}");
    eventually(
        () -> assertThat(cluster.get(ResourceQuota.TYPE, "few").status().used()).isNotEmpty());
    deploy(3, "", "");

    await("quota-exceeded");

    eventually(
        () ->
            assertThat(causes().getFirst().fix())
                .isEqualTo(
                    "kubectl -n default patch resourcequota/few -p '{\"spec\":{\"hard\":{\"pods\":\"3\"}}}'"));
  }

  @Test
  void anAbsentPriorityClassIsTakenOut() {
    deploy(1, "priorityClassName: nope", "");

    paste(await("pod-refused"));

    awaitScheduled(1);
  }

  @Test
  void aRolloutIsAFaultOnlyWhileItIsHeldBack() {
    deploy(1, "", "");
    awaitScheduled(1);
    assertThat(causes()).isEmpty();
    cluster.runAll("app=web");
    cluster.edit(Deployment.TYPE, "web", web -> web.editSpec(spec -> spec.withPaused(true)));
    assertThat(causes()).isEmpty();
    changeTheTemplate();

    assertThat(await("rollout-paused").fix())
        .isEqualTo("kubectl -n default rollout resume deployment/web");
    cluster.edit(Deployment.TYPE, "web", web -> web.editSpec(spec -> spec.withPaused(false)));
    awaitScheduled(2);
    assertThat(causes()).isEmpty();
  }

  @Test
  void aJobThatSucceededAtItsSecondTryIsNoFault() {
    cluster.server.create(
        Job.TYPE,
        "{metadata: {name: j, namespace: default}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}");
    for (String phase : List.of("Failed", "Succeeded")) {
      cluster.advanceUntil(
          Duration.ofSeconds(1),
          () -> assertThat(cluster.list(Pod.TYPE, "")).anyMatch(PodFacts::isActive));
      Pod pod =
          cluster.list(Pod.TYPE, "").stream().filter(PodFacts::isActive).findFirst().orElseThrow();
      cluster.editStatus(
          Pod.TYPE, pod.name(), each -> each.editStatus(status -> status.withPhase(phase)));
    }
    eventually(() -> assertThat(JobCheck.hasEnded(cluster.get(Job.TYPE, "j"))).isTrue());

    assertThat(causes()).isEmpty();
  }

  @Test
  void aFailedBuildSaysWhatToLookAt() {
    Build build =
        Build.TYPE
            .named(new ObjectKey("shop", "web-1"))
            .editStatus(
                status ->
                    status
                        .withPhase("Failed")
                        .withReason("FetchSourceFailed")
                        .withMessage("No branch mian"));

    assertThat(new BuildCheck(build).examine().toString())
        .contains("BUILD_FAILED", "No branch mian", "URL and ref", "logs web-1-build");
  }

  @Test
  void anEventTellsOfAFaultOnceAndNothingOfNodes() {
    deploy(1, "", "resources: {requests: {cpu: 512}}");
    await("requests-do-not-fit");

    for (int term = 0; term < 2; term++) {
      try (PodNotices notices = new PodNotices(cluster.server.context())) {
        notices.start();
        cluster.advanceUntil(
            Duration.ofSeconds(3),
            () -> assertThat(cluster.events("RequestsDoNotFit")).isNotEmpty());
      }
    }

    assertThat(cluster.events("RequestsDoNotFit"))
        .singleElement()
        .asString()
        .contains("requests 512 of cpu")
        .doesNotContain("a has 2");
  }

  private void deploy(int replicas, String pod, String container) {
    cluster.server.create(
        Deployment.TYPE,
        """
        metadata: {name: web, namespace: default}
        spec:
          replicas: %d
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: web, %s}], %s}
        """
            .formatted(replicas, container, pod));
  }

  private void changeTheTemplate() {
    cluster.client.patch(
        Deployment.TYPE,
        new ObjectKey("default", "web"),
        PatchType.MERGE,
        JsonReader.readObject("{\"spec\":{\"template\":{\"spec\":{\"hostname\":\"new\"}}}}"));
  }

  private List<Finding> causes() {
    try (Sight sight = new Sight(cluster.client, cluster.server.timers())) {
      Diagnosis diagnosis = new Diagnosis(WorkloadWalks.ofCluster(sight));
      assertThat(diagnosis.doubts()).isEmpty();
      return diagnosis.causes();
    }
  }

  private Finding await(String code) {
    eventually(
        () ->
            assertThat(causes())
                .extracting(finding -> finding.code().text())
                .containsExactly(code));
    return causes().getFirst();
  }

  private void awaitScheduled(int count) {
    eventually(
        () ->
            assertThat(cluster.list(Pod.TYPE, "app=web"))
                .filteredOn(pod -> !pod.spec().nodeName().isEmpty())
                .hasSize(count));
  }

  private void paste(Finding finding) {
    assertThat(finding.fix()).startsWith("kubectl -n default patch deployment/web");
    cluster.client.patch(
        Deployment.TYPE,
        new ObjectKey("default", "web"),
        PatchType.STRATEGIC,
        JsonReader.readObject(finding.fix().split("'", -1)[1]));
  }
}
