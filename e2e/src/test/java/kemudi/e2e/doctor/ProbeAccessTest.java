package kemudi.e2e.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Who may have a node's agent probe for them.
@ExtendWith(Clusters.class)
class ProbeAccessTest {
  @Test
  void aHealthyNodeGivesNoFinding(Cluster cluster) {
    assertThat(cluster.server().kemudi("doctor", "node/host1", "-o", "json").output())
        .isEqualTo("{\"findings\":[],\"unchecked\":[]}");
  }

  @Test
  void aPodIsProbedOnlyForThoseWhoCouldExecInIt(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    kubectl.run("run", "p", "--image=" + Cluster.BUSYBOX, "--", "sleep", "600");
    kubectl.run("create", "rolebinding", "v", "--clusterrole=view", "--user=viewer");
    kubectl.run("create", "rolebinding", "e", "--clusterrole=edit", "--user=editor");
    String pod = "/api/v1/namespaces/" + kubectl.namespace() + "/pods/p/exec?probe=clock";
    kubectl.run("wait", "--for=condition=Ready", "pod/p", "--timeout=120s");

    assertThat(post(cluster, "viewer", pod)).contains("Forbidden");
    // It reaches the node, where the probes of the node itself are not among those of a pod.
    assertThat(post(cluster, "editor", pod)).contains("has no probe \"clock\"");
    assertThat(post(cluster, "editor", "/api/v1/nodes/host1/proxy/probe?probe=clock"))
        .contains("Forbidden");
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  private static String post(Cluster cluster, String user, String path) {
    return cluster
        .server()
        .sh(
            "kubectl --kubeconfig /etc/kemudi/admin.kubeconfig --as \"$1\" create --raw \"$2\" -f /dev/null",
            user,
            path)
        .err();
  }
}
