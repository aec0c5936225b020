package kemudi.app.doctor.pods;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Watch;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// What is said of a pod from its status and Events alone, as to a caller who may see nothing else.
class PodWalkTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  private static final String PROBED =
      "readinessProbe: {httpGet: {path: /, port: 80}, periodSeconds: 10, failureThreshold: 3}";

  record Row(String name, Pod pod, List<Event> events, String code, String evidence) {
    Row saying(String reason, String message) {
      Event event =
          Event.EMPTY
              .withReason(reason)
              .withMessage(message)
              .withLastTimestamp(NOW)
              .withInvolvedObject(ObjectReference.EMPTY.withFieldPath("spec.containers{app}"));
      return new Row(name, pod, List.of(event), code, evidence);
    }

    Row gives(String wanted, String words) {
      return new Row(name, pod, events, wanted, words);
    }

    Row with(UnaryOperator<Pod> change) {
      return new Row(name, change.apply(pod), events, code, evidence);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Row> sound() {
    return List.of(
        row("just created", "", "state: {waiting: {reason: ContainerCreating}}"),
        row("still starting", PROBED, running(8))
            .saying("Unhealthy", "Readiness probe failed: connection refused"),
        row("warming up", PROBED, running(8))
            .saying("Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503"),
        row(
            "one old restart",
            "",
            running(900) + ", ready: true, restartCount: 1, lastState: " + exit(1, "Error", 901)),
        row(
            "one new restart",
            "",
            running(1) + ", ready: true, restartCount: 1, lastState: " + exit(1, "Error", 2)),
        row(
            "crashed until its database came",
            "",
            running(40) + ", ready: true, restartCount: 4, lastState: " + exit(1, "Error", 60)),
        row(
            "its machine restarted twice",
            "",
            running(1) + ", ready: true, restartCount: 2, lastState: " + exit(255, "Unknown", 2)),
        row("succeeded", "", "state: " + exit(0, "Completed", 5))
            .with(pod -> pod.editStatus(status -> status.withPhase("Succeeded"))),
        row("terminating", "", looping(1, "Error"))
            .with(pod -> pod.editMetadata(metadata -> metadata.withDeletionTimestamp(NOW))),
        row("mounted at last", "", running(1) + ", ready: true")
            .saying(
                "FailedMount",
                "MountVolume.SetUp failed for volume \"v\" : secret \"s\" not found"));
  }

  static List<Row> broken() {
    return List.of(
        pull(
                "429",
                "unexpected status code https://r.example/v2/web/manifests/1: 429 Too Many Requests")
            .gives("registry-rate-limited", "r.example"),
        pull(
                "no name",
                "failed to do request: Head \"https://r.example/v2/web/manifests/1\": dial tcp: lookup r.example: no such host")
            .gives("registry-name-unknown", "r.example"),
        pull(
                "refused",
                "failed to do request: Head \"https://r.example/v2/\": dial tcp 192.0.2.1:443: connect: connection refused")
            .gives("registry-unreachable", "192.0.2.1:443"),
        pull(
                "expired",
                "tls: failed to verify certificate: x509: certificate has expired or is not yet valid")
            .gives("registry-untrusted", "has expired"),
        pull(
                "no login",
                "pull access denied, repository does not exist or may require authorization: authorization failed: no basic auth credentials")
            .gives("pull-secret-missing", "has no pull secret"),
        pull(
                "absent secret",
                "pulling from host r.example failed with status code [manifests 1]: 401 Unauthorized")
            .with(PodWalkTest::withPullSecret)
            .saying(
                "FailedToRetrieveImagePullSecret",
                "Unable to retrieve some image pull secrets (cred)")
            .gives("pull-secret-missing", "cred is not in namespace shop"),
        pull("wrong secret", "401 Unauthorized")
            .with(PodWalkTest::withPullSecret)
            .gives("pull-secret-wrong", "cred"),
        pull("no tag", "r.example/web:1: not found").gives("image-not-found", "r.example/web:1"),
        pull("no variant", "no match for platform in manifest: not found")
            .gives("image-wrong-cpu", "no variant"),
        row(
                "bad name",
                "",
                "state: {waiting: {reason: InvalidImageName, message: invalid reference format}}")
            .gives("image-name-invalid", "not the name"),
        row("no folder", "", "state: {waiting: {reason: ContainerCreating}}")
            .saying(
                "FailedMount",
                "MountVolume.SetUp failed for volume \"v\" : hostPath type check failed: /srv/x is not a directory")
            .gives("host-path-missing", "/srv/x"),
        row("no sandbox", "", "state: {waiting: {reason: ContainerCreating}}")
            .saying("FailedCreatePodSandBox", "no IP addresses available")
            .gives("sandbox-failed", "no IP addresses"),
        row(
                "no key",
                "",
                "state: {waiting: {reason: CreateContainerConfigError, message: \"couldn't find key url in Secret shop/db\"}}")
            .gives("key-missing", "url of secret/db"),
        row("never ready", PROBED, running(90))
            .saying("Unhealthy", "Readiness probe failed: connection refused")
            .gives("readiness-probe-failing", "connection refused"),
        row("wrong path", PROBED, running(2))
            .saying("Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 404")
            .gives("readiness-probe-failing", "GET / on port 80"),
        row("hook", "lifecycle: {postStart: {exec: {command: [x]}}}", looping(137, "Error"))
            .saying("FailedPostStartHook", "exited with 9")
            .gives("hook-failed", "exited with 9"),
        row("crash", "", looping(139, "Error")).gives("container-crashed", "segmentation fault"),
        row(
                "between crashes",
                "",
                running(1) + ", ready: true, restartCount: 4, lastState: " + exit(1, "Error", 60))
            .gives("container-crashed", "code 1"),
        row("no server", "", looping(0, "Completed"))
            .gives("container-ends", "always started again"),
        row("no limit", "", looping(137, "OOMKilled")).gives("out-of-memory", "no memory limit"),
        failed("Evicted", "The node was low on resource: ephemeral-storage.")
            .gives("evicted-by-node", "ephemeral-storage"),
        failed("Evicted", "Usage of EmptyDir volume \"v\" exceeds the limit \"1Mi\".")
            .gives("storage-limit-passed", "1Mi"),
        failed("OutOfcpu", "Node didn't have enough resource: cpu")
            .gives("pod-rejected", "OutOfcpu"),
        row("finalizer", "", "")
            .with(
                pod ->
                    pod.editMetadata(
                        metadata ->
                            metadata
                                .withDeletionTimestamp(NOW.minusSeconds(90))
                                .withFinalizers(List.of("a.example/b"))))
            .gives("deletion-stuck", "a.example/b"));
  }

  @ParameterizedTest
  @MethodSource("sound")
  void givesNoAlarm(Row row) {
    Trail trail = walk(row);

    assertThat(trail.findings()).isEmpty();
    assertThat(trail.doubts()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("broken")
  void namesTheOneFault(Row row) {
    List<Finding> findings = walk(row).findings();

    assertThat(findings).extracting(finding -> finding.code().text()).containsExactly(row.code());
    assertThat(findings.getFirst().cause()).contains(row.evidence());
    assertThat(PodWalk.looksWell(row.pod(), NOW)).isFalse();
  }

  static List<Arguments> mendable() {
    String notFound =
        "state: {waiting: {reason: RunContainerError, message: 'exec: \"%s\": executable file not found in $PATH'}}";
    return List.of(
        Arguments.of(
            row(
                "words in one item",
                "command: [httpd -f], args: [-v]",
                notFound.formatted("httpd -f")),
            "\"command\":[\"httpd\",\"-f\",\"-v\"]"),
        Arguments.of(
            row("a script in one item", "args: [a && b]", notFound.formatted("a && b")),
            "\"command\":[\"sh\",\"-c\",\"a && b\"]"),
        Arguments.of(
            row(
                "thousandths of a byte",
                "resources: {limits: {memory: 128m}}",
                "state: {waiting: {reason: CreateContainerConfigError, message: Cannot set memory.max}}"),
            "\"memory\":\"128Mi\""),
        Arguments.of(
            row("HTTPS to a plain port", PROBED, running(90))
                .saying("Unhealthy", "Readiness probe failed: Failed to create SSL connection"),
            "\"scheme\":\"HTTP\""),
        Arguments.of(
            row(
                    "no curl in the image",
                    "ports: [{containerPort: 80, protocol: TCP}], readinessProbe: {exec: {command: [curl]}}",
                    running(90))
                .saying("Unhealthy", "Readiness probe failed: executable file not found in $PATH"),
            "\"exec\":null,\"tcpSocket\":{\"port\":80}"));
  }

  @ParameterizedTest
  @MethodSource("mendable")
  void theFixKeepsWhatWasMeant(Row row, String patch) {
    assertThat(walk(row).findings())
        .singleElement()
        .extracting(Finding::fix)
        .asString()
        .contains(patch);
  }

  @Test
  void aPodOrAJobIsMadeAnewAndAStatefulSetLosesItsOldPod() {
    JsonObject change = JsonObject.of("hostname", "it's");
    Suspect pod = new Suspect("pod", "shop", "db-0");

    assertThat(Workload.of(pod).patch(change))
        .isEqualTo(
            "kubectl -n shop get pod/db-0 -o json | kubectl patch --local -f - -o json -p '{\"spec\":{\"hostname\":\"it'\\''s\"}}' | kubectl replace --force -f -");
    assertThat(Workload.of(new Suspect("job", "shop", "db")).patch(change))
        .contains("\"selector\":null", "replace --force");
    assertThat(
            new Workload(new Suspect("statefulset", "shop", "db"), Optional.of(pod)).patch(change))
        .startsWith("kubectl -n shop patch statefulset/db")
        .endsWith("&& kubectl -n shop delete pod/db-0");
  }

  private static Trail walk(Row row) {
    Client eventsAlone =
        new Client() {
          @Override
          public JsonObject send(Call call) {
            if (!call.type().equals(Event.TYPE)) {
              throw ApiException.of(403, "Forbidden", "forbidden");
            }
            return JsonObject.of("items", JsonArray.from(row.events(), Event::json))
                .with("metadata", JsonObject.of("resourceVersion", "1"));
          }

          @Override
          public Watch watch(Call call) {
            throw new UnsupportedOperationException();
          }
        };
    try (Sight sight = new Sight(eventsAlone, InstantSource.fixed(NOW))) {
      return PodWalk.of(sight, row.pod());
    }
  }

  private static Row row(String name, String container, String status) {
    String yaml =
        """
        metadata: {name: web, namespace: shop, uid: u, creationTimestamp: "%s"}
        spec: {nodeName: a, restartPolicy: Always, containers: [{name: app, image: "r.example/web:1", %s}]}
        status: {phase: Running, containerStatuses: [{name: app, containerID: "%s", %s}]}
        """
            .formatted(
                NOW.minusSeconds(1000), container, status.contains("startedAt") ? "c" : "", status);
    return new Row(name, Pod.TYPE.view(YamlReader.readObject(yaml)), List.of(), "", "");
  }

  private static Row pull(String name, String error) {
    String message =
        "failed to pull and unpack image \"r.example/web:1\": failed to resolve reference \"r.example/web:1\": "
            + error;
    return row(
        name, "", "state: {waiting: {reason: ErrImagePull, message: " + Json.of(message) + "}}");
  }

  private static Row failed(String reason, String message) {
    return row(message, "", "")
        .with(
            pod ->
                pod.editStatus(
                    status -> status.withPhase("Failed").withReason(reason).withMessage(message)));
  }

  private static Pod withPullSecret(Pod pod) {
    return pod.editSpec(
        spec -> spec.addToImagePullSecrets(LocalObjectReference.EMPTY.withName("cred")));
  }

  private static String running(int seconds) {
    return "started: true, state: {running: {startedAt: \"" + NOW.minusSeconds(seconds) + "\"}}";
  }

  private static String looping(int code, String reason) {
    return "restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}, lastState: "
        + exit(code, reason, 5);
  }

  /// A run of one second, which ended this long ago.
  private static String exit(int code, String reason, int ago) {
    return "{terminated: {exitCode: %d, reason: %s, startedAt: \"%s\", finishedAt: \"%s\"}}"
        .formatted(code, reason, NOW.minusSeconds(ago + 1L), NOW.minusSeconds(ago));
  }
}
