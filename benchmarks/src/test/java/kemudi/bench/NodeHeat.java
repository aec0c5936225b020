package kemudi.bench;

import static kemudi.bench.Measures.pacedMedian;
import static kemudi.bench.Measures.pause;
import static kemudi.bench.Measures.seconds;

import java.time.Duration;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;
import kemudi.model.net.ClusterNetwork;

/// One server that runs pods: what it costs at rest, and how soon work is live.
final class NodeHeat {
  private NodeHeat() {}

  static void run(Trial trial) {
    Host host = trial.testnet().host(1);
    trial.report("start to ready", seconds(() -> host.kemudi("up").output()), "s");
    host.pushBusybox(Cluster.BUSYBOX);
    Daemon daemon = Daemon.on(host);
    pause(Duration.ofSeconds(15));
    double used = daemon.cpuSeconds();
    double wrote = daemon.writtenKibibytes();
    pause(Duration.ofSeconds(30));
    trial.report("idle CPU", (daemon.cpuSeconds() - used) / 30 * 100, "% of a core");
    trial.report("idle disk writes", (daemon.writtenKibibytes() - wrote) * 2, "KiB a minute");
    trial.report("idle memory of a server", daemon.residentMebibytes(), "MiB");

    try (EventLoops loops = new EventLoops();
        RemoteClient client = daemon.client(loops)) {
      Workloads apps = new Workloads(client, "default");
      apps.secondsToReady(apps.pod("first"), 1); // pulls the image
      trial.report(
          "pod created to ready",
          pacedMedian(7, turn -> apps.secondsToReady(apps.pod("p" + turn), 1)),
          "s");
      trial.report(
          "Service created to first reply",
          pacedMedian(7, turn -> seconds(() -> apps.expose("first", host, 31000 + turn))),
          "s");
      trial.report(
          "Deployment and Service to first reply",
          pacedMedian(
              5,
              turn ->
                  seconds(
                      () -> {
                        client.create(apps.deployment("d" + turn, 1));
                        apps.expose("d" + turn, host, 31100 + turn);
                      })),
          "s");
      trial.report(
          "30 replicas to all ready", apps.secondsToReady(apps.deployment("burst", 30), 30), "s");
    }
    trial.report("DNS answers", dnsRate(host), "/s");
    trial.report("memory with 43 pods", daemon.residentMebibytes(), "MiB");
  }

  /// As a pod sees it.
  private static double dnsRate(Host host) {
    String report =
        host.sh(
                """
        echo kubernetes.default.svc.cluster.local A >/run/queries
        nsenter --net --target "$(pgrep -ox httpd)" dnsperf -s "$1" -d /run/queries -l 5 -c 4
        """,
                ClusterNetwork.DEFAULT.dnsAddress().toString())
            .output();
    Measures.number(report, "NOERROR (\\d+) \\(100");
    return Measures.number(report, "Queries per second: +([\\d.]+)");
  }
}
