package kemudi.model.http;

import io.netty.handler.ssl.OpenSsl;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SSLEngineOptions;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;

/// TLS settings in the form that Vert.x takes.
public final class Tls {
  private Tls() {}

  /// BoringSSL where its library loads: under the quick compiler it is four times the JDK's speed.
  public static SSLEngineOptions engine() {
    return OpenSsl.isAvailable() ? new OpenSSLEngineOptions() : new JdkSSLEngineOptions();
  }

  /// Throws [IllegalArgumentException] if the identity cannot be read.
  public static KeyCertOptions keys(Identity identity) {
    // Given PEM text, Vert.x would put it into a PKCS #12 store, whose password hashing takes a
    // tenth of a second and guards nothing in memory.
    char[] noPassword = {};
    try {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry(
          "own",
          Pem.anyPrivateKey(identity.key()),
          noPassword,
          Pem.certificates(identity.certificate()).toArray(X509Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, noPassword);
      return KeyCertOptions.wrap(keys);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException("the key cannot be used: " + e.getMessage(), e);
    }
  }

  public static PemTrustOptions trust(String authorities) {
    return new PemTrustOptions().addCertValue(Buffer.buffer(authorities));
  }
}
