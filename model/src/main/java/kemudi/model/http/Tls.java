package kemudi.model.http;

import io.netty.handler.ssl.OpenSsl;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SSLEngineOptions;
import kemudi.model.pki.Identity;

/// TLS settings in the form that Vert.x takes.
public final class Tls {
  private Tls() {}

  /// BoringSSL where its library loads: under the quick compiler it is four times the JDK's speed.
  public static SSLEngineOptions engine() {
    return OpenSsl.isAvailable() ? new OpenSSLEngineOptions() : new JdkSSLEngineOptions();
  }

  public static PemKeyCertOptions keys(Identity identity) {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(identity.certificate()))
        .setKeyValue(Buffer.buffer(identity.key()));
  }

  public static PemTrustOptions trust(String authorities) {
    return new PemTrustOptions().addCertValue(Buffer.buffer(authorities));
  }
}
