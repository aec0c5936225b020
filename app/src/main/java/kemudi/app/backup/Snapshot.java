package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.machine.Machine;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.net.ClusterNetwork;
import kemudi.server.store.Dump;

/// A cluster at one moment, without its images.
///
/// @param server the name of the machine on which it was taken
/// @param keys each file of the folder `pki`, by its path there
public record Snapshot(
    String server,
    Instant taken,
    ClusterNetwork network,
    SortedMap<String, byte[]> keys,
    Dump dump) {
  /// In the data folder, and in a backup.
  static final String KEYS = "pki";

  /// Among the keys: the one that every cluster has, and keeps for life.
  static final String AUTHORITY = "ca.pem";

  static Snapshot take(Machine machine, Supplier<Dump> store, Instant now) throws IOException {
    while (true) { // a key that is replaced meanwhile might not open the objects
      SortedMap<String, byte[]> keys = readKeys(machine);
      Dump dump = store.get();
      if (hash(keys).equals(hash(readKeys(machine)))) {
        return new Snapshot(machine.name(), now, machine.network(), keys, dump);
      }
    }
  }

  private static SortedMap<String, byte[]> readKeys(Machine machine) throws IOException {
    Path folder = machine.layout().data().resolve(KEYS);
    SortedMap<String, byte[]> keys = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder, java.nio.file.FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!String.valueOf(file.getFileName()).startsWith(".")) { // the draft of a write
          keys.put(folder.relativize(file).toString(), Files.readAllBytes(file));
        }
      }
    }
    return keys;
  }

  /// A few letters that tell this cluster from others.
  String clusterId() {
    return hash(Map.of(AUTHORITY, requireNonNull(keys.get(AUTHORITY)))).substring(0, 8);
  }

  /// The same for two snapshots that differ only in what an idle cluster writes by itself: leases,
  /// events and the status of nodes.
  String fingerprint() {
    SortedMap<String, byte[]> lasting = new TreeMap<>();
    dump.objects()
        .forEach(
            (key, bytes) -> {
              if (key.startsWith("nodes/")) {
                lasting.put(
                    key,
                    JsonWriter.bytes(
                        JsonReader.readObject(bytes)
                            .without("status")
                            .edit("metadata", metadata -> metadata.without("managedFields"))));
              } else if (Dump.isSealed(key)) {
                lasting.put(key, new byte[0]);
              } else if (!key.startsWith(Succession.LEASES) && !key.startsWith("events/")) {
                lasting.put(key, bytes);
              }
            });
    return hash(keys) + hash(lasting) + dump.newestSecret();
  }

  private static String hash(Map<String, byte[]> files) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      files.forEach(
          (name, bytes) -> {
            digest.update((name + "\0" + bytes.length + "\0").getBytes(UTF_8));
            digest.update(bytes);
          });
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
