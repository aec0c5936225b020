package kemudi.server.auth.oidc;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;

/// Fetches a provider's keys, over TLS alone.
record Discovery(Terms terms, Vertx vertx) {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int LONGEST_DOCUMENT = 1 << 20;

  List<WebKey> keys() throws IOException {
    HttpClientOptions options =
        new HttpClientOptions().setConnectTimeout((int) PATIENCE.toMillis()).setForceSni(true);
    if (!terms.authorities().isEmpty()) {
      options.setTrustOptions(Tls.trust(terms.authorities()));
    }
    try (HttpCaller http = new HttpCaller(vertx, options)) {
      JsonObject about =
          get(http, terms.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration");
      if (!about.string("issuer").equals(terms.issuer())) {
        throw new IOException(
            "it calls itself \""
                + about.string("issuer")
                + "\", which oidc-issuer must match exactly");
      }
      if (!about.string("jwks_uri").startsWith("https://")) {
        throw new IOException("its jwks_uri is no https URL");
      }
      return get(http, about.string("jwks_uri")).array("keys").objects().stream()
          .flatMap(json -> WebKey.of(json).stream())
          .toList();
    } catch (MalformedException | IllegalArgumentException e) {
      throw new IOException("its answer cannot be read: " + e.getMessage(), e);
    }
  }

  private static JsonObject get(HttpCaller http, String url) throws IOException {
    HttpCaller.Reply reply =
        http.call(
            HttpMethod.GET, URI.create(url), Map.of("Accept", "application/json"), null, PATIENCE);
    try (InputStream body = reply.body()) {
      if (reply.status() != 200) {
        throw new IOException(url + " answered " + reply.status());
      }
      return JsonReader.readObject(body.readNBytes(LONGEST_DOCUMENT));
    }
  }
}
