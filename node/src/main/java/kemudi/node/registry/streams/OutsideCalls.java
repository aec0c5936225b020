package kemudi.node.registry.streams;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.TrustManager;
import kemudi.model.client.ApiException;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;

/// GETs from outside registries. A user chooses the first address and the registry the later ones,
/// so each is checked, and then connected to as it was checked: an import must not reach what only
/// this machine can.
final class OutsideCalls implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final int CONNECT_MILLIS = 5000;
  private static final int MOST_REDIRECTS = 5;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Answer(HttpCaller.Reply reply, byte[] body) {}

  private final Settings settings;
  private final HttpCaller caller;

  OutsideCalls(Vertx vertx, Settings settings, boolean insecure) {
    this.settings = settings;
    HttpClientOptions options =
        new HttpClientOptions()
            .setConnectTimeout(CONNECT_MILLIS)
            .setTrustAll(insecure)
            .setVerifyHost(!insecure);
    String authorities = settings.get(Setting.PULL_AUTHORITIES);
    if (!insecure && !authorities.isEmpty()) {
      options.setTrustOptions(Tls.trust(authorities + "\n" + systemAuthorities()));
    }
    this.caller = new HttpCaller(vertx, options);
  }

  OutsideCalls(Vertx vertx, Settings settings, TrustManager trust) {
    this.settings = settings;
    this.caller =
        new HttpCaller(
            vertx,
            new HttpClientOptions()
                .setConnectTimeout(CONNECT_MILLIS)
                .setTrustOptions(TrustOptions.wrap(trust)));
  }

  private static String systemAuthorities() {
    for (String bundle :
        List.of("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")) {
      try {
        return Files.readString(Path.of(bundle));
      } catch (IOException _) {
        // Another distribution's place.
      }
    }
    return "";
  }

  /// Follows redirects. The login goes only to the origin that it was meant for.
  Answer get(URI first, String authorization) throws IOException {
    URI url = first;
    for (int hop = 0; hop <= MOST_REDIRECTS; hop++) {
      RequestOptions request =
          aimedAt(url).putHeader("Accept", String.join(", ", MediaTypes.MANIFESTS) + ", */*");
      if (!authorization.isEmpty()
          && url.getScheme().equals(first.getScheme())
          && url.getRawAuthority().equals(first.getRawAuthority())) {
        request.putHeader("Authorization", authorization);
      }
      HttpCaller.Reply reply = caller.call(request, null, PATIENCE);
      try (InputStream body = reply.body()) {
        if (reply.status() / 100 != 3) {
          return new Answer(reply, body.readNBytes(Manifest.MAX_BYTES));
        }
      }
      url = resolve(url, reply.header("Location"));
    }
    throw new IOException("it redirects more than " + MOST_REDIRECTS + " times");
  }

  static URI resolve(URI base, String link) throws IOException {
    try {
      return base.resolve(link);
    } catch (IllegalArgumentException e) {
      throw new IOException("it refers to something that is no URL", e);
    }
  }

  private RequestOptions aimedAt(URI url) throws IOException {
    boolean secure = "https".equals(url.getScheme());
    if (url.getHost() == null || !(secure || "http".equals(url.getScheme()))) {
      throw new IOException(url + " is not the URL of a registry");
    }
    RequestOptions request = new RequestOptions().setAbsoluteURI(url.toString());
    Optional<URI> proxy = proxyFor(url.getHost());
    InetAddress address;
    try {
      address = InetAddress.getByName(url.getHost());
    } catch (UnknownHostException e) {
      return through(
          proxy.orElseThrow(
              () -> new IOException("the name " + url.getHost() + " does not resolve", e)),
          request);
    }
    if (isOnlyOurs(address) && !isNamedBySetting(url.getRawAuthority())) {
      throw ApiException.of(
          403,
          "Forbidden",
          url.getRawAuthority()
              + " is a loopback or link-local address of the server, from which images are not imported: name the registry as other machines do");
    }
    return proxy.isPresent() && !address.isLoopbackAddress()
        ? through(proxy.get(), request)
        : request.setServer(
            SocketAddress.inetSocketAddress(
                new InetSocketAddress(
                    address, url.getPort() > 0 ? url.getPort() : secure ? 443 : 80)));
  }

  static boolean isOnlyOurs(InetAddress address) {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || address.isLinkLocalAddress()
        || address.isMulticastAddress();
  }

  /// An administrator has said that this is a registry.
  private boolean isNamedBySetting(String authority) {
    return settings.get(Setting.PULL_PLAIN_HTTP).contains(authority)
        || settings.get(Setting.PULL_MIRRORS).stream()
            .anyMatch(mirror -> authority.equals(mirror.url().getRawAuthority()));
  }

  private Optional<URI> proxyFor(String host) {
    return settings
        .get(Setting.PULL_PROXY)
        .filter(
            _ ->
                settings.get(Setting.PULL_NO_PROXY).stream().noneMatch(word -> covers(word, host)));
  }

  private static boolean covers(String word, String host) {
    if (word.contains("/")) {
      return IpAddress.tryParse(host)
          .flatMap(address -> Cidr.tryParse(word).filter(range -> range.contains(address)))
          .isPresent();
    }
    return word.equals("*")
        || ("." + host)
            .endsWith("." + word.replaceFirst("^\\*?\\.", "").replaceFirst(":\\d+$", ""));
  }

  private static RequestOptions through(URI proxy, RequestOptions request) {
    ProxyOptions options =
        new ProxyOptions()
            .setHost(proxy.getHost())
            .setPort(proxy.getPort() > 0 ? proxy.getPort() : 80);
    if (proxy.getUserInfo() != null) {
      String[] login = proxy.getUserInfo().split(":", 2);
      options.setUsername(login[0]).setPassword(login.length > 1 ? login[1] : "");
    }
    return request.setProxyOptions(options);
  }

  @Override
  public void close() {
    caller.close();
  }
}
