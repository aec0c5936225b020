package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpClientOptions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informers;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.node.context.NodeContext;
import kemudi.node.registry.client.RegistryClient;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;

/// A registry on a free loopback port, in a fake cluster.
final class RunningRegistry implements AutoCloseable {
  record Reply(int status, java.net.http.HttpHeaders headers, String body) {
    String header(String name) {
      return headers.firstValue(name).orElse("");
    }

    JsonObject json() {
      return JsonReader.readObject(body);
    }

    /// Such as `201` or `404 BLOB_UNKNOWN`.
    String outcome() {
      return status < 400 || body.isEmpty()
          ? "" + status
          : status + " " + json().array("errors").objects().getFirst().string("code");
    }
  }

  final FakeCluster cluster = new FakeCluster();
  final ManualTimers timers = new ManualTimers();
  final Layout layout;
  final EventLoops loops = new EventLoops();
  final Identity serving =
      CertificateAuthority.create("test", InstantSource.system())
          .server(Subject.of("node"), RegistryHosts.commonNames());
  final List<String> evicted = new CopyOnWriteArrayList<>();
  LocalDepot depot;
  Registry registry;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private Lifecycle parts;

  RunningRegistry(Path root) {
    layout = Layout.under(root);
    start();
  }

  private void start() {
    parts = new Lifecycle();
    Informers informers = parts.start(new Informers(cluster));
    NodeContext context =
        new NodeContext(
            "a",
            IpAddress.parse("192.0.2.1"),
            layout,
            ClusterNetwork.DEFAULT,
            cluster,
            informers,
            parts.own(new EventRecorder(cluster, timers, "test", "a")),
            timers,
            loops.vertx());
    depot = parts.start(new LocalDepot(layout, cluster, timers));
    registry =
        parts.start(new Registry(context, serving, depot, evicted::add, IpAddress.LOOPBACK, 0));
  }

  void restart() {
    parts.close();
    start();
  }

  URI origin() {
    return URI.create("http://127.0.0.1:" + registry.port().orElseThrow());
  }

  RegistryClient client(String user) {
    return parts.own(
        new RegistryClient(
            new HttpCaller(loops.vertx(), new HttpClientOptions()), origin(), user + "-token"));
  }

  /// Sends `METHOD PATH` as the administrator. Headers are names and values in turn.
  Reply call(String line, String body, String... headers) {
    return callAs("admin", line, body, headers);
  }

  Reply call(String line) {
    return call(line, "");
  }

  /// The user "" sends no login.
  Reply callAs(String user, String line, String body, String... headers) {
    String[] words = line.split(" ", 2);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(words[1].startsWith("/") ? origin() + words[1] : words[1]))
            .method(words[0], HttpRequest.BodyPublishers.ofString(body));
    if (!user.isEmpty()) {
      request.header(
          "Authorization",
          "Basic "
              + Base64.getEncoder().encodeToString(("any:" + user + "-token").getBytes(UTF_8)));
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      var reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Reply(reply.statusCode(), reply.headers(), reply.body());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(line, e);
    }
  }

  Descriptor pushBlob(String repository, String content) {
    Descriptor blob = Descriptor.of(MediaTypes.LAYER, content.getBytes(UTF_8));
    assertThat(
            call("POST /v2/" + repository + "/blobs/uploads/?digest=" + blob.digest(), content)
                .outcome())
        .isEqualTo("201");
    return blob;
  }

  Reply put(String repository, Object reference, Manifest manifest) {
    return call(
        "PUT /v2/" + repository + "/manifests/" + reference,
        new String(manifest.bytes(), UTF_8),
        "Content-Type",
        manifest.mediaType());
  }

  Manifest pushImage(String repository, String tag) {
    Manifest manifest =
        Manifest.ofImage(pushBlob(repository, "{}"), List.of(pushBlob(repository, "layer " + tag)));
    assertThat(put(repository, tag, manifest).outcome()).isEqualTo("201");
    return manifest;
  }

  @Override
  public void close() {
    http.close();
    parts.close();
    loops.close();
  }
}
