package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;
import kemudi.model.http.Tls;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.settings.CertificateFiles;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Chooses the certificate for each connection to the public port: the user's own for the names
/// that it covers, and else the node's, which pods and `image login` rely on.
final class Certificates {
  private static final Logger LOG = LoggerFactory.getLogger(Certificates.class);

  /// The kinds of a certificate's alternative names.
  private static final int DNS_NAME = 2;

  private static final int ADDRESS = 7;

  private record Own(SslContext context, List<String> names, boolean hasAddress) {
    /// A client that calls an address sends no name.
    boolean covers(String name) {
      return name.isEmpty()
          ? hasAddress
          : names.contains(name) || names.contains(name.replaceFirst("^[^.]*", "*"));
    }
  }

  private final Vertx vertx;
  private final Identity serving;
  private @Nullable SslContext usual;
  private volatile Optional<Own> own = Optional.empty();
  private List<String> seen = List.of();

  Certificates(Vertx vertx, Identity serving) {
    this.vertx = vertx;
    this.serving = serving;
  }

  SslContext forName(String name) {
    return own.filter(each -> each.covers(name)).map(Own::context).orElseGet(this::usual);
  }

  private synchronized SslContext usual() {
    if (usual == null) {
      usual = load(serving).context();
    }
    return usual;
  }

  /// Takes up the files' present content. If that is of no use, what was in use stays.
  void follow(Optional<CertificateFiles> files) {
    if (files.isEmpty()) {
      own = Optional.empty();
      seen = List.of();
      return;
    }
    try {
      List<String> texts = List.of(text(files.get().certificate()), text(files.get().key()));
      if (!texts.equals(seen)) {
        seen = texts;
        own = Optional.of(load(new Identity(texts.getFirst(), texts.getLast(), "")));
      }
    } catch (IOException | Problem e) {
      List<String> failure = List.of(e.toString());
      if (!failure.equals(seen)) {
        LOG.warn(
            "the registry-certificate {} is not in use: {}",
            files.get().certificate(),
            e instanceof Problem ? e.getMessage() : e);
      }
      seen = e instanceof Problem ? seen : failure;
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  /// [Tls] reads the keys, in all their PEM forms: Netty would load all of BouncyCastle to do so.
  private Own load(Identity identity) {
    try {
      X509Certificate leaf = Pem.certificate(identity.certificate());
      KeyManagerFactory keys = Tls.keys(identity).getKeyManagerFactory(vertx);
      requirePair(leaf, (X509KeyManager) keys.getKeyManagers()[0]);
      Collection<List<?>> names = requireNonNullElse(leaf.getSubjectAlternativeNames(), List.of());
      return new Own(
          SslContextBuilder.forServer(keys).build(),
          names.stream()
              .filter(name -> name.getFirst().equals(DNS_NAME))
              .map(name -> name.get(1).toString().toLowerCase(Locale.ROOT))
              .toList(),
          names.stream().anyMatch(name -> name.getFirst().equals(ADDRESS)));
    } catch (Exception e) {
      throw new Problem(
          "registry-certificate",
          "The registry's certificate cannot be used: " + e.getMessage(),
          "Give it a certificate and its RSA or EC key in PEM form, without a password.",
          e);
    }
  }

  private static void requirePair(X509Certificate leaf, X509KeyManager keys)
      throws GeneralSecurityException {
    String kind = leaf.getPublicKey().getAlgorithm();
    PrivateKey key = keys.getPrivateKey(keys.chooseServerAlias(kind, null, null));
    Signature signature =
        Signature.getInstance(kind.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(leaf.getPublicKey());
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("the key is not the certificate's");
    }
  }
}
