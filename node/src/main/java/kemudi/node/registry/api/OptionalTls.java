package kemudi.node.registry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import javax.net.ssl.SSLException;
import kemudi.model.http.Exchange;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;

/// Lets a plain listener speak TLS to the clients that begin with it. Vert.x has no such option, so
/// this reaches the Netty pipeline through an internal class; no other code of the registry does.
public final class OptionalTls {
  private final SslContext context;

  public OptionalTls(Identity identity) {
    try {
      // Given text, Netty would load all of BouncyCastle's provider to read the key.
      List<X509Certificate> chain =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(
                  new ByteArrayInputStream(identity.certificate().getBytes(UTF_8)))
              .stream()
              .map(X509Certificate.class::cast)
              .toList();
      PrivateKey key =
          KeyFactory.getInstance(
                  Pem.certificate(identity.certificate()).getPublicKey().getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(Pem.content("PRIVATE KEY", identity.key())));
      context = SslContextBuilder.forServer(key, chain).build();
    } catch (SSLException | GeneralSecurityException | IllegalArgumentException e) {
      throw new Problem(
          "registry-certificate",
          "The registry's certificate cannot be used: " + e.getMessage(),
          "Give it a certificate and its PKCS #8 key in PEM form.",
          e);
    }
  }

  /// Call it on a new connection's event loop, before its first byte is read.
  public void offer(HttpConnection connection) {
    pipeline(connection).addFirst(new OptionalSslHandler(context));
  }

  static boolean isSecure(Exchange exchange) {
    return pipeline(exchange.raw().connection()).get(SslHandler.class) != null;
  }

  private static ChannelPipeline pipeline(HttpConnection connection) {
    return ((ConnectionBase) connection).channel().pipeline();
  }
}
