package kemudi.model.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.Secret;
import kemudi.model.object.ObjectKey;

/// The certificates that the cluster's CA gives to hosts that have none. They share a key and a
/// Secret, which every node may read.
///
/// @param byHost each as PEM text. That of [Hosts#ANY] is for callers that name no host of ours.
public record FallbackCertificates(String key, Map<String, String> byHost) {
  public static final ObjectKey SECRET =
      new ObjectKey("kube-system", "kemudi-ingress-certificates");

  /// No host has a capital letter, or an underscore.
  private static final String KEY = "KEY";

  public static FallbackCertificates in(Secret secret) {
    Map<String, String> texts = new TreeMap<>();
    secret
        .data()
        .forEach((name, data) -> texts.put(name.replace('_', '*'), new String(data, UTF_8)));
    return new FallbackCertificates(requireNonNullElse(texts.remove(KEY), ""), texts);
  }

  public Secret storedIn(Secret secret) {
    Map<String, byte[]> data = new TreeMap<>(Map.of(KEY, key.getBytes(UTF_8)));
    byHost.forEach((host, pem) -> data.put(host.replace('*', '_'), pem.getBytes(UTF_8)));
    return secret.withData(data);
  }

  /// A host's own certificate, with the key.
  public Optional<String> pem(String host) {
    return Optional.ofNullable(byHost.get(host)).map(certificate -> certificate + key);
  }

  /// Leaves the key out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "certificates for " + byHost.keySet();
  }
}
