package kemudi.bench;

import java.time.Duration;
import java.util.stream.IntStream;
import kemudi.e2e.harness.Trio;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;

/// Three machines, of which one is lost.
final class ClusterHeat {
  private static final int PORT = 31000;

  private ClusterHeat() {}

  static void run(Trial trial) {
    Trio trio = Trio.start(trial.testnet());
    try (EventLoops loops = new EventLoops();
        RemoteClient client = Daemon.on(trio.server()).client(loops)) {
      Workloads apps = new Workloads(client, "default");
      apps.secondsToReady(apps.spreadDeployment("web", 3), 3);
      apps.expose("web", trio.server(), PORT);
    }
    Measures.pause(Duration.ofSeconds(15));
    trial.report(
        "memory of a worker", Daemon.on(trio.workers().getFirst()).residentMebibytes(), "MiB");
    trial.testnet().unplug(trio.workers().getLast());
    trial.report(
        "node lost to no failed requests",
        Measures.seconds(
            () ->
                Measures.until(
                    "traffic to leave the lost node",
                    Duration.ofMillis(50),
                    () ->
                        IntStream.range(0, 40)
                            .allMatch(_ -> Workloads.answers(trio.server(), PORT, 200)))),
        "s");
  }
}
