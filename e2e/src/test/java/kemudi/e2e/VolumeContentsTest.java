package kemudi.e2e;

import static java.util.stream.Collectors.joining;
import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Node;
import kemudi.model.value.Quantity;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The files of each kind of volume, as containers see them. One pod mounts them all.
@ExtendWith(Clusters.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VolumeContentsTest {
  /// Where a volume's key `k` comes from, directly or through `projected`.
  record Source(String type, boolean projected) {
    String name() {
      return (projected ? "projected-" : "") + type.toLowerCase(Locale.ROOT);
    }

    /// `items` are the keys' paths and modes; without any, the key keeps its name.
    String volume(String use, String object, String mode, String... items) {
      boolean downward = type.equals("downwardAPI");
      String key = downward ? "fieldRef: {fieldPath: \"metadata.labels['k']\"}" : "key: k";
      String fields =
          (downward && items.length == 0 ? Stream.of("path: k") : Stream.of(items))
              .map(item -> "{" + key + ", " + item + "}")
              .collect(joining(", ", "items: [", "]"));
      if (!downward) {
        String field = type.equals("secret") && !projected ? "secretName" : "name";
        fields += ", %s: %s, optional: %b".formatted(field, object, !object.equals("fixed"));
      }
      return projected
          ? "{name: %s-%s, projected: {sources: [{%s: {%s}}], %s}}"
              .formatted(name(), use, type, fields, mode)
          : "{name: %s-%s, %s: {%s, %s}}".formatted(name(), use, type, fields, mode);
    }

    Stream<String> volumes() {
      Stream<String> fixed =
          Stream.of(
              volume("plain", "fixed", ""),
              volume("private", "fixed", "defaultMode: 0440"),
              volume("mapped", "fixed", "", "path: sub/open", "path: sub/closed, mode: 0400"));
      return type.equals("downwardAPI")
          ? fixed
          : Stream.concat(
              fixed, Stream.of("changed", "late", "gone").map(use -> volume(use, use, "")));
    }
  }

  private static final String OTHER_VOLUMES =
      """
      {name: disk, emptyDir: {}}
      {name: memory, emptyDir: {medium: Memory}}
      {name: self, downwardAPI: {items: SELF}}
      {name: all, projected: {sources: [{downwardAPI: {items: SELF}}, {configMap: {name: fixed}}, {secret: {name: fixed, items: [{key: k, path: s}]}}, {serviceAccountToken: {path: token}}]}}"""
          .replace(
              "SELF",
              """
              [{path: name, fieldRef: {fieldPath: metadata.name}}, \
              {path: labels, fieldRef: {fieldPath: metadata.labels}}, \
              {path: annotations, fieldRef: {fieldPath: metadata.annotations}}, \
              {path: 1-asked, resourceFieldRef: {containerName: user, resource: requests.cpu, divisor: 1m}}, \
              {path: 2-asked, resourceFieldRef: {containerName: user, resource: limits.cpu, divisor: 1m}}, \
              {path: 3-asked, resourceFieldRef: {containerName: user, resource: requests.memory, divisor: 1Mi}}, \
              {path: 4-asked, resourceFieldRef: {containerName: user, resource: limits.memory, divisor: 1Mi}}, \
              {path: cpu, resourceFieldRef: {containerName: root, resource: limits.cpu, divisor: 1m}}, \
              {path: memory, resourceFieldRef: {containerName: root, resource: limits.memory}}]""");

  private Kubectl kubectl;
  private Kubectl neighbour;
  private Node node;

  static Stream<Source> sources() {
    return Stream.of("configMap", "secret", "downwardAPI")
        .flatMap(type -> Stream.of(new Source(type, false), new Source(type, true)));
  }

  @BeforeAll
  void startThePods(Cluster cluster) {
    kubectl = cluster.kubectl().inNewNamespace();
    neighbour = cluster.kubectl().inNewNamespace();
    node = kubectl.get(Node.TYPE, cluster.server().name());
    neighbour.apply(data("fixed", "theirs"));
    kubectl.apply(
        data("fixed", "v")
            + data("changed", "v")
            + data("gone", "v")
            + pod("plain", "")
            + pod("grouped", "fsGroup: 2000"));
    kubectl.run("wait", "--for=condition=Ready", "pods", "--all", "--timeout=120s");
  }

  @AfterAll
  void leave() {
    kubectl.run("delete", "namespace", kubectl.namespace(), neighbour.namespace(), "--wait=false");
  }

  private static String data(String name, String value) {
    return """
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: %1$s}, data: {k: %2$s}, binaryData: {raw: 3q2+7w==}}
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: %1$s}, stringData: {k: %2$s}}
        """
        .formatted(name, value);
  }

  private static String pod(String name, String security) {
    List<String> volumes =
        Stream.concat(sources().flatMap(Source::volumes), OTHER_VOLUMES.lines()).toList();
    String mounts =
        Stream.of(
                volumes.stream()
                    .map(
                        each ->
                            each.replaceAll(
                                "^\\{name: ([^,]+),.*", "{name: $1, mountPath: /v/$1}")),
                sources()
                    .map(Source::name)
                    .map("{name: %1$s-plain, mountPath: /sub/%1$s, subPath: k}"::formatted),
                Stream.of("{name: configmap-plain, mountPath: /etc/passwd, subPath: k}"))
            .flatMap(Function.identity())
            .collect(joining(", "));
    return """
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: %s, labels: {k: v}}
        spec:
          terminationGracePeriodSeconds: 0
          securityContext: {%s}
          volumes: [%s]
          containers:
          - {name: root, image: %4$s, command: [sleep, "3600"], volumeMounts: [%5$s]}
          - name: user
            image: %4$s
            command: [sleep, "3600"]
            volumeMounts: [%5$s]
            securityContext: {runAsUser: 1000}
            resources: {requests: {cpu: 10m, memory: 32Mi}, limits: {cpu: 1250m, memory: 64Mi}}
        """
        .formatted(name, security, String.join(", ", volumes), Cluster.BUSYBOX, mounts);
  }

  /// The words that a script prints, run in `/v`.
  private String sh(String pod, String container, String script) {
    return kubectl
        .run(
            "exec",
            pod,
            "-c",
            container,
            "--",
            "sh",
            "-ec",
            "show() { for f; do cat $f; echo; done; }; cd /v; " + script)
        .replaceAll("\\s+", " ");
  }

  @ParameterizedTest
  @MethodSource("sources")
  void filesHaveTheirContentsPathsAndModes(Source source) {
    String script =
        "set X-plain/k X-private/k X-mapped/sub/open X-mapped/sub/closed /sub/X; show $@; stat -Lc %a $@";
    assertThat(sh("plain", "root", script.replace("X", source.name())))
        .isEqualTo("v v v v v 644 440 644 400 644");
    assertThat(
            sh(
                "plain",
                "user",
                "show X-plain/k X-mapped/sub/open; test ! -r X-mapped/sub/closed"
                    .replace("X", source.name())))
        .isEqualTo("v v");
    assertThat(
            sh(
                "grouped",
                "user",
                "show X-private/k; stat -Lc '%a %g' X-private/k".replace("X", source.name())))
        .isEqualTo("v 440 2000");
  }

  @Test
  void filesFollowTheirSourcesAsTheyChangeComeAndGo() {
    assertThat(sh("plain", "root", "show *-changed/k *-gone/k; ls *-late/k 2>&- | wc -l"))
        .isEqualTo("v v v v v v v v 0");
    kubectl.apply(data("changed", "w") + data("late", "x"));
    kubectl.run("delete", "configmap,secret", "gone");
    kubectl.run("patch", "pod/plain", "-p", "metadata: {labels: {l: new}, annotations: {a: new}}");
    eventually(
        () ->
            assertThat(
                    sh(
                        "plain",
                        "root",
                        "show *-changed/k *-late/k; ls *-gone/k 2>&- | wc -l; grep -h '^[al]=' self/labels all/labels self/annotations all/annotations"))
                .isEqualTo("w w w w x x x x 0 l=\"new\" l=\"new\" a=\"new\" a=\"new\""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"self", "all"})
  void aPodReadsItsNameAndItsSizes(String volume) {
    Map<String, Quantity> allocatable = node.status().allocatable();
    assertThat(sh("plain", "root", "cd " + volume + "; show name *-asked cpu memory"))
        .isEqualTo(
            "plain 10 1250 32 64 %d %d"
                .formatted(allocatable.get("cpu").millis(), allocatable.get("memory").longValue()));
  }

  @Test
  void oneVolumeHoldsSeveralSourcesBytesAndAToken() {
    assertThat(
            sh("plain", "root", "show all/k all/s; xxd -p configmap-plain/raw; show /etc/passwd"))
        .isEqualTo("v v deadbeef v");
    for (String file :
        List.of("all/token", "/var/run/secrets/kubernetes.io/serviceaccount/token")) {
      String review =
          "---\n{apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: %s}}"
              .formatted(sh("plain", "user", "cat " + file));
      assertThat(
              kubectl
                  .attemptWithInput(
                      review, "create", "-f", "-", "-o", "jsonpath={.status.user.username}")
                  .output())
          .isEqualTo("system:serviceaccount:" + kubectl.namespace() + ":default");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "memory"})
  void anEmptyDirIsOpenToAllAndShared(String volume) {
    String write =
        "cd %s; for m in 644 666 777; do id -u >$(id -u)-$m; chmod $m $(id -u)-$m; done; "
            .formatted(volume);
    sh("plain", "user", write);
    assertThat(sh("plain", "root", write + "stat -c %a .; stat -c %u:%a *; cat 1000-644"))
        .isEqualTo("777 0:644 0:666 0:777 1000:644 1000:666 1000:777 1000");
    assertThat(sh("plain", "root", "stat -fc %T " + volume).equals("tmpfs"))
        .isEqualTo(volume.equals("memory"));
  }
}
