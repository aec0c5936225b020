package kemudi.node.registry.replicas;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonReader;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.DiskStore;

/// What servers ask of each other under `/v2` of the API's port. It gives what this disk has,
/// listed or not, so only a server may call.
record ReplicaDoor(DiskStore disk, Replica replica) {
  static final String PATHS = "/v2/_kemudi/replica/";
  static final String MANIFEST = PATHS + "manifest";
  static final String BLOB = PATHS + "blob";

  /// Takes an [Inventory], and answers once this server holds all of it.
  static final String COPY = PATHS + "copy";

  void serve(Exchange exchange) throws IOException {
    switch (exchange.path()) {
      case MANIFEST -> {
        Manifest manifest = disk.manifest(repository(exchange), digest(exchange));
        exchange.send(200, manifest.mediaType(), manifest.bytes());
      }
      case BLOB -> {
        try (InputStream blob = disk.readBlob(repository(exchange), digest(exchange), 0)) {
          blob.transferTo(exchange.stream(200, "application/octet-stream"));
        }
      }
      case COPY -> {
        byte[] body =
            exchange
                .body(Manifest.MAX_BYTES)
                .orElseThrow(() -> Code.SIZE_INVALID.because("the list is too long"));
        Inventory pushed = Inventory.of(JsonReader.readObject(body));
        replica.expect(pushed);
        replica.fetchAll(pushed);
        exchange.send(200);
      }
      default -> throw Code.UNSUPPORTED.because(404, "there is no such path");
    }
  }

  private static RepositoryName repository(Exchange exchange) {
    return new RepositoryName(parameter(exchange, "repository"));
  }

  private static Digest digest(Exchange exchange) {
    return Digest.parse(parameter(exchange, "digest"));
  }

  private static String parameter(Exchange exchange, String name) {
    return String.join("", exchange.parameters().getOrDefault(name, List.of()));
  }
}
