package kemudi.app.daemon;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import kemudi.app.machine.Machine;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Waits, by watching, for what `up` promises: that the next `kubectl run` works.
final class Readiness {
  private final Client client;
  private final Machine machine;
  private final Consumer<String> progress;

  Readiness(Client client, Machine machine, Consumer<String> progress) {
    this.client = client;
    this.machine = machine;
    this.progress = progress;
  }

  void awaitApi(Duration patience) {
    await(
        ServiceAccount.TYPE, new ObjectKey("default", "default"), _ -> Optional.empty(), patience);
  }

  void awaitNode(LocalNode node, Duration patience) {
    await(Node.TYPE, ObjectKey.cluster(machine.name()), ClusterStatus::whyNotReady, patience);
    if (!node.awaitNetwork(patience)) {
      throw notReady("The pod network", patience, "its rules are not in");
    }
  }

  private <T extends Resource<T>> void await(
      ResourceType<T> type,
      ObjectKey key,
      Function<T, Optional<String>> obstacle,
      Duration patience) {
    String what = type.kind() + " " + key;
    Optional<String> left =
        Awaiting.until(
            client,
            type,
            key,
            obstacle,
            why -> progress.accept("Waiting for " + what + ": " + why),
            patience);
    if (left.isPresent()) {
      throw notReady(what, patience, left.get());
    }
  }

  private Problem notReady(String what, Duration patience, String why) {
    return new Problem(
        "not-ready",
        what + " is not ready after " + patience.toSeconds() + " s: " + why,
        "See " + Daemon.logFile(machine.layout()) + "; the daemon keeps trying.");
  }
}
