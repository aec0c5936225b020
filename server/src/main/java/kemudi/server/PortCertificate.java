package kemudi.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import kemudi.model.host.SafeFiles;
import kemudi.model.join.Greeting;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.server.context.ServerConfig;
import kemudi.server.context.ServerContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The certificate of the API's port, with the names that it was made for. It is kept across
/// starts, because a browser that was told to accept one certificate warns again of any other.
record PortCertificate(List<String> names, Identity identity) {
  private static final Logger LOG = LoggerFactory.getLogger(PortCertificate.class);

  /// A line of names, then the certificate and its key.
  static final String FILE = "pki/api.pem";

  /// The last start's, if it is still good for these names. It may have more, and any life: the
  /// settings that decide both cannot be read yet, so [#suits] judges them later.
  static PortCertificate keptOrNew(ServerContext context, List<String> names) {
    return file(context)
        .flatMap(file -> read(file, context.authority(), context.timers().instant()))
        .filter(kept -> kept.names.containsAll(names))
        .orElseGet(() -> issue(context, names));
  }

  static PortCertificate issue(ServerContext context, List<String> names) {
    PortCertificate made =
        new PortCertificate(names, context.authority().server(Subject.of(Greeting.SERVER), names));
    file(context).ifPresent(made::write);
    return made;
  }

  boolean suits(List<String> wanted, CertificateAuthority authority) {
    return Set.copyOf(names).equals(Set.copyOf(wanted)) && !authority.isDue(identity);
  }

  private static Optional<Path> file(ServerContext context) {
    ServerConfig config = context.config();
    return config.embedded() ? Optional.empty() : Optional.of(config.layout().data().resolve(FILE));
  }

  private static Optional<PortCertificate> read(
      Path file, CertificateAuthority authority, Instant now) {
    try {
      String text = Files.readString(file);
      X509Certificate certificate = Pem.certificate(text);
      PrivateKey key = Pem.privateKey(text);
      Identity identity = new Identity(Pem.of(certificate), Pem.of(key), authority.pem());
      boolean good =
          Pem.isSignedBy(List.of(certificate), List.of(authority.certificate()))
              && Pem.isPair(key, certificate.getPublicKey())
              && !now.isBefore(certificate.getNotBefore().toInstant())
              && !identity.isDue(now);
      List<String> names = List.of(text.lines().findFirst().orElse("").split(" "));
      return good ? Optional.of(new PortCertificate(names, identity)) : Optional.empty();
    } catch (IOException | IllegalArgumentException _) {
      return Optional.empty(); // missing or damaged, and a new one will do
    }
  }

  private void write(Path file) {
    try {
      SafeFiles.writeSecret(
          file, String.join(" ", names) + "\n" + identity.certificate() + identity.key());
    } catch (IOException e) {
      LOG.warn("the API's certificate could not be kept, so the next start will make another", e);
    }
  }
}
