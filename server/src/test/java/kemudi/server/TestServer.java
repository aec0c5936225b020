package kemudi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.Client;
import kemudi.model.client.RemoteClient;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.pki.Subject;
import kemudi.server.api.Kinds;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;
import kemudi.server.context.ServerContext;

/// A real server in the test's process: SQLite in a temporary folder, TLS on loopback, and time
/// that the test moves.
public final class TestServer implements AutoCloseable {
  /// A whole HTTP reply.
  public record Answer(int code, List<String> warnings, String contentType, String body) {
    public JsonObject json() {
      return JsonReader.readObject(body);
    }
  }

  private final Lifecycle parts = new Lifecycle();
  private final ManualTimers timers = new ManualTimers();
  private final EventLoops loops = parts.own(new EventLoops());
  private final ControlPlane plane;
  private HttpCaller http;

  private TestServer() {
    try {
      Path folder = Files.createTempDirectory("kemudi-test");
      parts.own(() -> SafeFiles.deleteTree(folder));
      ServerConfig config =
          new ServerConfig(
              Layout.under(folder),
              IpAddress.parse("192.0.2.1"),
              IpAddress.LOOPBACK,
              0,
              List.of("own"),
              ClusterNetwork.DEFAULT);
      plane = parts.own(new ControlPlane(config, timers, loops.vertx()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The API alone, with the system namespaces: nothing acts on what a test stores.
  public static TestServer api() {
    TestServer server = new TestServer();
    server.plane.startApi();
    for (String name : List.of("default", "kube-system", "kube-public", "kube-node-lease")) {
      server.client().createIfAbsent(Namespace.TYPE.named(ObjectKey.cluster(name)));
    }
    return server;
  }

  /// The API with its controllers and scheduler.
  public static TestServer whole() {
    TestServer server = new TestServer();
    server.plane.start();
    return server;
  }

  /// An administrator in this process.
  public Client client() {
    return client(User.of("admin", User.MASTERS));
  }

  public Client client(User user) {
    return plane.client(user, "test");
  }

  /// A client that goes through TLS and HTTP/2 with a certificate for this subject.
  public RemoteClient remote(Subject subject) {
    return parts.own(
        new RemoteClient(loops.vertx(), url(), plane.authority().client(subject), "test/1"));
  }

  public URI url() {
    return URI.create("https://127.0.0.1:" + plane.port());
  }

  public ManualTimers timers() {
    return timers;
  }

  public ServerContext context() {
    return plane.context();
  }

  public ControlPlane plane() {
    return plane;
  }

  public Kinds kinds() {
    return plane.kinds();
  }

  /// Creates the object in a YAML text, in `default` if it needs a namespace and names none.
  public <T extends Resource<T>> T create(ResourceType<T> type, String yaml) {
    T object = type.view(YamlReader.readObject(yaml));
    boolean homeless = type.namespaced() && object.namespace().isEmpty();
    return client()
        .create(
            homeless ? object.editMetadata(metadata -> metadata.withNamespace("default")) : object);
  }

  /// Sends an administrator's HTTP request, with headers given as names and values in turn.
  public Answer call(String method, String target, String body, String... headers) {
    try {
      HttpCaller.Reply reply =
          open(method, target, body == null ? null : body.getBytes(UTF_8), headers);
      try (InputStream in = reply.body()) {
        return new Answer(
            reply.status(),
            reply.headers().getAll("Warning"),
            reply.header("Content-Type"),
            new String(in.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Like [#call], but leaves the reply's body to be read.
  public HttpCaller.Reply open(String method, String target, byte[] body, String... headers)
      throws IOException {
    Map<String, String> all = new HashMap<>();
    for (int i = 0; i < headers.length; i += 2) {
      all.put(headers[i], headers[i + 1]);
    }
    return http()
        .call(
            HttpMethod.valueOf(method),
            URI.create(url() + target),
            all,
            body,
            Duration.ofSeconds(60));
  }

  private synchronized HttpCaller http() {
    if (http == null) {
      http =
          parts.own(
              HttpCaller.secure(
                  loops.vertx(), plane.authority().client(Subject.of("admin", User.MASTERS))));
    }
    return http;
  }

  @Override
  public void close() {
    parts.close();
  }
}
