package kemudi.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.client.Watch;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.StatusConditions;

/// More and more simulated nodes, each with 30 pods, and what the same few things cost among them.
final class NodesHeat {
  private static final int PODS_PER_NODE = 30;
  private static final int APPS_PER_NAMESPACE = 10;
  private static final int WATCHERS = 1000;
  private static final int TURNS = 100;
  private static final int EVENTS = 20;

  private final Trial trial;
  private final Simulation cluster;
  private final Client client;
  private final int size;

  private NodesHeat(Trial trial, Simulation cluster, int size) {
    this.trial = trial;
    this.cluster = cluster;
    this.client = cluster.client();
    this.size = size;
  }

  static void run(Trial trial) throws IOException {
    try (Simulation cluster = new Simulation()) {
      new NodesHeat(trial.silent(), cluster, 10).measure(); // for the compiler
    }
    for (int size : trial.sizesOr(10, 100, 1000)) {
      try (Simulation cluster = new Simulation()) {
        new NodesHeat(trial, cluster, size).measure();
      }
    }
  }

  private void measure() {
    cluster.timers.holding(Spent::awaitRest);
    double emptyHeap = Spent.liveHeapKibibytes();
    Spent before = Spent.now();
    report("time to fill", Measures.seconds(this::fill), "s");
    report("a pod while filling", before.sinceForEachOf(size * PODS_PER_NODE));
    try (RemoteClient remote = cluster.connect()) {
      report("p99 of a write", Workloads.inNew(remote, "writes").p99OfAWrite(), "ms");
    }
    Workloads apps = Workloads.inNew(client, "measured");
    cluster.timers.holding(
        () -> {
          cost("a pod to ready", turn -> apps.secondsToReady(apps.pod("p" + turn), 1));
          changeEndpoints(apps);
          tellWatchers(apps);
          cluster.nodes.close(); // what follows is the server's alone
          cost("scheduling a pod", turn -> schedule(apps, apps.pod("s" + turn)));
          cost(
              "scheduling a spread pod",
              turn -> schedule(apps, apps.spreadPod("t" + turn, "spread")));
          report(
              "server's heap for each pod",
              (Spent.liveHeapKibibytes() - emptyHeap) / (size * PODS_PER_NODE + 3 * TURNS),
              "KiB");
        });
  }

  /// As many Deployments of 30 pods as there are nodes, each with a Service.
  private void fill() {
    List<Workloads> namespaces =
        IntStream.range(0, Math.ceilDiv(size, APPS_PER_NAMESPACE))
            .mapToObj(number -> Workloads.inNew(client, "crowd-" + number))
            .toList();
    Measures.together(
        0,
        size,
        number ->
            client.create(
                namespaces
                    .get(number / APPS_PER_NAMESPACE)
                    .service("app-" + number, "app-" + number)));
    Measures.together(0, size, number -> cluster.nodes.add("node-" + number));
    Measures.until(
        "the nodes",
        Duration.ofMillis(200),
        () ->
            client.list(Node.TYPE, Query.ALL).items().stream()
                    .filter(
                        node ->
                            StatusConditions.isTrue(node, "Ready")
                                && node.spec().taints().isEmpty())
                    .count()
                == size);
    Measures.together(
        0,
        size,
        number -> {
          Workloads apps = namespaces.get(number / APPS_PER_NAMESPACE);
          ObjectKey key = client.create(apps.deployment("app-" + number, PODS_PER_NODE)).key();
          Measures.until(
              "the pods of " + key,
              Duration.ofMillis(100),
              () -> client.get(Deployment.TYPE, key).status().readyReplicas() == PODS_PER_NODE);
        });
  }

  private void schedule(Workloads apps, Pod pod) {
    try (Watch watch =
        client.watch(
            Pod.TYPE,
            Query.in(apps.namespace()).withField("metadata.name", pod.name()),
            client.create(pod).resourceVersion())) {
      Workloads.until(watch, event -> !Pod.TYPE.view(event.object()).spec().nodeName().isEmpty());
    }
  }

  /// Takes a pod out of its Service and puts it back, each time until the EndpointSlice shows it.
  private void changeEndpoints(Workloads apps) {
    String since = client.create(apps.service("moving", "p0")).resourceVersion();
    try (Watch watch = client.watch(EndpointSlice.TYPE, Query.in(apps.namespace()), since)) {
      Workloads.until(watch, event -> !event.object().array("endpoints").isEmpty());
      cost(
          "an endpoint change",
          turn -> {
            boolean in = turn % 2 == 1;
            apps.relabel("p0", in ? "p0" : "away");
            Workloads.until(watch, event -> event.object().array("endpoints").isEmpty() != in);
          });
    }
  }

  /// The watchers share ten TLS connections, and their reading is part of the cost.
  private void tellWatchers(Workloads apps) {
    ConfigMap news = client.create(apps.item());
    try (Lifecycle open = new Lifecycle()) {
      List<RemoteClient> connections =
          IntStream.range(0, 10).mapToObj(_ -> open.own(cluster.connect())).toList();
      List<Watch> watches = new CopyOnWriteArrayList<>();
      open.own(() -> watches.forEach(Watch::close));
      Measures.together(
          0,
          WATCHERS,
          number ->
              watches.add(
                  connections
                      .get(number % 10)
                      .watch(ConfigMap.TYPE, Query.in(apps.namespace()), news.resourceVersion())));
      cost(
          "an event to 1,000 watchers",
          EVENTS,
          turn -> {
            client.patch(
                ConfigMap.TYPE,
                news.key(),
                PatchType.MERGE,
                JsonObject.of("data", JsonObject.of("value", "turn " + turn)));
            watches.forEach(watch -> Workloads.until(watch, _ -> true));
          });
    }
  }

  private void cost(String what, IntConsumer turn) {
    cost(what, TURNS, turn);
  }

  private void cost(String what, int turns, IntConsumer turn) {
    Spent.awaitRest();
    Spent before = Spent.now();
    IntStream.range(0, turns).forEach(turn);
    Spent.awaitRest();
    report(what, before.sinceForEachOf(turns));
  }

  private void report(String what, Spent spent) {
    report("CPU of " + what, spent.cpuMillis(), "ms");
    report("allocation of " + what, spent.allocatedKibibytes(), "KiB");
  }

  private void report(String what, double value, String unit) {
    trial.report("%,d nodes: %s".formatted(size, what), value, unit);
  }
}
