package kemudi.node.registry.replicas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;

/// The inventories in the cluster's store, a ConfigMap for each. That of an emptied repository
/// stays, to tell a server that was away; one that is missing says nothing, and is made anew from a
/// disk.
record Ledger(Client client) {
  private static final String NAMESPACE = "kube-system";
  private static final String LABEL = "kemudi.io/images";
  private static final String KEY = "inventory";

  static final Query ALL = Query.in(NAMESPACE).withLabels(Selector.parse(LABEL));

  static Inventory read(ConfigMap page) {
    return Inventory.of(JsonReader.readObject(page.data().getOrDefault(KEY, "{}")));
  }

  Optional<Inventory> find(RepositoryName name) {
    return asking(() -> client.find(ConfigMap.TYPE, key(name))).map(Ledger::read);
  }

  List<Inventory> all() {
    return asking(() -> client.list(ConfigMap.TYPE, ALL)).items().stream()
        .map(Ledger::read)
        .toList();
  }

  /// Changes an inventory, or for want of one `initial`. The change runs again if it loses a race.
  void edit(Inventory initial, UnaryOperator<Inventory> change) {
    while (!asking(() -> tryEdit(initial, change))) {
      // Someone else's edit has succeeded, so this is no spin.
    }
  }

  private boolean tryEdit(Inventory initial, UnaryOperator<Inventory> change) {
    ObjectKey key = key(initial.name());
    Optional<ConfigMap> stored = client.find(ConfigMap.TYPE, key);
    ConfigMap page =
        stored
            .orElseGet(() -> ConfigMap.TYPE.named(key))
            .editMetadata(metadata -> metadata.putInLabels(LABEL, "true"))
            .withData(
                Map.of(
                    KEY, change.apply(stored.map(Ledger::read).orElse(initial)).json().toString()));
    try {
      var _ = stored.isPresent() ? client.update(page) : client.create(page);
      return true;
    } catch (ApiException e) {
      if (e.isConflict() || e.isAlreadyExists()) {
        return false;
      }
      throw e;
    }
  }

  private static ObjectKey key(RepositoryName name) {
    return new ObjectKey(
        NAMESPACE,
        "kemudi-images-" + Digest.of(name.text().getBytes(UTF_8)).hex().substring(0, 40));
  }

  private static <T> T asking(Supplier<T> question) {
    try {
      return question.get();
    } catch (ApiException e) {
      throw Code.UNAVAILABLE.because(
          "the servers' list of images cannot be used: " + e.getMessage());
    }
  }
}
