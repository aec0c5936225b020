package kemudi.server.api;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.server.store.Entry;

/// One object on its way to a reader: still the store's bytes where no conversion is needed.
public sealed interface Item {
  JsonObject tree();

  Map<String, String> labels();

  /// Writes it as JSON. Items of a built-in kind's list go without `kind` and `apiVersion`.
  void writeTo(OutputStream out, boolean withType) throws IOException;

  /// The object as a `PartialObjectMetadata`.
  default JsonObject metadataOnly() {
    return JsonObject.of("metadata", tree().object("metadata"))
        .with("apiVersion", "meta.k8s.io/v1")
        .with("kind", "PartialObjectMetadata");
  }

  /// An object that is served as it is stored.
  record Stored(Entry entry) implements Item {
    @Override
    public JsonObject tree() {
      return entry.tree();
    }

    @Override
    public Map<String, String> labels() {
      return entry.labels();
    }

    @Override
    public void writeTo(OutputStream out, boolean withType) throws IOException {
      entry.writeTo(out, withType);
    }
  }

  /// An object that was converted or computed.
  record Built(JsonObject tree) implements Item {
    @Override
    public Map<String, String> labels() {
      return new ObjectMeta(tree.object("metadata")).labels();
    }

    @Override
    public void writeTo(OutputStream out, boolean withType) throws IOException {
      out.write(JsonWriter.bytes(withType ? tree : tree.without("kind").without("apiVersion")));
    }
  }
}
