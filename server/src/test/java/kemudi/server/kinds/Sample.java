package kemudi.server.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import kemudi.model.client.Call;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.TestServer;
import kemudi.server.patch.JsonPatch;
import kemudi.server.rules.KindRules;

/// A valid object from `samples.yaml`, and the requests that tests make with it.
record Sample(TestServer server, JsonObject object) {
  private static final JsonObject ALL = load();

  private static JsonObject load() {
    try (InputStream in = Sample.class.getResourceAsStream("samples.yaml")) {
      return YamlReader.readObject(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Sample named(TestServer server, String name) {
    return new Sample(
        server,
        ALL.object(name)
            .edit(
                "metadata",
                metadata ->
                    metadata.has("name")
                        ? metadata
                        : metadata.with("name", "s" + UUID.randomUUID())));
  }

  /// The sample with a YAML value at a JSON pointer, or for `-` with nothing there.
  Sample with(String pointer, String value) {
    JsonObject step = JsonObject.of("path", pointer);
    JsonArray removal = JsonArray.of(step.with("op", "remove"));
    if (value.equals("-")) {
      return new Sample(server, JsonPatch.apply(object, removal));
    }
    JsonObject change =
        step.with("op", pointer.matches(".*/\\d+") ? "replace" : "add")
            .with("value", YamlReader.readObject("value: " + value).get("value"));
    return new Sample(server, JsonPatch.apply(object, JsonArray.of(change)));
  }

  ResourceType<?> type() {
    return server.kinds().all().stream()
        .<ResourceType<?>>map(KindRules::type)
        .filter(
            type ->
                type.apiVersion().equals(object.string("apiVersion"))
                    && type.kind().equals(object.string("kind")))
        .findFirst()
        .orElseThrow();
  }

  ObjectKey key() {
    return new ObjectKey(
        type().namespaced() ? "default" : "", object.object("metadata").string("name"));
  }

  JsonObject create() {
    return server.client().send(creation());
  }

  JsonObject dryRun() {
    return server.client().send(creation().withParameter("dryRun", "All"));
  }

  private Call creation() {
    return Call.of(Verb.CREATE, type(), new ObjectKey(key().namespace(), "")).withBody(object);
  }

  /// Writes the sample over the stored object, through a subresource or for "" directly.
  JsonObject update(String subresource) {
    JsonObject stored = server.client().send(Call.of(Verb.GET, type(), key()));
    return server
        .client()
        .send(
            Call.of(Verb.UPDATE, type(), key())
                .withSubresource(subresource)
                .withBody(object.with("metadata", stored.get("metadata"))));
  }

  /// Stores the sample with its status, if it has one.
  Sample stored() {
    create();
    if (object.has("status")) {
      update("status");
    }
    return this;
  }

  /// The stored object's row in a table, without its name and its times.
  String row() {
    JsonObject table =
        server
            .call(
                "GET",
                collection() + "/" + key().name(),
                null,
                "Accept",
                "application/json;as=Table;v=v1;g=meta.k8s.io")
            .json();
    return table.array("rows").objects().getFirst().array("cells").items().stream()
        .skip(1)
        .map(cell -> cell instanceof JsonString(String text) ? text : cell.toString())
        .filter(cell -> !cell.matches("|\\d+s"))
        .collect(joining(" "));
  }

  List<String> warnings() {
    return server
        .call(
            "POST",
            collection() + "?dryRun=All",
            object.toString(),
            "Content-Type",
            "application/json")
        .warnings();
  }

  private String collection() {
    return (type().group().isEmpty() ? "/api/" : "/apis/")
        + type().apiVersion()
        + (type().namespaced() ? "/namespaces/default/" : "/")
        + type().resource();
  }
}
