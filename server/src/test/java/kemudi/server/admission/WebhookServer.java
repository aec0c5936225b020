package kemudi.server.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;

/// Webhooks on loopback, one for each path. Each takes a review's request and gives the response as
/// YAML.
final class WebhookServer implements AutoCloseable {
  final Map<String, Function<JsonObject, String>> hooks = new ConcurrentHashMap<>();
  final List<JsonObject> reviews = new CopyOnWriteArrayList<>();
  final AtomicInteger connections = new AtomicInteger();
  final HttpListener listener;
  private final CertificateAuthority authority =
      CertificateAuthority.create("hooks", Clock.systemUTC());

  WebhookServer(Vertx vertx, String... names) {
    Identity identity = authority.server(Subject.of("hooks"), List.of(names));
    listener =
        new HttpListener(
            "hooks", vertx, HttpListener.secure(IpAddress.LOOPBACK, 0, identity), this::answer);
    listener.onConnection(_ -> connections.incrementAndGet());
    listener.start();
  }

  static String patch(String operations) {
    byte[] json =
        JsonWriter.bytes(YamlReader.readObject("patch: [" + operations + "]").array("patch"));
    return "allowed: true, patchType: JSONPatch, patch: '"
        + Base64.getEncoder().encodeToString(json)
        + "'";
  }

  String bundle() {
    return "caBundle: " + Base64.getEncoder().encodeToString(authority.pem().getBytes(UTF_8));
  }

  private void answer(Exchange exchange) throws IOException {
    JsonObject review = JsonReader.readObject(exchange.body().readAllBytes());
    reviews.add(review);
    JsonObject request = review.object("request");
    String answer = hooks.get(exchange.path()).apply(request);
    if (answer.equals("crash")) {
      exchange.send(500);
      return;
    }
    JsonObject response = YamlReader.readObject("{" + answer + "}");
    exchange.send(
        200,
        "application/json",
        JsonWriter.bytes(
            review
                .without("request")
                .with(
                    "response",
                    response.has("uid") ? response : response.with("uid", request.string("uid")))));
  }

  @Override
  public void close() {
    listener.close();
  }
}
