package kemudi.e2e.doctor;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Many Deployments, each with one fault: doctor names them all, and its commands mend them.
@ExtendWith(Clusters.class)
class PodFaultsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String SERVE = "command: [httpd, -f, -p, '8080', -h, /tmp]";

  /// `pod` and `container` are further fields, in YAML's flow style.
  private record Fault(
      String name, String image, String pod, String container, String code, String evidence) {
    String manifest() {
      return """
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: %1$s}
          spec:
            selector: {matchLabels: {app: %1$s}}
            template:
              metadata: {labels: {app: %1$s}}
              spec: {terminationGracePeriodSeconds: 0, containers: [{name: app, image: "%2$s", %3$s}], %4$s}
          """
          .formatted(name, image, container, pod);
    }

    Optional<JsonObject> among(List<JsonObject> findings) {
      return findings.stream()
          .filter(finding -> finding.string("object").matches("\\w+/" + name + "(-.*)?"))
          .findFirst();
    }
  }

  private Host host;
  private Kubectl kubectl;
  private String repository;

  @BeforeEach
  void pushAnImage(Cluster cluster) {
    host = cluster.server();
    kubectl = cluster.kubectl().inNewNamespace();
    repository = "localhost:5000/" + kubectl.namespace() + "/app";
    host.crane(
            "mutate",
            Cluster.BUSYBOX,
            "--entrypoint",
            "sleep",
            "--cmd",
            "900",
            "-t",
            repository + ":1.0")
        .output();
  }

  @AfterEach
  void removeThePods() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  @Test
  void thePrintedCommandsMendEachFault() {
    String image = repository + ":1.0";
    List<Fault> faults =
        List.of(
            new Fault("tag", repository + ":1.9", "", "", "image-not-found", "has the tags 1.0"),
            new Fault(
                "never",
                repository + ":spare",
                "",
                "imagePullPolicy: Never",
                "image-not-on-node",
                "Its registry has it"),
            new Fault(
                "greedy",
                image,
                "",
                "resources: {requests: {cpu: 512}}",
                "requests-do-not-fit",
                "host1 has"),
            new Fault(
                "picky",
                image,
                "nodeSelector: {kubernetes.io/os: plan9}",
                "",
                "no-node-matches",
                "kubernetes.io/os=linux"),
            new Fault(
                "secret",
                image,
                "",
                "envFrom: [{secretRef: {name: login}}]",
                "secret-missing",
                "secret/login"),
            new Fault(
                "key",
                image,
                "volumes: [{name: v, configMap: {name: words, items: [{key: b, path: b}]}}]",
                "volumeMounts: [{name: v, mountPath: /v}]",
                "key-missing",
                "has only a"),
            new Fault(
                "class",
                image,
                "volumes: [{name: v, persistentVolumeClaim: {claimName: class}}]",
                "volumeMounts: [{name: v, mountPath: /v}]",
                "storage-class-missing",
                "nope"),
            new Fault(
                "locked",
                image,
                "volumes: [{name: v, emptyDir: {}}]",
                "volumeMounts: [{name: v, mountPath: /data, readOnly: true}], command: [sh, -ec, 'touch /data/x; sleep 900']",
                "volume-not-writable",
                "Read-only file system"),
            new Fault("command", image, "", "command: [nope]", "command-not-found", "\"nope\""),
            new Fault(
                "root",
                image,
                "securityContext: {runAsNonRoot: true}",
                "",
                "runs-as-root",
                "will run as root"),
            new Fault(
                "unready",
                image,
                "",
                SERVE + ", readinessProbe: {httpGet: {path: /nope, port: 8080}}",
                "readiness-probe-failing",
                "404"),
            new Fault(
                "deaf",
                image,
                "",
                SERVE + ", ports: [{containerPort: 8080}], readinessProbe: {tcpSocket: {port: 81}}",
                "readiness-probe-failing",
                "The pod listens on"),
            new Fault(
                "dead",
                image,
                "",
                SERVE
                    + ", ports: [{containerPort: 8080}], livenessProbe: {tcpSocket: {port: 81}, periodSeconds: 1}",
                "killed-by-probe",
                "port 81"),
            new Fault(
                "hungry",
                image,
                "",
                "resources: {limits: {memory: 16Mi}}, command: [sh, -ec, 'dd if=/dev/zero of=/dev/null bs=64M count=1; sleep 900']",
                "out-of-memory",
                "16Mi"),
            new Fault(
                "account",
                image,
                "serviceAccountName: robot",
                "",
                "service-account-missing",
                "robot"));
    host.crane("mutate", image, "--label", "spare=1", "-t", repository + ":spare").output();
    kubectl.run("create", "configmap", "words", "--from-literal=a=1");
    kubectl.apply(
        """
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: class}
        spec: {storageClassName: nope, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
        """);

    List<JsonObject> findings = inject(faults);

    eventually(
        () ->
            assertThat(kubectl.run("describe", "pods", "-l", "app=secret"))
                .containsOnlyOnce("SecretMissing")
                .contains("create secret generic login"));
    faults.forEach(fault -> paste(fault.among(findings).orElseThrow().string("fix")));
    faults.forEach(fault -> kubectl.awaitRollout("deployment/" + fault.name()));
    eventually(PATIENCE, () -> assertThat(doctor()).isEmpty());
  }

  @Test
  void aReusedTagIsNamedWithBothDigests() {
    String image = repository + ":1.0";
    kubectl.apply(new Fault("web", image, "", "", "", "").manifest());
    kubectl.awaitRollout("deployment/web");
    assertThat(doctor("deployment/web")).isEmpty();
    String old = host.crane("digest", image).output();
    host.crane("mutate", image, "--env", "RELEASE=2", "-t", image).output();

    JsonObject finding = doctor("deployment/web").getFirst();

    assertThat(finding.string("code")).isEqualTo("image-stale");
    assertThat(finding.string("cause")).contains(old, host.crane("digest", image).output());
    paste(finding.string("fix"));
    kubectl.awaitRollout("deployment/web");
    eventually(
        () -> assertThat(kubectl.run("exec", "deployment/web", "--", "env")).contains("RELEASE=2"));
    assertThat(doctor("deployment/web")).isEmpty();
  }

  @Test
  void whatOnlyAPersonCanMendIsNamedWithItsEvidence(Cluster cluster) {
    Kubectl other = cluster.kubectl().inNewNamespace();
    String hidden = "localhost:5000/" + other.namespace() + "/app";
    host.crane("copy", repository + ":1.0", hidden + ":unreleased").output();
    host.sh(
            """
            mkdir -p /run/mocks/bin && cd /run/mocks
            printf '\\177ELF not for this CPU' >bin/alien && chmod +x bin/alien && tar -cf layer.tar bin
            crane append --oci-empty-base -f layer.tar -t "$1"
            crane mutate --set-platform linux/s390x --entrypoint /bin/alien "$1"
            openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out chain \\
              -subj /CN=Basement -addext "subjectAltName=IP:$2"
            setsid openssl s_server -quiet -www -accept "$2:5602" -cert chain -key key </dev/null &>/dev/null &
            echo $! >pids
            setsid crane registry serve --address "$2:5601" </dev/null &>/dev/null &
            echo $! >>pids
            until (: <>"/dev/tcp/$2/5601" <>"/dev/tcp/$2/5602") 2>/dev/null; do ((SECONDS < 60)); sleep 0.1; done
            """,
            repository + ":alien",
            host.address())
        .output();
    try {
      List<JsonObject> findings =
          inject(
              List.of(
                  new Fault(
                      "alien",
                      repository + ":alien",
                      "",
                      "",
                      "image-wrong-cpu",
                      "built for linux/s390x, but node host1 is linux/"),
                  new Fault(
                      "crash",
                      repository + ":1.0",
                      "",
                      "command: [sh, -c, 'echo no database; exit 3']",
                      "container-crashed",
                      "code 3. Its last words: \"no database\""),
                  new Fault("foreign", hidden + ":1", "", "", "image-forbidden", other.namespace()),
                  new Fault(
                      "plain",
                      host.address() + ":5601/app:1",
                      "",
                      "",
                      "registry-plain-http",
                      ":5601"),
                  new Fault(
                      "private",
                      host.address() + ":5602/app:1",
                      "",
                      "",
                      "registry-untrusted",
                      "CN=Basement")));

      assertThat(findings.toString()).doesNotContain("unreleased");
      String pod =
          kubectl.run(
              "get", "pods", "-l", "app=foreign", "-o", "jsonpath={.items[0].metadata.name}");
      assertThat(
              kubectl.run(
                  "create",
                  "-f",
                  "/dev/null",
                  "--raw",
                  "/api/v1/namespaces/"
                      + kubectl.namespace()
                      + "/pods/"
                      + pod
                      + "/exec?probe=image&arguments="
                      + URLEncoder.encode("{\"container\":\"app\"}", StandardCharsets.UTF_8)))
          .contains("\"tags\":[]");
    } finally {
      host.sh("kill $(cat /run/mocks/pids); rm -r /run/mocks");
      other.run("delete", "namespace", other.namespace(), "--wait=false");
    }
  }

  @Test
  void aRegistryThatRefusesIsNamedByItsAnswer() {
    String locked = host.address() + ":5401";
    String busy = host.address() + ":5429";
    host.sh(
            """
            mkdir /run/refusers && cd /run/refusers
            cat >answer <<'END'
            while read -r line && [ ${#line} -gt 1 ]; do :; done
            printf 'HTTP/1.1 %s\\r\\nWWW-Authenticate: Basic realm=x\\r\\nContent-Length: 0\\r\\nConnection: close\\r\\n\\r\\n' "$1"
            END
            for status in '401 Unauthorized' '429 Slow Down'; do
              setsid busybox nc -ll -p "5${status%% *}" -e sh answer "$status" </dev/null &>/dev/null &
              echo $! >>pids
            done
            until (: <>/dev/tcp/127.0.0.1/5401 <>/dev/tcp/127.0.0.1/5429) 2>/dev/null; do ((SECONDS < 60)); sleep 0.1; done
            """)
        .output();
    host.kemudi("config", "set", "pull-plain-http", locked + "," + busy).output();
    try {
      inject(
          List.of(
              new Fault(
                  "locked",
                  locked + "/app:1",
                  "imagePullSecrets: [{name: login}]",
                  "",
                  "pull-secret-missing",
                  "pull secret login is not in namespace"),
              new Fault("busy", busy + "/app:1", "", "", "registry-rate-limited", "429"),
              new Fault(
                  "nameless",
                  "nowhere.invalid/app:1",
                  "",
                  "",
                  "registry-name-unknown",
                  "nowhere.invalid")));
    } finally {
      host.kemudi("config", "set", "pull-plain-http", "").output();
      host.sh("kill $(cat /run/refusers/pids); rm -r /run/refusers");
    }
  }

  @Test
  void aJobThatKeepsFailingIsNamedBeforeItGivesUp() {
    kubectl.run("create", "job", "fine", "--image=" + Cluster.BUSYBOX, "--", "true");
    kubectl.run(
        "create",
        "job",
        "bad",
        "--image=" + Cluster.BUSYBOX,
        "--",
        "sh",
        "-c",
        "echo no table; exit 4");
    kubectl.run("wait", "--for=condition=Complete", "job/fine", "--timeout=120s");
    eventually(
        PATIENCE, () -> assertThat(doctor("job/bad")).first().asString().contains("no table"));
    assertThat(kubectl.field("job/bad", "{.status.conditions}")).doesNotContain("Failed");
    assertThat(doctor("job/fine")).isEmpty();
  }

  private List<JsonObject> inject(List<Fault> faults) {
    kubectl.apply(faults.stream().map(Fault::manifest).collect(Collectors.joining("---\n")));
    List<JsonObject> findings = new ArrayList<>();
    eventually(
        PATIENCE,
        () -> {
          findings.clear();
          findings.addAll(doctor());
          assertThat(faults)
              .allSatisfy(
                  fault -> {
                    JsonObject finding = fault.among(findings).orElse(JsonObject.EMPTY);
                    assertThat(finding.string("code")).as("%s", finding).isEqualTo(fault.code());
                    assertThat(finding.string("cause")).contains(fault.evidence());
                  });
        });
    return findings;
  }

  /// The findings in this test's namespace.
  private List<JsonObject> doctor(String... target) {
    Run run =
        host.kemudi(
            Stream.concat(
                    Stream.of("doctor", "-o", "json", "-n", kubectl.namespace()), Stream.of(target))
                .toArray(String[]::new));
    return JsonReader.readObject(run.out()).array("findings").objects().stream()
        .filter(finding -> finding.string("namespace").equals(kubectl.namespace()))
        .toList();
  }

  private void paste(String fix) {
    host.sh("export KUBECONFIG=" + kubectl.kubeconfig() + "; set -o pipefail; " + fix).output();
  }
}
