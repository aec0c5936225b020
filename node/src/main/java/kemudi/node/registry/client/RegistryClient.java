package kemudi.node.registry.client;

import static java.util.stream.Collectors.joining;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import kemudi.model.client.ApiException;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Ports;
import kemudi.node.registry.api.DistributionApi;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.store.Collected;

/// Calls a registry with a cluster token, or with none and a client certificate. Every failure is a
/// [Problem].
public final class RegistryClient implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int CHUNK = 4 << 20;
  private static final byte[] NOTHING = {};

  @SuppressWarnings("ArrayRecordComponent") // never compared, nor seen outside this class
  private record Answer(HttpCaller.Reply reply, byte[] body) {}

  private final HttpCaller caller;
  private final URI origin;
  private final UnaryOperator<RequestOptions> finish;

  public RegistryClient(HttpCaller caller, URI origin, String token) {
    this(
        caller,
        origin,
        request ->
            token.isEmpty() ? request : request.putHeader("Authorization", "Bearer " + token));
  }

  /// For a login that is no token: `finish` adds it to each request.
  public RegistryClient(HttpCaller caller, URI origin, UnaryOperator<RequestOptions> finish) {
    this.caller = caller;
    this.origin = origin;
    this.finish = finish;
  }

  /// For the registry on this machine.
  public static RegistryClient local(Vertx vertx, String token) {
    return new RegistryClient(
        new HttpCaller(vertx, new HttpClientOptions()),
        URI.create("http://127.0.0.1:" + Ports.REGISTRY),
        token);
  }

  public List<RepositoryName> repositories() {
    return json(call(HttpMethod.GET, "/v2/_catalog")).array("repositories").strings().stream()
        .map(RepositoryName::new)
        .toList();
  }

  public List<Tag> tags(RepositoryName name) {
    return json(call(HttpMethod.GET, "/v2/" + name + "/tags/list")).array("tags").strings().stream()
        .map(Tag::new)
        .toList();
  }

  public Optional<Manifest> manifest(RepositoryName name, Reference reference) {
    Answer answer =
        call(
            HttpMethod.GET,
            "/v2/" + name + "/manifests/" + reference,
            Map.of("Accept", String.join(", ", MediaTypes.MANIFESTS)),
            NOTHING);
    if (answer.reply().status() == 404) {
      return Optional.empty();
    }
    HttpCaller.Reply reply = succeeded(answer).reply();
    return Optional.of(
        new Manifest(
            answer.body(),
            reply.header("Content-Type"),
            Digest.parse(reply.header("Docker-Content-Digest"))));
  }

  /// An image's configuration, unless it has been deleted or is not JSON.
  public Optional<JsonObject> config(RepositoryName name, Descriptor config) {
    Answer answer = call(HttpMethod.GET, "/v2/" + name + "/blobs/" + config.digest());
    try {
      return answer.reply().status() == 404
          ? Optional.empty()
          : Optional.of(JsonReader.readObject(succeeded(answer).body()));
    } catch (MalformedException _) {
      return Optional.empty();
    }
  }

  /// Uploads a blob, a few megabytes at a time, unless the repository has it.
  public void pushBlob(RepositoryName name, Digest digest, InputStream content) throws IOException {
    if (call(HttpMethod.HEAD, "/v2/" + name + "/blobs/" + digest).reply().status() == 200) {
      return;
    }
    String upload =
        succeeded(call(HttpMethod.POST, "/v2/" + name + "/blobs/uploads/"))
            .reply()
            .header("Location");
    byte[] chunk = content.readNBytes(CHUNK);
    for (; chunk.length == CHUNK; chunk = content.readNBytes(CHUNK)) {
      succeeded(call(HttpMethod.PATCH, upload, Map.of(), chunk));
    }
    succeeded(call(HttpMethod.PUT, upload + "?digest=" + digest, Map.of(), chunk));
  }

  public void pushManifest(RepositoryName name, Reference reference, Manifest manifest) {
    succeeded(
        call(
            HttpMethod.PUT,
            "/v2/" + name + "/manifests/" + reference,
            Map.of("Content-Type", manifest.mediaType()),
            manifest.bytes()));
  }

  /// Deletes a tag alone, or a manifest with its tags.
  public void delete(RepositoryName name, Reference reference) {
    succeeded(call(HttpMethod.DELETE, "/v2/" + name + "/manifests/" + reference));
  }

  /// Frees what no manifest uses.
  public Collected collectGarbage() {
    return collected(call(HttpMethod.POST, DistributionApi.COLLECT_PATH));
  }

  /// First deletes the manifests that no tag leads to, but for those that are in use by digest.
  public Collected collectUntagged(Set<Digest> inUse) {
    JsonObject body =
        JsonObject.of("keep", JsonArray.ofStrings(inUse.stream().map(Digest::toString).toList()));
    return collected(
        call(
            HttpMethod.POST,
            DistributionApi.COLLECT_PATH + "?untagged=true",
            Map.of(),
            JsonWriter.bytes(body)));
  }

  private Collected collected(Answer answer) {
    JsonObject json = json(answer);
    return new Collected(
        (int) json.integer("manifests"),
        (int) json.integer("blobs"),
        json.integer("freedBytes"),
        json.integer("sparedBytes"));
  }

  private Answer call(HttpMethod method, String path) {
    return call(method, path, Map.of(), NOTHING);
  }

  private Answer call(HttpMethod method, String path, Map<String, String> headers, byte[] body) {
    RequestOptions request =
        new RequestOptions().setMethod(method).setAbsoluteURI(origin.resolve(path).toString());
    headers.forEach(request::putHeader);
    try {
      HttpCaller.Reply reply =
          caller.call(finish.apply(request), body.length == 0 ? null : body, PATIENCE);
      try (InputStream in = reply.body()) {
        return new Answer(reply, in.readAllBytes());
      }
    } catch (IOException e) {
      throw new Problem(
          "registry-unreachable",
          "The registry at " + origin + " did not answer: " + e.getMessage(),
          "See whether it runs with `kemudi status`.",
          e);
    }
  }

  private JsonObject json(Answer answer) {
    try {
      return JsonReader.readObject(succeeded(answer).body());
    } catch (MalformedException e) {
      throw new Problem(
          "registry-refused",
          "The reply from " + origin + " is not JSON",
          "See with `ss -ltnp` whether another program has that port.",
          e);
    }
  }

  private Answer succeeded(Answer answer) {
    if (answer.reply().status() / 100 == 2) {
      return answer;
    }
    String why;
    try {
      why =
          JsonReader.readObject(answer.body()).array("errors").objects().stream()
              .map(error -> error.string("message"))
              .collect(joining("; "));
    } catch (MalformedException _) {
      why = "it gave no reason";
    }
    throw new Problem(
        "registry-refused",
        "The registry at " + origin + " answered " + answer.reply().status() + ": " + why,
        "Run the command again once that is mended.",
        ApiException.of(answer.reply().status(), "", why));
  }

  @Override
  public void close() {
    caller.close();
  }
}
