package kemudi.e2e.harness;

import java.util.stream.Stream;

/// A server that runs pods, on host 1 of a testnet.
public record Cluster(Testnet testnet) {
  /// An image of busybox that every cluster has.
  public static final String BUSYBOX = "localhost:5000/busybox:latest";

  /// Runs `up` with these options, and pushes [#BUSYBOX].
  public static Cluster start(Testnet testnet, String... options) {
    Cluster cluster = new Cluster(testnet);
    cluster
        .server()
        .kemudi(Stream.concat(Stream.of("up"), Stream.of(options)).toArray(String[]::new))
        .output();
    cluster.server().pushBusybox(BUSYBOX);
    return cluster;
  }

  /// Makes a host a worker, with these options for `join`, and returns it once it is Ready.
  public Host join(Host host, String... options) {
    host.kemudi(
            Stream.concat(Stream.of("join", token()), Stream.of(options)).toArray(String[]::new))
        .output();
    return host;
  }

  public String token() {
    return server().kemudi("token").output();
  }

  public Host server() {
    return testnet.host(1);
  }

  public Host outside() {
    return testnet.outside();
  }

  /// kubectl in the namespace `default`. On the shared cluster, go on with
  /// [Kubectl#inNewNamespace].
  public Kubectl kubectl() {
    return server().kubectl();
  }

  /// A Deployment whose pods answer on port 8080 with their own names, and its NodePort Service on
  /// port 80.
  public static String webApp(String name, int replicas) {
    return """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: %1$s}
        spec:
          replicas: %2$d
          selector: {matchLabels: {app: %1$s}}
          template:
            metadata: {labels: {app: %1$s}}
            spec:
              terminationGracePeriodSeconds: 1
              containers:
              - name: web
                image: %3$s
                command: [sh, -c, "hostname >/tmp/index.html; echo serving; exec httpd -f -p 8080 -h /tmp"]
                ports: [{name: http, containerPort: 8080}]
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: %1$s}
        spec:
          type: NodePort
          selector: {app: %1$s}
          ports: [{port: 80, targetPort: http}]
        """
        .formatted(name, replicas, BUSYBOX);
  }
}
