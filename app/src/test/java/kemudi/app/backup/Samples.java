package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import kemudi.app.machine.Machine;
import kemudi.app.machine.NodeChoices;
import kemudi.app.machine.Role;
import kemudi.model.host.Layout;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.net.ClusterNetwork;
import kemudi.server.store.Dump;

/// Small machines and snapshots for this package's tests.
final class Samples {
  static final Instant TAKEN = Instant.parse("2030-01-02T03:04:05Z");

  private Samples() {}

  static Machine machine(Path folder) {
    return new Machine(
        Role.SERVER,
        "old",
        Layout.under(folder),
        ClusterNetwork.DEFAULT,
        Optional.empty(),
        NodeChoices.NONE);
  }

  /// Takes each object as YAML, by its key.
  static Dump dump(Map<String, String> objects) {
    SortedMap<String, byte[]> stored = new TreeMap<>();
    objects.forEach((key, yaml) -> stored.put(key, JsonWriter.bytes(YamlReader.readObject(yaml))));
    return new Dump(7, 5, stored, new TreeMap<>(Map.of("port/30000", "services/default/web")));
  }

  static Snapshot snapshot(Map<String, String> objects) {
    return new Snapshot(
        "old",
        TAKEN,
        ClusterNetwork.DEFAULT,
        new TreeMap<>(Map.of("ca.pem", "key".getBytes(UTF_8))),
        dump(objects));
  }
}
