package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import kemudi.e2e.harness.Trio;
import kemudi.model.api.core.Pod;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Workloads on several machines keep answering, and keep their data, through updates, drains and
/// reboots.
@ExtendWith(Clusters.class)
class StayingUpTest {
  private static final String REDIS = "localhost:5000/redis:debian";

  /// Answers with its version. As upstream, a pod must go on serving until every node has heard
  /// that it is leaving, which is what the hook is for.
  private static final String WEB =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            terminationGracePeriodSeconds: 6
            containers:
            - name: web
              image: %s
              command: [sh, -c, "trap exit TERM; echo $VERSION >/tmp/index.html; httpd -f -p 8080 -h /tmp & wait"]
              env: [{name: VERSION, value: one}]
              readinessProbe: {httpGet: {port: 8080}, periodSeconds: 1, timeoutSeconds: 5}
              lifecycle: {preStop: {sleep: {seconds: 4}}}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, selector: {app: web}, ports: [{port: 8080}]}
      """
          .formatted(Cluster.BUSYBOX);

  private Kubectl shared;

  private Kubectl startWeb(Trio trio) {
    shared = trio.kubectl().inNewNamespace();
    shared.apply(WEB);
    shared.awaitRollout("deployment/web");
    return shared;
  }

  @AfterEach
  void leave() {
    if (shared != null) {
      shared.run("delete", "namespace", shared.namespace(), "--wait=false");
    }
  }

  @Test
  void noRequestFailsThroughARollingUpdateAndItsUndo(Trio trio) {
    Kubectl kubectl = startWeb(trio);
    Host outside = trio.outside();
    String port = kubectl.field("service/web", "{.spec.ports[0].nodePort}");
    List<String> urls =
        trio.nodes().stream().map(node -> "http://" + node.address() + ":" + port).toList();
    urls.forEach(url -> eventually(() -> assertThat(outside.fetch(url)).isEqualTo("one")));

    String log = "/run/" + kubectl.namespace();
    outside.write(log, "");
    outside.start(
        "sh",
        "-c",
        "while [ -e $0 ]; do curl --silent --show-error --fail --max-time 10 $1 2>&1; sleep 0.05; done >>$0",
        log,
        String.join(" ", urls));
    try {
      eventually(() -> assertThat(outside.read(log)).contains("one"));
      kubectl.run("set", "env", "deployment/web", "VERSION=two");
      awaitOnly("two", kubectl, outside, log);
      kubectl.run("rollout", "undo", "deployment/web");
      awaitOnly("one", kubectl, outside, log);
      assertThat(outside.read(log).lines().distinct()).containsExactly("one", "two");
    } finally {
      outside.run("rm", log);
    }
  }

  /// Waits until the old pods are gone, and the latest answers are all of one version.
  private static void awaitOnly(String version, Kubectl kubectl, Host client, String log) {
    kubectl.awaitRollout("deployment/web");
    eventually(() -> assertThat(kubectl.list(Pod.TYPE, "app=web")).hasSize(2));
    eventually(() -> assertThat(client.run("tail", log).output().lines()).containsOnly(version));
  }

  @Test
  void aBudgetHoldsADrainUntilItIsLoosened(Trio trio) {
    Kubectl kubectl = startWeb(trio);
    kubectl.run("create", "pdb", "web", "--selector=app=web", "--min-available=2");
    eventually(
        () -> assertThat(kubectl.field("pdb/web", "{.status.currentHealthy}")).isEqualTo("2"));
    Pod held = kubectl.list(Pod.TYPE, "app=web").getFirst();
    String node = held.spec().nodeName();
    String ours = "--pod-selector=app=web,drained=" + kubectl.namespace();
    kubectl.run("label", "pod", held.name(), "drained=" + kubectl.namespace());
    try {
      assertThat(kubectl.attempt("drain", node, ours, "--timeout=4s").error())
          .contains("would violate the pod's disruption budget");
      assertThat(kubectl.get(Pod.TYPE, held.name()).isDeleting()).isFalse();

      kubectl.run("patch", "pdb/web", "--type=merge", "-p", "{\"spec\": {\"minAvailable\": 1}}");
      kubectl.run("drain", node, ours, "--timeout=90s");
      kubectl.awaitRollout("deployment/web");
      assertThat(kubectl.list(Pod.TYPE, "app=web"))
          .hasSize(2)
          .noneMatch(pod -> pod.name().equals(held.name()))
          .anyMatch(
              pod -> !pod.labels().containsKey("drained") && !pod.spec().nodeName().equals(node));
    } finally {
      kubectl.run("uncordon", node);
    }
  }

  @Test
  void redisKeepsItsNameAndDataThroughADeletionAndAPowerCut(Testnet net) {
    Cluster cluster = Cluster.start(net);
    Host worker = cluster.join(net.host(2));
    pushRedis(cluster.server());
    Kubectl kubectl = cluster.kubectl();
    kubectl.apply(
        """
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: redis}
        spec:
          serviceName: redis
          selector: {matchLabels: {app: redis}}
          template:
            metadata: {labels: {app: redis}}
            spec:
              nodeSelector: {kubernetes.io/hostname: host2}
              securityContext: {runAsUser: 999, fsGroup: 999}
              containers:
              - name: redis
                image: %s
                command: [redis-server, --dir, /data, --appendonly, "yes", --appendfsync, always, --protected-mode, "no"]
                volumeMounts: [{name: data, mountPath: /data}]
          volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: redis}
        spec: {clusterIP: None, selector: {app: redis}, ports: [{port: 6379}]}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: client}
        spec: {nodeName: host1, containers: [{name: c, image: %1$s, command: [sleep, "3600"]}]}
        """
            .formatted(REDIS));
    eventually(() -> assertThat(redis(kubectl, "set", "first", "1")).isEqualTo("OK"));

    kubectl.run("delete", "pod", "redis-0");
    eventually(() -> assertThat(redis(kubectl, "get", "first")).isEqualTo("1"));
    assertThat(redis(kubectl, "set", "second", "2")).isEqualTo("OK");

    net.reboot(cluster.server());
    net.reboot(worker);
    assertThat(worker.exists("/run/kemudi")).isFalse();
    cluster.server().kemudi("up").output();
    worker.kemudi("up").output();
    eventually(() -> assertThat(redis(kubectl, "mget", "first", "second")).isEqualTo("1\n2"));
    assertThat(kubectl.field("pod/redis-0", "{.status.containerStatuses[0].restartCount}"))
        .isEqualTo("1");
  }

  /// Asks from the other machine, by the pod's own name.
  private static String redis(Kubectl kubectl, String... command) {
    return kubectl
        .exec(
            "client",
            "sh",
            "-c",
            "timeout 5 redis-cli -h redis-0.redis " + String.join(" ", command))
        .output();
  }

  /// Debian's `redis-server` is a link to `redis-check-rdb`, whose package starts no service.
  private static void pushRedis(Host server) {
    server
        .sh(
            """
            root=$(mktemp -d -p /var/lib) && chmod 755 "$root" && mkdir "$root/bin"
            cp /usr/bin/redis-check-rdb "$root/bin/redis-server"
            cp /usr/bin/redis-cli "$root/bin"
            ldd "$root"/bin/* | grep -oP '/\\S+(?= \\()' | sort -u | xargs cp --parents -t "$root"
            tar -C "$root" -cf "$root.tar" .
            crane append -b "$1" -f "$root.tar" -t "$2"
            """,
            Cluster.BUSYBOX,
            REDIS)
        .output();
  }
}
