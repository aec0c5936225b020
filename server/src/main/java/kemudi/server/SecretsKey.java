package kemudi.server;

import java.util.List;
import java.util.Optional;
import kemudi.model.lifecycle.Problem;
import kemudi.server.keys.RotatingKey;
import kemudi.server.store.Rotatable;
import kemudi.server.store.Sealer;
import kemudi.server.store.SealingKey;

/// The key that encrypts Secrets, as `kemudi keys` sees it.
record SecretsKey(Rotatable store, Optional<Fellowship> fellowship) implements RotatingKey {
  @Override
  public String name() {
    return "secrets";
  }

  @Override
  public List<RotatingKey.Version> versions() {
    List<SealingKey> keys = store.keys().reversed();
    return keys.stream()
        .map(key -> new RotatingKey.Version(key.id(), key.created(), key.equals(keys.getFirst())))
        .toList();
  }

  @Override
  public void rotate() {
    store.rotate();
  }

  /// A server that is away needs an old key to learn the new one.
  @Override
  public void retire(boolean force) {
    List<String> away =
        fellowship.stream()
            .flatMap(all -> all.servers().stream())
            .filter(server -> !server.alive())
            .map(Fellowship.Server::name)
            .toList();
    if (!away.isEmpty() && !force) {
      throw new Problem(
          "key-needed",
          "These servers are away, and may not have the new key: " + String.join(", ", away),
          "Bring them back first. With --force, copy "
              + Sealer.FILE
              + " to them before they start.");
    }
    store.retire();
  }
}
