package kemudi.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.core.TopologySpreadConstraint;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;

/// The web servers that heats run, in one namespace.
record Workloads(Client client, String namespace) {
  /// Makes a namespace, and returns once pods can be made in it.
  static Workloads inNew(Client client, String namespace) {
    client.create(Namespace.TYPE.named(ObjectKey.cluster(namespace)));
    Measures.until(
        "the ServiceAccount of " + namespace,
        Duration.ofMillis(10),
        () -> client.find(ServiceAccount.TYPE, new ObjectKey(namespace, "default")).isPresent());
    return new Workloads(client, namespace);
  }

  ObjectKey key(String name) {
    return new ObjectKey(namespace, name);
  }

  private <T extends Resource<T>> T object(ResourceType<T> type, String name, String spec) {
    T named = type.named(key(name));
    return type.view(named.json().with("spec", YamlReader.readObject(spec)));
  }

  /// It answers on port 8080 with its name, and has that name as its label `app`.
  Pod pod(String name) {
    return object(
            Pod.TYPE,
            name,
            """
        terminationGracePeriodSeconds: 1
        containers:
        - name: web
          image: %s
          imagePullPolicy: IfNotPresent
          ports: [{containerPort: 8080}]
          command: [sh, -c, "hostname >/tmp/index.html && exec httpd -f -p 8080 -h /tmp"]
        """
                .formatted(Cluster.BUSYBOX))
        .editMetadata(metadata -> metadata.putInLabels("app", name));
  }

  Deployment deployment(String app, int replicas) {
    return object(
        Deployment.TYPE,
        app,
        """
        replicas: %d
        selector: {matchLabels: {app: %s}}
        template: {metadata: {labels: {app: %2$s}}, spec: %s}
        """
            .formatted(replicas, app, JsonWriter.text(pod(app).spec().json())));
  }

  /// The same with as many pods on each node as on any other.
  Deployment spreadDeployment(String app, int replicas) {
    return deployment(app, replicas)
        .editSpec(
            spec -> spec.editTemplate(template -> template.withSpec(spreadPod(app, app).spec())));
  }

  /// A pod of an app that is spread evenly over the nodes.
  Pod spreadPod(String name, String app) {
    var evenly =
        new TopologySpreadConstraint(
            YamlReader.readObject(
                """
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: %s}}
        """
                    .formatted(app)));
    return pod(name)
        .editMetadata(metadata -> metadata.putInLabels("app", app))
        .editSpec(spec -> spec.addToTopologySpreadConstraints(evenly));
  }

  void relabel(String pod, String app) {
    client.patch(
        Pod.TYPE,
        key(pod),
        PatchType.MERGE,
        JsonObject.of("metadata", JsonObject.of("labels", JsonObject.of("app", app))));
  }

  Service service(String name, String app) {
    return object(
        Service.TYPE, name, "{selector: {app: %s}, ports: [{port: 8080}]}".formatted(app));
  }

  /// Gives an app a node port, and returns once that answers on a host.
  void expose(String app, Host host, int port) {
    client.create(
        service("s" + port, app)
            .editSpec(
                spec ->
                    spec.withType("NodePort").editEachOfPorts(each -> each.withNodePort(port))));
    Measures.until("node port " + port, Duration.ofMillis(2), () -> answers(host, port, 50));
  }

  static boolean answers(Host host, int port, int patienceMillis) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host.address(), port), patienceMillis);
      socket.setSoTimeout(patienceMillis);
      socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8)
          .matches("(?s)HTTP/1.[01] 200.*");
    } catch (IOException _) {
      return false;
    }
  }

  /// Creates a pod or a Deployment, and returns the seconds until `count` of its pods are ready.
  <T extends Resource<T>> double secondsToReady(T object, int count) {
    Query own = Query.in(namespace).withLabels(Selector.parse("app=" + object.name()));
    Set<String> ready = new HashSet<>();
    try (Watch watch = client.watch(Pod.TYPE, own, client.list(Pod.TYPE, own).resourceVersion())) {
      return Measures.seconds(
          () -> {
            client.create(object);
            until(
                watch,
                event -> {
                  Pod pod = Pod.TYPE.view(event.object());
                  return PodFacts.isReady(pod) && ready.add(pod.name()) && ready.size() == count;
                });
          });
    }
  }

  /// Reads a watch up to an event that is not a bookmark and passes a test.
  static void until(Watch watch, Predicate<WatchEvent> last) {
    long deadline = System.nanoTime() + Duration.ofMinutes(10).toNanos();
    try {
      for (WatchEvent event = watch.next();
          event != null && System.nanoTime() - deadline < 0;
          event = watch.next()) {
        if (event.type() != WatchEvent.Type.BOOKMARK && last.test(event)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
    throw new IllegalStateException("A watch did not bring the event that was awaited");
  }

  /// A ConfigMap of 1 kB, which the server names.
  ConfigMap item() {
    return ConfigMap.TYPE
        .named(key(""))
        .editMetadata(metadata -> metadata.withGenerateName("c-"))
        .putInData("value", "x".repeat(1000));
  }

  /// Of 1,000 writes one after the other, in milliseconds.
  double p99OfAWrite() {
    return 1000
        * Measures.percentile(0.99, 1000, _ -> Measures.seconds(() -> client.create(item())));
  }

  /// Deletes the namespace, and returns once it has gone.
  void remove() {
    client.delete(Namespace.TYPE, ObjectKey.cluster(namespace), DeleteOptions.EMPTY);
    Measures.until(
        "the end of " + namespace,
        Duration.ofMillis(200),
        () -> client.find(Namespace.TYPE, ObjectKey.cluster(namespace)).isEmpty());
  }
}
