package kemudi.server.aggregation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.time.Duration;
import kemudi.model.api.apiregistration.APIServiceSpec;
import kemudi.model.api.apiregistration.ServiceReference;
import kemudi.model.http.Futures;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.server.services.ServiceResolver;
import org.jspecify.annotations.Nullable;

/// The connections to the server behind one APIService.
final class Backend implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5000;

  private final APIServiceSpec spec;
  private final ServiceResolver resolver;
  private final Identity identity;
  private final HttpCaller caller;
  private final NetClient sockets;

  Backend(APIServiceSpec spec, Identity identity, ServiceResolver resolver, Vertx vertx) {
    this.spec = spec;
    this.resolver = resolver;
    this.identity = identity;
    HttpClientOptions options =
        new HttpClientOptions()
            .setConnectTimeout(CONNECT_MILLIS)
            .setTcpKeepAlive(true)
            .setSslEngineOptions(Tls.engine())
            .setKeyCertOptions(Tls.keys(identity))
            .setForceSni(true)
            .setTrustAll(spec.insecureSkipTLSVerify())
            .setVerifyHost(!spec.insecureSkipTLSVerify());
    if (spec.caBundle().length > 0) {
      options.setTrustOptions(Tls.trust(new String(spec.caBundle(), UTF_8)));
    }
    NetClientOptions raw = new NetClientOptions(options).setSsl(true);
    this.sockets =
        vertx.createNetClient(
            raw.setHostnameVerificationAlgorithm(spec.insecureSkipTLSVerify() ? "" : "HTTPS"));
    this.caller =
        new HttpCaller(
            vertx,
            new HttpClientOptions(options).setProtocolVersion(HttpVersion.HTTP_2).setUseAlpn(true));
  }

  static ObjectKey serviceOf(APIServiceSpec spec) {
    ServiceReference service = spec.serviceOrEmpty();
    return new ObjectKey(service.namespace(), service.name());
  }

  APIServiceSpec spec() {
    return spec;
  }

  /// Whether it can still be used, or the spec or its certificate's age calls for a new one.
  boolean suits(APIServiceSpec wanted, CertificateAuthority authority) {
    return spec.equals(wanted) && !authority.isDue(identity);
  }

  /// Takes a path with its query, escaped.
  HttpCaller.Reply call(
      HttpMethod method, String target, MultiMap headers, byte @Nullable [] body, Duration patience)
      throws IOException {
    RequestOptions request =
        new RequestOptions()
            .setServer(address())
            .setSsl(true)
            .setHost(hostName())
            .setPort(port())
            .setMethod(method)
            .setURI(target)
            .setHeaders(headers);
    return caller.call(request, body, patience);
  }

  /// A connection of its own, for an upgrade. The caller closes it.
  NetSocket connect(Duration patience) throws IOException {
    ConnectOptions options =
        new ConnectOptions()
            .setRemoteAddress(address())
            .setHost(hostName())
            .setPort(port())
            .setSniServerName(hostName())
            .setSsl(true);
    return Futures.await(sockets.connect(options), patience);
  }

  /// Such as `metrics-server.kube-system.svc:443`.
  String authority() {
    return hostName() + ":" + port();
  }

  private String hostName() {
    return ServiceResolver.hostName(serviceOf(spec));
  }

  private int port() {
    return spec.serviceOrEmpty().portOr(0);
  }

  private SocketAddress address() throws IOException {
    ServiceResolver.Address address = resolver.resolve(serviceOf(spec), port());
    return SocketAddress.inetSocketAddress(address.port(), address.host());
  }

  @Override
  public void close() {
    caller.close();
    Futures.awaitQuietly(sockets.close());
  }
}
