package kemudi.bench;

import java.time.Duration;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Probe;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.client.Client;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;
import kemudi.model.json.YamlReader;

/// Makes and deletes the same things for a long time, and counts what stays behind.
final class ChurnHeat {
  /// Enough to load every class and start every part that starts on first use.
  private static final int WARM_UP_ROUNDS = 3;

  private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(10);

  private ChurnHeat() {}

  static void run(Trial trial) {
    Host host = Cluster.start(trial.testnet()).server();
    Daemon daemon = Daemon.on(host);
    try (EventLoops loops = new EventLoops();
        RemoteClient client = daemon.client(loops)) {
      int round = 0;
      while (round < WARM_UP_ROUNDS) {
        round(client, host, round++);
      }
      fillHistory(client);
      census(trial, daemon, "at the start");
      long end = System.nanoTime() + trial.length().toNanos();
      while (System.nanoTime() - end < 0) {
        round(client, host, round++);
        Measures.pause(BETWEEN_ROUNDS);
      }
      trial.report("rounds", round - WARM_UP_ROUNDS, "");
      fillHistory(client);
      census(trial, daemon, "at the end");
    }
  }

  /// Names are never used twice, so whatever is remembered by name adds up.
  private static void round(Client client, Host host, int number) {
    Workloads apps = Workloads.inNew(client, "churn-" + number);
    client.create(Secret.TYPE.named(apps.key("secret")).putInStringData("key", "value"));
    client.create(apps.item().editMetadata(metadata -> metadata.withName("settings")));
    Pod web = apps.pod("web");
    apps.secondsToReady(
        web.withSpec(
                new PodSpec(
                    web.spec()
                        .json()
                        .with(
                            "volumes",
                            YamlReader.readObject(
                                    """
        volumes:
        - {name: secret, secret: {secretName: secret}}
        - {name: settings, configMap: {name: settings}}
        - {name: scratch, emptyDir: {medium: Memory}}
        """)
                                .array("volumes"))))
            .editSpec(
                spec ->
                    spec.editEachOfContainers(
                        container ->
                            container
                                .withReadinessProbe(
                                    new Probe(
                                        YamlReader.readObject(
                                            "{httpGet: {port: 8080}, periodSeconds: 1}")))
                                .addToVolumeMounts(
                                    VolumeMount.EMPTY.withName("secret").withMountPath("/secret"))
                                .addToVolumeMounts(
                                    VolumeMount.EMPTY.withName("scratch").withMountPath("/scratch"))
                                .addToVolumeMounts(
                                    VolumeMount.EMPTY
                                        .withName("settings")
                                        .withMountPath("/value")
                                        .withSubPath("value")))),
        1);
    apps.secondsToReady(apps.deployment("app-" + number, 1), 1);
    apps.expose("app-" + number, host, 31000 + number % 1000);
    Kubectl kubectl = host.kubectl().in(apps.namespace());
    kubectl
        .exec(
            "web",
            "nslookup",
            "s" + (31000 + number % 1000) + "." + apps.namespace() + ".svc.cluster.local")
        .output();
    kubectl.run("logs", "web");
    apps.remove();
  }

  /// The store's history has a budget, and its filling up is no leak. So it is counted full of the
  /// same both times.
  private static void fillHistory(Client client) {
    Workloads filler = Workloads.inNew(client, "filler");
    for (int i = 0; i < 200; i++) {
      client.delete(client.create(filler.item().putInData("value", "x".repeat(100_000))));
    }
    filler.remove();
  }

  private static void census(Trial trial, Daemon daemon, String when) {
    Measures.pause(Duration.ofSeconds(15)); // for the node to clear away the last pods
    trial.report("live heap " + when, daemon.liveHeapMebibytes(), "MiB");
    trial.report("resident memory " + when, daemon.residentMebibytes(), "MiB");
    trial.report("threads " + when, daemon.threads(), "");
    trial.report("descriptors " + when, daemon.descriptors(), "");
    trial.report("mounts " + when, daemon.mounts(), "");
    trial.report(
        "reserved pod addresses " + when,
        lines(daemon, "find /run /var/lib -type f -name '10.244.*'"),
        "");
    trial.report("links " + when, lines(daemon, "ip -o link"), "");
    trial.report("lines of nftables rules " + when, lines(daemon, "nft list ruleset"), "");
  }

  private static double lines(Daemon daemon, String command) {
    return daemon.host().sh(command).output().lines().count();
  }
}
