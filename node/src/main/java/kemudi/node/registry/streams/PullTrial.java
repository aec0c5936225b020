package kemudi.node.registry.streams;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.Registry;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError;

/// Asks for an image at the places where this node's runtime would, and fetches no layer.
public record PullTrial(Client client, Vertx vertx, Registry registry) {
  private static final int MOST_TAGS = 200;

  /// What a name stands for.
  ///
  /// @param id the digest of the configuration that this machine would run, or ""
  public record Found(String digest, List<String> platforms, String id) {}

  /// At most one part is there, and none if the registry did not answer or refused.
  ///
  /// @param tags of a repository that lacks the image
  /// @param issuer of a certificate that is not trusted
  public record Outcome(Optional<Found> found, List<String> tags, String issuer) {
    public static final Outcome NOTHING = new Outcome(Optional.empty(), List.of(), "");
  }

  /// Learns nothing of an image that pods of this namespace may not use. The login is for an
  /// outside registry: a `Basic` header's value, or "".
  public Outcome of(String namespace, ImageName image, String login) throws IOException {
    Outcome inside =
        registry
            .held(namespace, image)
            .map(held -> inside(held, image.reference()))
            .orElse(Outcome.NOTHING);
    if (inside.found().isPresent() || registry.ownHosts().contains(image.host())) {
      return inside;
    }
    Outcome outside = outside(image, login);
    return outside.equals(Outcome.NOTHING) ? inside : outside;
  }

  private Outcome inside(Registry.Held held, Reference reference) {
    try (HttpCaller caller = new HttpCaller(vertx, new HttpClientOptions())) {
      Source source = new PrivateSource(caller, held.port(), held.secret(), held.repository());
      try {
        return found(source, reference);
      } catch (FileNotFoundException _) {
        return lacking(source);
      }
    } catch (IOException | RegistryError | MalformedException _) {
      return Outcome.NOTHING;
    }
  }

  private Outcome outside(ImageName image, String login) {
    Outside outside = new Outside(client, vertx);
    UnaryOperator<String> logins = host -> host.equals(image.host()) ? login : "";
    try {
      try {
        return outside.read(image, logins, false, source -> found(source, image.reference()));
      } catch (ApiException e) {
        if (e.isNotFound()) {
          return outside.read(image, logins, false, PullTrial::lacking);
        }
        boolean untrusted =
            Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                .anyMatch(SSLHandshakeException.class::isInstance);
        return untrusted
            ? new Outcome(Optional.empty(), List.of(), outside.issuer(image))
            : Outcome.NOTHING;
      }
    } catch (ApiException | RegistryError | MalformedException _) {
      return Outcome.NOTHING;
    }
  }

  private static Outcome lacking(Source source) throws IOException {
    List<String> tags = source.tags();
    return new Outcome(
        Optional.empty(), tags.subList(Math.max(0, tags.size() - MOST_TAGS), tags.size()), "");
  }

  private static Outcome found(Source source, Reference reference) throws IOException {
    Manifest named = source.manifest(reference);
    Manifest image =
        named.children().isEmpty() ? named : source.manifest(Descriptions.platform(named).digest());
    Optional<Digest> config = image.blobs().stream().findFirst().map(Descriptor::digest);
    List<JsonObject> platforms =
        named.children().isEmpty() && config.isPresent()
            ? List.of(JsonReader.readObject(source.blob(config.get())))
            : named.children().stream().map(child -> child.json().object("platform")).toList();
    Found found =
        new Found(
            named.digest().toString(),
            platforms.stream()
                .map(each -> each.string("os") + "/" + each.string("architecture"))
                .filter(each -> each.matches("\\w{1,20}/\\w{1,20}") && !each.startsWith("unknown"))
                .distinct()
                .toList(),
            config.map(Digest::toString).orElse(""));
    return new Outcome(Optional.of(found), List.of(), "");
  }
}
