package kemudi.node.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Client;
import kemudi.model.ingress.FallbackCertificates;
import kemudi.model.ingress.Handling;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.SiteCertificate;
import kemudi.model.ingress.Sites;
import kemudi.model.ingress.Source;
import kemudi.model.ingress.Upstream;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.node.ingress.haproxy.Haproxy;
import kemudi.node.ingress.haproxy.PemCheck;
import kemudi.node.ingress.haproxy.PemText;
import kemudi.node.pods.sources.Watches;

/// Finds the certificates that sites ask for, and stands the cluster's in for those of no use.
final class Keyring implements AutoCloseable {
  /// @param complaints why an object's own certificate or CA is not in use
  record Keys(
      Map<String, String> certificates,
      Map<String, String> authorities,
      Map<Source, String> complaints) {}

  private final Identity node;
  private final Watches watches;
  private final PemCheck identities;
  private final PemCheck authorities;
  private final Set<ObjectKey> watched = new HashSet<>();

  Keyring(Client client, Identity node, Haproxy haproxy, Runnable changed) {
    this.node = node;
    this.watches = new Watches(client, _ -> changed.run());
    this.identities = new PemCheck(haproxy, PemCheck.Use.IDENTITY);
    this.authorities = new PemCheck(haproxy, PemCheck.Use.AUTHORITY);
  }

  Keys keys(Sites sites) throws IOException {
    keepOnly(
        Stream.concat(sites.secrets().stream(), Stream.of(FallbackCertificates.SECRET))
            .collect(toSet()));
    Map<Source, String> complaints = new HashMap<>();
    return new Keys(certificates(sites, complaints), authorities(sites, complaints), complaints);
  }

  private Map<String, String> certificates(Sites sites, Map<Source, String> complaints)
      throws IOException {
    FallbackCertificates fallbacks =
        FallbackCertificates.in(find(FallbackCertificates.SECRET).orElse(Secret.EMPTY));
    Map<SiteCertificate, String> own = new HashMap<>();
    sites
        .certificates()
        .values()
        .forEach(each -> own.computeIfAbsent(each, _ -> PemText.identity(text(each))));
    Set<String> usable = identities.usable(own.values());
    // The node's own is for the moment before the server has made the first fallback.
    String usual = fallbacks.pem(Hosts.ANY).orElse(node.certificate() + node.key());
    Map<String, String> chosen = new HashMap<>(Map.of(Hosts.ANY, usual));
    sites
        .certificates()
        .forEach(
            (host, certificate) -> {
              String pem = own.getOrDefault(certificate, "");
              if (usable.contains(pem)) {
                chosen.put(host, pem);
              } else {
                fallbacks.pem(host).ifPresent(fallback -> chosen.put(host, fallback));
                complaint(certificate)
                    .ifPresent(
                        why ->
                            complaints.put(
                                certificate.source(),
                                why + ", so a certificate from the cluster's CA is served."));
              }
            });
    return chosen;
  }

  private String text(SiteCertificate certificate) {
    return switch (certificate) {
      case SiteCertificate.Unnamed _ -> "";
      case SiteCertificate.Inline inline -> inline.pem();
      case SiteCertificate.InSecret in -> {
        Map<String, byte[]> data = find(in.secret()).orElse(Secret.EMPTY).data();
        yield Stream.of("tls.crt", "tls.key")
            .map(name -> new String(data.getOrDefault(name, new byte[0]), UTF_8))
            .collect(joining("\n"));
      }
    };
  }

  private Optional<String> complaint(SiteCertificate certificate) {
    String unusable =
        " does not hold a PEM certificate with its own key, strong enough and without a password";
    return switch (certificate) {
      case SiteCertificate.Unnamed _ -> Optional.empty();
      case SiteCertificate.Inline _ -> Optional.of("spec.tls" + unusable);
      case SiteCertificate.InSecret in ->
          Optional.of(
              "Secret "
                  + in.secret().name()
                  + (find(in.secret()).isEmpty() ? " does not exist" : unusable));
    };
  }

  private Map<String, String> authorities(Sites sites, Map<Source, String> complaints)
      throws IOException {
    List<Upstream> checking =
        sites.served().stream()
            .map(Site::upstream)
            .filter(upstream -> upstream.handling().protocol() == Handling.Protocol.REENCRYPT)
            .toList();
    Map<String, String> texts = new HashMap<>();
    checking.forEach(
        upstream ->
            texts.computeIfAbsent(
                upstream.handling().authority(),
                given -> PemText.authority(given.isEmpty() ? node.authority() : given)));
    texts.values().retainAll(authorities.usable(texts.values()));
    checking.stream()
        .filter(upstream -> !texts.containsKey(upstream.handling().authority()))
        .forEach(
            upstream ->
                complaints.put(
                    upstream.source(),
                    "spec.tls.destinationCACertificate does not hold PEM certificates, so no pod is called."));
    return texts;
  }

  private Optional<Secret> find(ObjectKey key) {
    watched.add(key);
    return watches.find(Secret.TYPE, key, key.toString());
  }

  /// Ends the watches of all other Secrets.
  void keepOnly(Set<ObjectKey> wanted) {
    watched.stream()
        .filter(key -> !wanted.contains(key))
        .forEach(key -> watches.release(key.toString()));
    watched.retainAll(wanted);
  }

  @Override
  public void close() {
    watches.close();
  }
}
