package kemudi.app.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import kemudi.app.daemon.ServerWithImages;
import kemudi.app.login.Applicant;
import kemudi.model.client.Client;
import kemudi.model.host.Layout;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.User;

/// A server with a dashboard, and the requests that a browser would send it.
final class Visited implements AutoCloseable {
  final ServerWithImages server;
  final Client admin;
  final String origin;
  private final Path folder;
  private final HttpCaller http;
  private final HttpCaller http1;

  record Answer(HttpCaller.Reply reply, String body) {
    int status() {
      return reply.status();
    }

    /// Fails the test unless the status is a success.
    Json json() {
      assertThat(status()).as(body).isBetween(200, 201);
      return JsonReader.read(body);
    }

    JsonObject object() {
      return (JsonObject) json();
    }

    List<JsonObject> objects() {
      return ((JsonArray) json()).objects();
    }

    /// Its code and the message of its `Status`.
    String refusal() {
      return status() + " " + JsonReader.readObject(body).string("message");
    }
  }

  /// A browser's tab, as the headers that it sends.
  final class Tab {
    final Map<String, String> headers = new HashMap<>(Map.of("Origin", origin));

    /// A copy with another value of a header, or with null without it.
    Tab with(String name, String value) {
      Tab other = new Tab();
      other.headers.clear();
      other.headers.putAll(headers);
      other.headers.compute(name, (_, _) -> value);
      return other;
    }

    /// A path without a leading slash is one of the dashboard's calls.
    Answer call(String method, String path, String body) {
      try {
        HttpCaller.Reply reply = open(method, path, body);
        try (InputStream in = reply.body()) {
          return new Answer(reply, new String(in.readAllBytes(), UTF_8));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    Answer get(String path) {
      return call("GET", path, null);
    }

    /// Opens a watch. The result is done once the stream has ended.
    CompletableFuture<Void> watch(String namespace) throws IOException {
      HttpCaller.Reply reply =
          open(
              "GET",
              "k8s/api/v1/namespaces/" + namespace + "/pods?watch=1&timeoutSeconds=999999",
              null);
      assertThat(reply.status()).isEqualTo(200);
      return CompletableFuture.runAsync(
          () -> {
            try {
              reply.body().transferTo(OutputStream.nullOutputStream());
            } catch (IOException _) {
              // A stream that is cut has ended too.
            }
          },
          Thread::startVirtualThread);
    }

    private HttpCaller.Reply open(String method, String path, String body) throws IOException {
      return (headers.containsKey("Upgrade") ? http1 : http)
          .call(
              HttpMethod.valueOf(method),
              URI.create(origin + (path.startsWith("/") ? "" : Dashboard.CALLS) + path),
              headers,
              body == null ? null : body.getBytes(UTF_8),
              Duration.ofMinutes(2));
    }
  }

  Visited(Path folder) {
    this.folder = folder;
    this.server = new ServerWithImages(folder);
    this.admin = server.client;
    this.origin = "https://127.0.0.1:" + server.plane.port();
    String authority = server.plane.doors().identity().authority();
    this.http = new HttpCaller(server.vertx, HttpCaller.trusting(authority));
    this.http1 =
        new HttpCaller(
            server.vertx,
            HttpCaller.trusting(authority)
                .setProtocolVersion(HttpVersion.HTTP_1_1)
                .setUseAlpn(false));
  }

  Tab stranger() {
    return new Tab();
  }

  String code(User user) {
    return server.plane.doors().newSessions().invite(user).code();
  }

  Answer offer(String field, String value) {
    return stranger().call("POST", "session", JsonObject.of(field, value).toString());
  }

  Tab signIn(String field, String value) {
    Answer answer = offer(field, value);
    return stranger()
        .with(Gate.SECRET, answer.object().string("secret"))
        .with("Cookie", answer.reply().header("Set-Cookie").replaceFirst(";.*", ""));
  }

  Tab as(User user) {
    return signIn("code", code(user));
  }

  Tab asAdministrator() {
    return as(User.of("root-" + UUID.randomUUID(), User.MASTERS));
  }

  /// A new user who has a ClusterRole in one namespace.
  Tab as(String role, String namespace) {
    String name = role + "-of-" + namespace;
    new Applicant(name, List.of(), Duration.ZERO, namespace, role).grant(admin);
    return as(User.of(name));
  }

  <T extends Resource<T>> T create(ResourceType<T> type, String namespace, String yaml) {
    return admin.create(ServerWithImages.object(type, namespace, yaml));
  }

  List<JsonObject> audited() throws IOException {
    return Files.readAllLines(Layout.under(folder).logs().resolve("audit.log")).stream()
        .map(JsonReader::readObject)
        .toList();
  }

  /// What a user is recorded to have done, each as `VERB RESOURCE STATUS`.
  List<String> deedsOf(String user) throws IOException {
    return audited().stream()
        .filter(event -> event.object("user").string("username").equals(user))
        .map(
            event ->
                event.string("verb")
                    + " "
                    + event.object("objectRef").string("resource")
                    + " "
                    + event.object("responseStatus").integer("code"))
        .toList();
  }

  @Override
  public void close() {
    http.close();
    http1.close();
    server.close();
  }
}
