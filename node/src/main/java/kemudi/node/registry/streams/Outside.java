package kemudi.node.registry.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Secret;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.settings.RegistryMirror;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.RegistryError;

/// Reaches outside registries as the nodes' pulls do: by the same mirrors, proxy and authorities,
/// and with a namespace's pull secrets.
record Outside(Client client, Vertx vertx) {
  @FunctionalInterface
  interface Reader<R> {
    R read(Source source) throws IOException;
  }

  <R> R read(String namespace, ImageName image, boolean insecure, Reader<R> reader) {
    return read(image, host -> login(namespace, host), insecure, reader);
  }

  /// Tries the mirrors, then the registry itself, whose failure is the one that is told.
  <R> R read(ImageName image, UnaryOperator<String> logins, boolean insecure, Reader<R> reader) {
    Settings settings = Settings.of(client.find(ConfigMap.TYPE, Settings.KEY));
    try (OutsideCalls calls = new OutsideCalls(vertx, settings, insecure)) {
      for (RegistryMirror mirror : settings.get(Setting.PULL_MIRRORS)) {
        if (mirror.host().equals(image.host())) {
          try {
            return reader.read(
                new OutsideSource(
                    calls, image, mirror.url(), logins.apply(mirror.url().getRawAuthority())));
          } catch (IOException | ApiException | RegistryError _) {
            // The next place may have it.
          }
        }
      }
      String host = hostOf(image);
      String login = logins.apply(image.host());
      if (!settings.get(Setting.PULL_PLAIN_HTTP).contains(image.host())) {
        try {
          return reader.read(new OutsideSource(calls, image, origin("https", host), login));
        } catch (IOException e) {
          if (!insecure) {
            throw e;
          }
        }
      }
      return reader.read(new OutsideSource(calls, image, origin("http", host), login));
    } catch (IOException e) {
      if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .anyMatch(CertificateException.class::isInstance)) {
        throw ApiException.unavailable(
            "cannot read "
                + image
                + ": the certificate of "
                + image.host()
                + " is not trusted; if its authority is a private one, add that to the setting pull-authorities",
            e);
      }
      // A failed handshake quotes the bytes that it got, which are not for this user to read.
      String why =
          String.valueOf(e.getMessage()).replaceFirst("(?s)(not an SSL/TLS record).*", "$1");
      throw ApiException.unavailable(
          "cannot read " + image + " from " + image.host() + ": " + why, e);
    }
  }

  /// Who signed the certificate of an image's registry, or "" if it shows none.
  String issuer(ImageName image) {
    IssuerNote note = new IssuerNote();
    Settings settings = Settings.of(client.find(ConfigMap.TYPE, Settings.KEY));
    try (OutsideCalls calls = new OutsideCalls(vertx, settings, note)) {
      calls.get(origin("https", hostOf(image)).resolve("/v2/"), "");
    } catch (IOException _) {
      // The note refuses every certificate.
    }
    return note.issuer();
  }

  private static String hostOf(ImageName image) {
    return image.host().equals("docker.io") ? "registry-1.docker.io" : image.host();
  }

  private static URI origin(String scheme, String host) {
    if (!host.matches("[A-Za-z0-9.-]+(:\\d{1,5})?")) {
      throw ApiException.badRequest("\"" + host + "\" is not the host of a registry");
    }
    return URI.create(scheme + "://" + host);
  }

  /// A `Basic` header's value from the first pull secret that has this host, or "".
  private String login(String namespace, String host) {
    for (Secret secret : client.list(Secret.TYPE, Query.in(namespace)).items()) {
      JsonObject logins = logins(secret);
      for (String place : logins.keys()) {
        if (place
            .replaceFirst("^https?://", "")
            .replaceFirst("/.*", "")
            .replaceFirst("^(index|registry-1)\\.docker\\.io$", "docker.io")
            .equals(host)) {
          JsonObject entry = logins.object(place);
          return "Basic "
              + (entry.string("auth").matches("[\\w+/=]+")
                  ? entry.string("auth")
                  : Base64.getEncoder()
                      .encodeToString(
                          (entry.string("username") + ":" + entry.string("password"))
                              .getBytes(UTF_8)));
        }
      }
    }
    return "";
  }

  private static JsonObject logins(Secret secret) {
    try {
      return switch (secret.type()) {
        case "kubernetes.io/dockerconfigjson" ->
            JsonReader.readObject(secret.data().getOrDefault(".dockerconfigjson", new byte[0]))
                .object("auths");
        case "kubernetes.io/dockercfg" ->
            JsonReader.readObject(secret.data().getOrDefault(".dockercfg", new byte[0]));
        default -> JsonObject.EMPTY;
      };
    } catch (MalformedException _) {
      return JsonObject.EMPTY;
    }
  }
}
