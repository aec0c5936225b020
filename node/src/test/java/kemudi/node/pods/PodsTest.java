package kemudi.node.pods;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.node.pods.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.core.PodStatus;
import kemudi.model.api.core.Secret;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.node.RuntimeClass;
import kemudi.model.build.BuildPods;
import kemudi.model.object.ObjectKey;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.PodGroups;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodsTest {
  private static final ObjectKey WEB = new ObjectKey("shop", "web");
  private static final String ONE = "containers: [{name: a}]";

  @TempDir Path root;
  private TestNode node;

  @BeforeEach
  void start() {
    node = new TestNode(root);
  }

  @AfterEach
  void stop() {
    node.close();
  }

  private static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(5))
        .ignoreException(NoSuchElementException.class)
        .untilAsserted(assertions);
  }

  /// Lets time pass, a second at a time, until the assertions hold.
  private void inTime(ThrowingRunnable assertions) {
    eventually(
        () -> {
          node.timers.advance(Duration.ofSeconds(1));
          assertions.run();
        });
  }

  private PodStatus status() {
    return node.api.all(Pod.TYPE).getFirst().status();
  }

  private ContainerStatus container() {
    return status().containerStatuses().getFirst();
  }

  private String ready() {
    return status().conditions().stream()
        .filter(each -> each.type().equals("Ready"))
        .findFirst()
        .orElseThrow()
        .status();
  }

  private void awaitReady() {
    eventually(() -> assertThat(ready()).isEqualTo("True"));
  }

  private void awaitWaiting(String reason) {
    eventually(() -> assertThat(container().state().waitingOrEmpty().reason()).isEqualTo(reason));
  }

  @Test
  void runsAPodWithNoTimePassing() {
    node.api.put(
        pod("containers: [{name: a, resources: {requests: {cpu: 500m}, limits: {memory: 1Mi}}}]"));
    awaitReady();
    assertThat(status().phase()).isEqualTo("Running");
    assertThat(status().podIP()).isEqualTo("10.244.0.1");
    assertThat(container().containerID()).isEqualTo("fake://container2");
    assertThat(node.limits).containsEntry("uid-web", new PodGroups.Limits(512, 0, 1 << 20));
    eventually(
        () ->
            assertThat(node.events())
                .contains("Created: Created container: a", "Started: Started container a"));
  }

  @Test
  void deletionRunsTheHookThenLeavesNothing() {
    node.api.put(pod("containers: [{name: a, lifecycle: {preStop: {exec: {command: [drain]}}}}]"));
    awaitReady();
    node.api.delete(Pod.TYPE, WEB, DeleteOptions.EMPTY.withGracePeriodSeconds(20L));
    eventually(() -> assertThat(node.layout.data().resolve("pods")).isEmptyDirectory());
    assertThat(node.api.all(Pod.TYPE)).isEmpty();
    assertThat(node.hooks).containsExactly("drain");
    assertThat(node.runtime.stops).containsExactly("a 20");
    assertThat(node.runtime.survey()).isEmpty();
    assertThat(node.limits).isEmpty();
    assertThat(node.admitted).isEmpty();
    assertThat(node.logs.root().resolve("pods")).isEmptyDirectory();
    assertThat(node.logs.root().resolve("containers")).isEmptyDirectory();
  }

  @Test
  void aCrashLoopBacksOffAcrossARestartOfTheDaemon() {
    node.api.put(pod(ONE));
    awaitReady();
    node.runtime.exit("a", 1);
    eventually(() -> assertThat(container().restartCount()).isEqualTo(1));
    node.stop();
    node.runtime.exit("a", 2);
    node.start();
    awaitWaiting("CrashLoopBackOff");
    assertThat(container().lastState().terminatedOrEmpty().exitCode()).isEqualTo(2);
    inTime(() -> assertThat(node.runtime.running()).containsExactly("a#2"));
  }

  @Test
  void aNewDaemonAdoptsPodsAndWritesNothing() {
    node.api.put(
        pod(
            "containers: [{name: a, lifecycle: {postStart: {exec: {command: [greet]}}}, readinessProbe: {exec: {command: [ok]}, initialDelaySeconds: 5}}]"));
    inTime(() -> assertThat(ready()).isEqualTo("True"));
    node.stop();
    PodStatus before = status();
    node.start();
    eventually(
        () -> assertThat(node.pods.report(WEB).orElseThrow().over(before)).isEqualTo(before));
    assertThat(node.runtime.running()).containsExactly("a#0");
    assertThat(node.hooks).containsExactly("greet");
  }

  @Test
  void anOrphanIsRemovedOnlyOnceTheServerHasAnswered() {
    node.api.put(pod(ONE));
    awaitReady();
    node.stop();
    node.api.delete(Pod.TYPE, WEB, DeleteOptions.EMPTY);
    node.api.away = true;
    node.start();
    Awaitility.await()
        .during(Duration.ofMillis(200))
        .until(() -> node.runtime.running().size() == 1);
    node.api.away = false;
    eventually(() -> assertThat(node.runtime.survey()).isEmpty());
  }

  @Test
  void containersRestartWhileTheServerIsAway() {
    node.api.put(pod(ONE));
    awaitReady();
    node.api.away = true;
    node.runtime.exit("a", 1);
    eventually(() -> assertThat(node.runtime.running()).containsExactly("a#1"));
    node.api.away = false;
    inTime(() -> assertThat(container().restartCount()).isEqualTo(1));
  }

  @Test
  void afterARebootThePodInitializesAgain() {
    node.api.put(pod("{initContainers: [{name: i}], containers: [{name: a}]}"));
    eventually(() -> node.runtime.exit("i", 0));
    awaitReady();
    node.stop();
    node.runtime.reboot();
    node.start();
    eventually(() -> assertThat(node.runtime.running()).containsExactly("i#1"));
    node.runtime.exit("i", 0);
    eventually(() -> assertThat(node.runtime.running()).containsExactly("a#1"));
  }

  @Test
  void whatFollowsAFailedInitContainerStillWaits() {
    node.api.put(
        pod("{restartPolicy: Never, initContainers: [{name: i}], containers: [{name: a}]}"));
    eventually(() -> node.runtime.exit("i", 1));
    eventually(() -> assertThat(status().phase()).isEqualTo("Failed"));
    awaitWaiting("PodInitializing");
  }

  @Test
  void aPodIsUnreadyWhileItIsBeingBroughtBack() {
    node.api.put(pod(ONE));
    awaitReady();
    node.runtime.sandboxGate = new CompletableFuture<>();
    node.runtime.reboot();
    eventually(() -> assertThat(ready()).isEqualTo("False"));
    node.runtime.sandboxGate.complete(true);
    awaitReady();
    assertThat(status().podIP()).isEqualTo("10.244.0.3");
    assertThat(node.admitted).containsEntry("uid-web", "10.244.0.3");
  }

  @Test
  void aSlowStartIsToldOfBeforeItEnds() {
    node.runtime.sandboxGate = new CompletableFuture<>();
    node.api.put(pod(ONE));
    try {
      inTime(
          () ->
              assertThat(container().state().waitingOrEmpty().reason())
                  .isEqualTo("ContainerCreating"));
    } finally {
      node.runtime.sandboxGate.complete(true);
    }
    awaitReady();
  }

  @Test
  void aSandboxGetsTheNodesSeccompProfile() {
    node.api.put(pod(ONE));
    awaitReady();
    assertThat(node.runtime.lastSandbox.getLinux().getSecurity().getSeccomp())
        .extracting(Cri.Profile::getType, Cri.Profile::getLocalhostRef)
        .containsExactly(Cri.Profile.Type.LOCALHOST, "/sandbox.json");
  }

  @Test
  void aSandboxOfARuntimeClassGetsTheRuntimesOwnProfile() {
    node.api.put(RuntimeClass.TYPE.named(ObjectKey.cluster("vm")).withHandler("kata"));
    node.api.put(pod("{runtimeClassName: vm, containers: [{name: a}]}"));
    awaitReady();
    assertThat(node.runtime.lastSandbox.getLinux().getSecurity().getSeccomp().getType())
        .isEqualTo(Cri.Profile.Type.RUNTIME_DEFAULT);
  }

  @Test
  void aJobEndsItsSidecarsAndSucceeds() {
    node.api.put(
        pod(
            "{restartPolicy: Never, initContainers: [{name: s1, restartPolicy: Always}, {name: s2, restartPolicy: Always}], containers: [{name: a}]}"));
    awaitReady();
    node.runtime.exit("a", 0);
    eventually(() -> assertThat(status().phase()).isEqualTo("Succeeded"));
    assertThat(node.runtime.stops).containsExactly("s2 30", "s1 30");
    assertThat(status().podIP()).isEqualTo("10.244.0.1");
  }

  @Test
  void aFailedPullBacksOffAndIsTriedAgainWithItsSecret() {
    node.api.put(
        Secret.TYPE
            .named(new ObjectKey("shop", "login"))
            .putInData(
                ".dockerconfigjson",
                "{\"auths\": {\"r.test\": {\"auth\": \"bWU6cHc=\"}}}".getBytes(UTF_8)));
    node.api.put(
        pod("{imagePullSecrets: [{name: login}], containers: [{name: a, image: r.test/x}]}"));
    awaitWaiting("ErrImagePull");
    node.timers.advance(Duration.ofSeconds(4));
    node.pods.wakeAll();
    awaitWaiting("ImagePullBackOff");
    assertThat(node.runtime.pulls).containsExactly("r.test/x as me");
    node.runtime.remoteImages.add("r.test/x");
    inTime(() -> assertThat(ready()).isEqualTo("True"));
  }

  @Test
  void noPodCanReplaceTheImageOfSandboxesAndBuilds() {
    node.runtime.remoteImages.add(BuildPods.IMAGE);
    node.api.put(
        pod("containers: [{name: a, imagePullPolicy: Always, image: '" + BuildPods.IMAGE + "'}]"));
    awaitWaiting("ErrImagePull");
    assertThat(node.runtime.pulls).isEmpty();
  }

  @Test
  void alwaysPullsForEachStart() {
    node.runtime.remoteImages.add("app");
    node.api.put(pod("containers: [{name: a, imagePullPolicy: Always}]"));
    awaitReady();
    node.runtime.exit("a", 0);
    eventually(() -> assertThat(node.runtime.running()).containsExactly("a#1"));
    assertThat(node.runtime.pulls).containsExactly("app", "app");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers: [{name: a, image: other, imagePullPolicy: Never}]    | ErrImageNeverPull          | pull policy of Never
      containers: [{name: a, image: private}]                          | ErrImagePull               | not yours
      containers: [{name: a, securityContext: {runAsNonRoot: true}}]   | CreateContainerConfigError | image will run as root
      {hostUsers: false, containers: [{name: a}]}                      | CreateContainerConfigError | hostUsers: false
      """)
  void saysWhyAContainerWaits(String spec, String reason, String message) {
    node.runtime.localImages.add("private");
    node.api.put(pod(spec));
    awaitWaiting(reason);
    assertThat(container().state().waitingOrEmpty().message()).contains(message);
    assertThat(node.runtime.running()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers: [{name: a, resources: {requests: {cpu: "3"}}}]                           | OutOfcpu
      {securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}, containers: [{name: a}]} | SysctlForbidden
      {nodeSelector: {rack: b}, containers: [{name: a}]}                                   | NodeAffinity
      {activeDeadlineSeconds: 5, containers: [{name: a}]}                                  | DeadlineExceeded
      """)
  void failsAPodWithAReason(String spec, String reason) {
    node.api.put(Node.TYPE.named(ObjectKey.cluster("node")));
    node.api.put(pod(spec));
    inTime(
        () -> assertThat(status().phase() + " " + status().reason()).isEqualTo("Failed " + reason));
    assertThat(node.runtime.running()).isEmpty();
  }

  @Test
  void aMissingSecretHoldsThePodBackUntilItAppears() {
    node.api.put(pod("containers: [{name: a, envFrom: [{secretRef: {name: s}}]}]"));
    awaitWaiting("CreateContainerConfigError");
    node.api.put(Secret.TYPE.named(new ObjectKey("shop", "s")).putInData("K", "v".getBytes(UTF_8)));
    awaitReady();
  }

  @Test
  void projectedFilesFollowTheirSources() throws IOException {
    ConfigMap settings = ConfigMap.TYPE.named(new ObjectKey("shop", "c"));
    node.api.put(
        pod(
            """
        containers: [{name: a, volumeMounts: [{name: v, mountPath: /v}]}]
        volumes: [{name: v, projected: {sources: [{configMap: {name: c}}, {serviceAccountToken: {path: token, expirationSeconds: 600}}]}}]
        """));
    eventually(
        () ->
            assertThat(node.events())
                .contains(
                    "FailedMount: MountVolume.SetUp failed for volume \"v\" : configmap \"c\" not found"));
    assertThat(node.runtime.survey()).isEmpty();
    node.api.put(settings.putInData("k", "one"));
    awaitReady();
    Cri.Mount mount = node.runtime.configs.get("a").getMounts(0);
    Path folder = Path.of(mount.getHostPath());
    String token = Files.readString(folder.resolve("token"));
    assertThat(mount.getReadonly()).isTrue();
    node.api.put(settings.putInData("k", "two"));
    eventually(() -> assertThat(folder.resolve("k")).hasContent("two"));
    assertThat(folder.resolve("token")).hasContent(token);
    eventually(
        () -> {
          node.timers.advance(Duration.ofMinutes(1));
          assertThat(Files.readString(folder.resolve("token"))).isNotEqualTo(token);
        });
  }

  @Test
  void aFailedSandboxIsExplainedAndTriedAgain() {
    node.runtime.sandboxComplaint = "no addresses left";
    node.api.put(pod(ONE));
    eventually(
        () ->
            assertThat(node.events())
                .contains(
                    "FailedCreatePodSandBox: Failed to create pod sandbox: no addresses left"));
    node.runtime.sandboxComplaint = "";
    inTime(() -> assertThat(ready()).isEqualTo("True"));
  }

  @Test
  void probesGateReadinessAndKill() {
    node.failing.addAll(List.of("started", "alive"));
    node.api.put(
        pod(
            """
        restartPolicy: OnFailure
        containers:
        - name: a
          startupProbe: {exec: {command: [started]}, failureThreshold: 100000}
          readinessProbe: {exec: {command: [ready]}, failureThreshold: 2}
          livenessProbe: {exec: {command: [alive]}, failureThreshold: 2, terminationGracePeriodSeconds: 7}
        """));
    inTime(() -> assertThat(node.events()).contains("Unhealthy: Startup probe failed: no"));
    assertThat(node.events()).noneMatch(event -> event.contains("Liveness"));
    node.failing.clear();
    inTime(() -> assertThat(ready()).isEqualTo("True"));
    node.failing.add("ready");
    inTime(() -> assertThat(ready()).isEqualTo("False"));
    assertThat(node.runtime.stops).isEmpty();
    node.failing.add("alive");
    inTime(() -> assertThat(container().restartCount()).isPositive());
    assertThat(node.events())
        .contains("Killing: Container a failed liveness probe, will be restarted");
  }

  @Test
  void aFailedPostStartHookKillsItsContainer() {
    node.failing.add("greet");
    node.api.put(
        pod(
            "{restartPolicy: Never, containers: [{name: a, lifecycle: {postStart: {exec: {command: [greet]}}}}]}"));
    eventually(() -> assertThat(node.runtime.stops).containsExactly("a 30"));
    eventually(
        () -> assertThat(node.events()).contains("FailedPostStartHook: PostStartHook failed: no"));
  }

  @Test
  void aReadinessGateMustOpen() {
    node.api.put(pod("{readinessGates: [{conditionType: x/y}], containers: [{name: a}]}"));
    eventually(() -> assertThat(container().ready()).isTrue());
    assertThat(ready()).isEqualTo("False");
    node.api.put(
        node.api
            .get(Pod.TYPE, WEB)
            .editStatus(
                status ->
                    status.addToConditions(PodCondition.EMPTY.withType("x/y").withStatus("True"))));
    awaitReady();
  }

  @Test
  void mendsAStatusThatSomeoneElseChanged() {
    node.api.put(pod(ONE));
    awaitReady();
    node.api.put(
        node.api
            .get(Pod.TYPE, WEB)
            .editStatus(
                status -> status.editEachOfConditions(condition -> condition.withStatus("False"))));
    awaitReady();
  }

  @Test
  void reportsATerminationMessage() throws IOException {
    node.api.put(
        pod(
            "{restartPolicy: Never, containers: [{name: a, terminationMessagePath: /dev/termination-log}]}"));
    awaitReady();
    Files.writeString(
        Path.of(node.runtime.configs.get("a").getMountsList().getLast().getHostPath()), "goodbye");
    node.runtime.exit("a", 3);
    eventually(() -> assertThat(status().phase()).isEqualTo("Failed"));
    assertThat(container().state().terminatedOrEmpty().message()).isEqualTo("goodbye");
  }

  @Test
  void warnsOfWhatItDoesNotEnforce() {
    node.api.put(
        pod("{containers: [{name: a}], securityContext: {windowsOptions: {runAsUserName: a}}}"));
    eventually(
        () ->
            assertThat(node.events())
                .contains("NotSupported: The windowsOptions of the pod have no effect on Linux"));
  }
}
