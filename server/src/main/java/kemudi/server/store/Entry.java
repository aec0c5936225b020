package kemudi.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonString;
import kemudi.model.json.JsonWriter;
import org.jspecify.annotations.Nullable;

/// One revision of one object, encoded once for all who read it.
///
/// The bytes have no `resourceVersion`, because the store assigns it; it is put in on the way out.
/// The tree is built on demand and shared for as long as anyone, such as an informer, holds it.
public final class Entry {
  private static final byte[] METADATA = "\"metadata\":{".getBytes(UTF_8);

  private final String key;
  private final long revision;
  private final byte[] bytes;
  private volatile @Nullable WeakReference<JsonObject> tree;
  private volatile @Nullable JsonObject labels;
  private volatile @Nullable String nodeName;

  Entry(String key, long revision, byte[] bytes) {
    this.key = key;
    this.revision = revision;
    this.bytes = bytes;
  }

  /// Takes the tree that the bytes were made from, to spare the first readers the parsing.
  Entry(String key, long revision, byte[] bytes, JsonObject object) {
    this(key, revision, bytes);
    remember(object);
  }

  /// The stored form of an object, which must have a name.
  static byte[] encode(JsonObject object) {
    return JsonWriter.bytes(
        object.edit("metadata", metadata -> metadata.without("resourceVersion")));
  }

  public String key() {
    return key;
  }

  public long revision() {
    return revision;
  }

  /// The same content under a later revision, as the event of a deletion shows it.
  public Entry at(long later) {
    return new Entry(key, later, bytes);
  }

  public JsonObject tree() {
    WeakReference<JsonObject> held = tree;
    JsonObject object = held == null ? null : held.get();
    return object == null ? remember(JsonReader.readObject(bytes)) : object;
  }

  /// Kept apart from the tree, so that a selector does not parse a whole collection each time.
  public Map<String, String> labels() {
    JsonObject known = labels;
    if (known == null) {
      known = JsonObject.of("labels", tree().object("metadata").object("labels"));
      labels = known;
    }
    return new ObjectMeta(known).labels();
  }

  /// Its `spec.nodeName`, or "" if it has no such text. It is kept apart as the labels are.
  String nodeName() {
    String known = nodeName;
    if (known == null) {
      known =
          tree().get("spec") instanceof JsonObject spec
                  && spec.get("nodeName") instanceof JsonString(String name)
              ? name
              : "";
      nodeName = known;
    }
    return known;
  }

  /// Writes the object as JSON. Items of a built-in kind's list go without `kind` and `apiVersion`.
  public void writeTo(OutputStream out, boolean withType) throws IOException {
    int metadata = metadataOffset(); // JsonWriter puts only those two keys before it
    int start = withType ? 1 : metadata;
    int inside = metadata + METADATA.length;
    out.write('{');
    out.write(bytes, start, inside - start);
    out.write(("\"resourceVersion\":\"" + revision + "\",").getBytes(UTF_8));
    out.write(bytes, inside, bytes.length - inside);
  }

  byte[] bytes() {
    return bytes;
  }

  private int metadataOffset() {
    int offset = 1;
    while (bytes[offset + 1] != 'm'
        || !Arrays.equals(bytes, offset, offset + METADATA.length, METADATA, 0, METADATA.length)) {
      offset++;
    }
    return offset;
  }

  private JsonObject remember(JsonObject object) {
    JsonObject versioned =
        object.edit(
            "metadata", metadata -> metadata.with("resourceVersion", Long.toString(revision)));
    tree = new WeakReference<>(versioned);
    return versioned;
  }
}
