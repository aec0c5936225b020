package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;

/// One namespace, and the pods and Services that network tests put in it.
record Shop(Kubectl kubectl) {
  static Shop in(Cluster cluster) {
    return new Shop(cluster.kubectl().inNewNamespace());
  }

  /// Starts a pod that serves its own name on port 8080, and its client's address at
  /// `/cgi-bin/client`.
  Place pod(Host host, String name, String app, String... morePorts) {
    kubectl.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s, labels: {app: %s}}
        spec:
          nodeName: %s
          terminationGracePeriodSeconds: 0
          containers:
          - name: web
            image: %s
            ports: [{name: http, containerPort: 8080}, %s]
            command:
            - sh
            - -c
            - |
              cd /tmp; mkdir cgi-bin; hostname >index.html; head -c 2000000 /dev/zero >large
              printf '#!/bin/sh\\necho; echo $REMOTE_ADDR' >cgi-bin/client; chmod +x cgi-bin/client
              exec httpd -f -p 0.0.0.0:8080
        """
            .formatted(name, app, host.name(), Cluster.BUSYBOX, String.join(",", morePorts)));
    kubectl.run("wait", "--for=condition=Ready", "pod/" + name, "--timeout=60s");
    Place pod = Place.ofPod(host, kubectl.field("pod/" + name, "{.status.podIP}"));
    eventually(() -> assertThat(pod.get("localhost:8080")).isEqualTo(name));
    return pod;
  }

  /// Makes or changes a Service in front of the pods of the app of its name, and returns its
  /// address.
  String service(String name, String spec) {
    kubectl.apply(
        "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {app: %s}, %s}}"
            .formatted(name, name, spec)
            .transform(Shop::document));
    return kubectl.field("service/" + name, "{.spec.clusterIP}");
  }

  String nodePort(String service) {
    return kubectl.field("service/" + service, "{.spec.ports[0].nodePort}");
  }

  void policy(String name, String spec) {
    kubectl.apply(
        document(
            "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %s}, spec: {%s}}"
                .formatted(name, spec)));
  }

  void set(String setting, String value) {
    kubectl
        .in("kube-system")
        .attempt("create", "configmap", "kemudi-settings"); // unless it is there
    kubectl
        .in("kube-system")
        .run(
            "patch",
            "configmap",
            "kemudi-settings",
            "--patch",
            "{\"data\": {\"%s\": \"%s\"}}".formatted(setting, value));
  }

  String nameOf(String service) {
    return service + "." + kubectl.namespace() + ".svc.cluster.local";
  }

  String events() {
    return kubectl.run("get", "events", "-o", "jsonpath={.items[*].message}");
  }

  /// kubectl takes what begins with a brace for JSON.
  private static String document(String flowStyle) {
    return "---\n" + flowStyle;
  }
}
