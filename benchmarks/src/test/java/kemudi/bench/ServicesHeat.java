package kemudi.bench;

import static kemudi.bench.Measures.seconds;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.model.api.core.Pod;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;

/// One real node with more and more Services, each with one endpoint.
final class ServicesHeat {
  private static final int PORT = 31000;
  private static final int CHANGES = 40;
  private static final int PER_NAMESPACE = 100;
  private static final Duration GIVING_BACK = Duration.ofSeconds(75);

  private ServicesHeat() {}

  static void run(Trial trial) {
    Host host = Cluster.start(trial.testnet()).server();
    Daemon daemon = Daemon.on(host);
    try (EventLoops loops = new EventLoops();
        RemoteClient client = daemon.client(loops)) {
      Workloads apps = new Workloads(client, "default");
      apps.secondsToReady(apps.pod("moving"), 1);
      apps.expose("moving", host, PORT);
      String address = client.get(Pod.TYPE, apps.key("moving")).status().podIP();
      changeEndpoints(apps, host); // to warm up
      trial.report("memory before", daemon.residentMebibytes(), "MiB");
      double emptyHeap = daemon.liveHeapMebibytes();
      List<Workloads> namespaces = new ArrayList<>();
      int made = 0;
      for (int size : trial.sizesOr(100, 1000, 10_000)) {
        String at = "%,d Services: ".formatted(size);
        while (namespaces.size() * PER_NAMESPACE < size) {
          namespaces.add(Workloads.inNew(client, "crowd-" + namespaces.size()));
        }
        double used = daemon.cpuSeconds();
        Measures.together(
            made,
            size,
            number -> addService(namespaces.get(number / PER_NAMESPACE), "s" + number, address));
        awaitRest(daemon);
        trial.report(
            at + "CPU to add one", (daemon.cpuSeconds() - used) * 1000 / (size - made), "ms");
        made = size;
        used = daemon.cpuSeconds();
        trial.report(at + "endpoint change to live", 1000 * changeEndpoints(apps, host), "ms");
        trial.report(
            at + "CPU of an endpoint change", (daemon.cpuSeconds() - used) * 1000 / CHANGES, "ms");
        trial.report(at + "memory", daemon.residentMebibytes(), "MiB");
        trial.report(
            at + "heap for each", (daemon.liveHeapMebibytes() - emptyHeap) * 1024 / size, "KiB");
      }
      namespaces.add(Workloads.inNew(client, "writes"));
      trial.report(
          "%,d Services: p99 of a write".formatted(made), namespaces.getLast().p99OfAWrite(), "ms");
      Measures.together(0, namespaces.size(), number -> namespaces.get(number).remove());
      Measures.pause(GIVING_BACK);
      trial.report("memory 75 s after all were deleted", daemon.residentMebibytes(), "MiB");
    }
  }

  private static void addService(Workloads apps, String name, String address) {
    apps.client().create(apps.service(name, name).editSpec(spec -> spec.withSelector(Map.of())));
    apps.client()
        .create(
            EndpointSlice.TYPE
                .named(apps.key(name))
                .editMetadata(metadata -> metadata.putInLabels("kubernetes.io/service-name", name))
                .withAddressType("IPv4")
                .addToPorts(EndpointPort.EMPTY.withName("").withPort(8080))
                .addToEndpoints(Endpoint.EMPTY.addToAddresses(address)));
  }

  /// Until the daemon uses less than a tenth of a core.
  private static void awaitRest(Daemon daemon) {
    Measures.until(
        "the daemon to rest",
        Duration.ZERO,
        () -> {
          double used = daemon.cpuSeconds();
          Measures.pause(Duration.ofSeconds(3));
          return daemon.cpuSeconds() - used < 0.3;
        });
  }

  /// Takes a pod out of its Service and puts it back, and returns the median of the seconds until
  /// the node port shows that.
  private static double changeEndpoints(Workloads apps, Host host) {
    return Measures.median(
        CHANGES,
        turn -> {
          boolean in = turn % 2 == 1;
          return seconds(
              () -> {
                apps.relabel("moving", in ? "moving" : "away");
                Measures.until(
                    "the endpoint to change",
                    Duration.ofMillis(2),
                    () -> Workloads.answers(host, PORT, 1000) == in);
              });
        });
  }
}
