package kemudi.app.doctor.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.vertx.core.net.ProxyOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;

/// The proxy through which kubectl would call a server.
///
/// @param source the variable or key that names it
/// @param login `USER:PASSWORD`, or ""
record Proxy(String source, String scheme, String host, int port, String login) {
  private static final String KEY = "proxy-url";

  static Optional<Proxy> toward(Server server, Map<String, String> environment) {
    if (!server.entry().text(KEY).isEmpty()) {
      return parse(KEY, server.entry().text(KEY));
    }
    String exempt = variable(environment, "NO_PROXY").map(Map.Entry::getValue).orElse("");
    return isExempt(server.host(), server.port(), exempt)
        ? Optional.empty()
        : variable(environment, "HTTPS_PROXY").flatMap(set -> parse(set.getKey(), set.getValue()));
  }

  private static Optional<Map.Entry<String, String>> variable(
      Map<String, String> environment, String name) {
    return Stream.of(name, name.toLowerCase(Locale.ROOT))
        .map(spelling -> Map.entry(spelling, environment.getOrDefault(spelling, "")))
        .filter(set -> !set.getValue().isEmpty())
        .findFirst();
  }

  /// kubectl too ignores a variable that is no URL.
  private static Optional<Proxy> parse(String source, String text) {
    try {
      URI url = new URI(text.contains("://") ? text : "http://" + text);
      return Optional.ofNullable(url.getHost())
          .filter(_ -> url.getPort() <= 65535)
          .map(
              host ->
                  new Proxy(
                      source,
                      url.getScheme(),
                      host,
                      url.getPort() < 0 ? Ports.HTTP : url.getPort(),
                      requireNonNullElse(url.getUserInfo(), "")));
    } catch (URISyntaxException _) {
      return Optional.empty();
    }
  }

  /// `NO_PROXY` as Go reads it: addresses, ranges, and domains with all below them.
  static boolean isExempt(String host, int port, String noProxy) {
    String name = host.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    Optional<IpAddress> address = IpAddress.tryParse(name);
    if (name.equals("localhost")
        || address.filter(ip -> ip.inet().isLoopbackAddress()).isPresent()) {
      return true;
    }
    return Stream.of(noProxy.toLowerCase(Locale.ROOT).split(","))
        .map(entry -> entry.strip().replaceFirst(":" + port + "$", "").replaceFirst("^\\*\\.", "."))
        .filter(entry -> !entry.isEmpty())
        .anyMatch(
            entry ->
                entry.equals("*")
                    || entry.equals(name)
                    || address
                        .map(
                            ip ->
                                Cidr.tryParse(entry)
                                    .filter(range -> range.contains(ip))
                                    .isPresent())
                        .orElseGet(
                            () -> name.endsWith(entry.startsWith(".") ? entry : "." + entry)));
  }

  /// Doctor can follow only a plain HTTP proxy.
  boolean isHttp() {
    return scheme.equals("http");
  }

  /// A connection to the server by way of this proxy.
  Socket tunnel(Server server, Duration patience) throws IOException {
    Socket socket = Handshake.connect(host, port, patience);
    try {
      String authorization =
          login.isEmpty()
              ? ""
              : "Proxy-Authorization: Basic "
                  + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))
                  + "\r\n";
      socket
          .getOutputStream()
          .write(
              ("CONNECT "
                      + server.address()
                      + " HTTP/1.1\r\nHost: "
                      + server.address()
                      + "\r\n"
                      + authorization
                      + "\r\n")
                  .getBytes(UTF_8));
      // TLS waits for the client, so nothing follows the head that a buffer could swallow.
      BufferedReader reply =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String status = requireNonNullElse(reply.readLine(), "nothing");
      if (!status.matches("HTTP/\\S+ 200.*")) {
        throw new IOException("it answers " + status.substring(0, Math.min(status.length(), 80)));
      }
      String header = status;
      while (header != null && !header.isEmpty()) {
        header = reply.readLine();
      }
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /// The finding if it does not carry a call to the server.
  Optional<Finding> obstruction(Server server, Duration patience) {
    try (var _ = tunnel(server, patience)) {
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          server.fault(
              LoginCode.PROXY_IN_THE_WAY,
              "%s sends kubectl's calls to the proxy at %s, which does not pass them on to %s: %s."
                  .formatted(
                      source,
                      this,
                      server.address(),
                      e instanceof UnknownHostException ? "its name is unknown" : e.getMessage()),
              source.equals(KEY)
                  ? Context.kubectlConfig(
                      server.entry().file(), "set-cluster", server.entry().name(), "--proxy-url=")
                  : "export NO_PROXY=\"${NO_PROXY:-$no_proxy}\"," + Shell.word(server.host())));
    }
  }

  ProxyOptions options() {
    String[] sides = login.split(":", 2);
    ProxyOptions options = new ProxyOptions().setHost(host).setPort(port);
    return sides.length == 2 ? options.setUsername(sides[0]).setPassword(sides[1]) : options;
  }

  /// Leaves the login out.
  @Override
  public String toString() {
    return host + ":" + port;
  }
}
