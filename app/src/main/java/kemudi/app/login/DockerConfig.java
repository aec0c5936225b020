package kemudi.app.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.net.Ports;

/// Our entry in the `config.json` that docker, podman, crane and skopeo read.
final class DockerConfig {
  static final String REGISTRY = "localhost:" + Ports.REGISTRY;
  private static final String USER = "kemudi";

  private DockerConfig() {}

  static JsonObject addTo(JsonObject config, String token) {
    Json auths = config.get("auths");
    if (auths != null && !(auths instanceof JsonObject) && !(auths instanceof JsonNull)) {
      throw new MalformedException("auths is not an object");
    }
    JsonObject login =
        JsonObject.of(
            "auth", Base64.getEncoder().encodeToString((USER + ":" + token).getBytes(UTF_8)));
    JsonObject merged = config.edit("auths", logins -> logins.with(REGISTRY, login));
    // Under a credential store, clients read this file only for a registry whose helper is "".
    boolean elsewhere =
        !config.string("credsStore").isEmpty() || config.object("credHelpers").has(REGISTRY);
    return elsewhere ? merged.edit("credHelpers", helpers -> helpers.with(REGISTRY, "")) : merged;
  }

  static JsonObject removeFrom(JsonObject config) {
    if (!isOurs(config.object("auths").object(REGISTRY).string("auth"))) {
      return config;
    }
    JsonObject rest = config.edit("auths", logins -> logins.without(REGISTRY));
    if (!Json.of("").equals(config.at("credHelpers", REGISTRY))) {
      return rest;
    }
    JsonObject helpers = config.object("credHelpers").without(REGISTRY);
    return rest.with("credHelpers", helpers.isEmpty() ? null : helpers);
  }

  private static boolean isOurs(String auth) {
    try {
      return new String(Base64.getDecoder().decode(auth), UTF_8).startsWith(USER + ":");
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  /// Indented with tabs, as docker writes it.
  static String text(JsonObject config) {
    return indented(config, "\n") + "\n";
  }

  private static String indented(Json value, String margin) {
    if (!(value instanceof JsonObject object) || object.isEmpty()) {
      return value.toString();
    }
    List<String> entries = new ArrayList<>();
    object.forEach(
        (key, inner) ->
            entries.add(margin + "\t" + Json.of(key) + ": " + indented(inner, margin + "\t")));
    return "{" + String.join(",", entries) + margin + "}";
  }
}
