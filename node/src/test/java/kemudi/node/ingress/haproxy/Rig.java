package kemudi.node.ingress.haproxy;

import static java.util.stream.Collectors.toMap;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import kemudi.model.FreePorts;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.http.Tls;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.IngressClasses;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Sites;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Settings;
import kemudi.node.ingress.plan.Backend;
import kemudi.node.ingress.plan.Backends;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Members.Member;
import kemudi.node.ingress.plan.Plan;

/// A real HAProxy on loopback, and servers that play pods.
final class Rig implements AutoCloseable {
  final CertificateAuthority authority =
      CertificateAuthority.create("test", InstantSource.system());
  final Map<String, String> certificates = new HashMap<>(Map.of(Hosts.ANY, pem("default.test")));
  final Listening at = new Listening(IpAddress.LOOPBACK, FreePorts.next(), FreePorts.next());
  final Haproxy haproxy;
  final LiveProxy proxy;
  private final SystemTimers timers = new SystemTimers();
  private final Vertx vertx = Vertx.vertx();
  private final Path folder;
  private Map<String, Site> sites = Map.of();

  Rig(Path folder) {
    this.folder = folder;
    haproxy = new Haproxy(Layout.under(folder), at, timers);
    proxy = new LiveProxy(haproxy);
  }

  String pem(String host) {
    Identity identity = authority.server(Subject.of(host), List.of(host));
    return identity.certificate() + identity.key();
  }

  static Route route(String name, String annotations, String spec) {
    return Route.TYPE.view(
        YamlReader.readObject(
            "{metadata: {name: %s, namespace: a, annotations: {%s}}, spec: {to: {name: web}, %s}}"
                .formatted(name, annotations, spec)));
  }

  /// A pod that answers with its name and the request's headers, and echoes on a WebSocket.
  Member pod(String name) {
    return pod(name, new HttpServerOptions());
  }

  Member securePod(String name, String certified) {
    Identity identity = authority.server(Subject.of(certified), List.of(certified));
    return pod(name, new HttpServerOptions().setSsl(true).setKeyCertOptions(Tls.keys(identity)));
  }

  private Member pod(String name, HttpServerOptions options) {
    HttpServer server =
        vertx
            .createHttpServer(options)
            .webSocketHandler(
                socket ->
                    socket.textMessageHandler(text -> socket.writeTextMessage(name + " " + text)))
            .requestHandler(request -> answer(name, request))
            .listen(0, "127.0.0.1")
            .await();
    return new Member(IpAddress.LOOPBACK, server.actualPort());
  }

  private static void answer(String name, HttpServerRequest request) {
    switch (request.path()) {
      case "/silent" -> {}
      case "/stream" -> request.response().setChunked(true).write("first\n");
      default ->
          request
              .body()
              .onSuccess(
                  body ->
                      request
                          .response()
                          .end(
                              name
                                  + " "
                                  + request.version()
                                  + " "
                                  + body.length()
                                  + "\n"
                                  + request.headers()));
    }
  }

  /// Serves these Routes, each by these pods.
  void load(List<Route> routes, Member... pods) throws IOException {
    Sites decided =
        Sites.of(List.of(), routes, new IngressClasses(List.of()), new Settings(Map.of()));
    sites = Backends.named(decided.served());
    Backends finder = new Backends(_ -> Optional.empty(), _ -> List.of(), _ -> false);
    List<Backend> backends =
        sites.entrySet().stream()
            .map(each -> finder.backend(each.getKey(), each.getValue()))
            .toList();
    proxy.load(
        new Plan(
            Set.of(Ports.HTTP, Ports.HTTPS),
            decided.hosts(),
            backends,
            Map.copyOf(certificates),
            Map.of("", authority.pem())),
        members("", pods));
  }

  /// Gives these pods to every backend whose name has a word.
  Map<String, Members> members(String word, Member... pods) {
    Members members = new Members(Stream.of(pods).collect(toMap(pod -> pod, _ -> 1)));
    return sites.keySet().stream()
        .filter(name -> name.contains(word))
        .collect(toMap(name -> name, _ -> members));
  }

  Socket callSecurely() throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    trusted.setCertificateEntry("ca", authority.certificate());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    Socket caller = context.getSocketFactory().createSocket(IpAddress.LOOPBACK.inet(), at.https());
    caller.setSoTimeout(20_000);
    return caller;
  }

  /// The body that curl gets, and then the status, which is 000 if there is none.
  String curl(String url, String... options) {
    return curlWith("", url, options);
  }

  String curlWith(String input, String url, String... options) {
    try {
      Path trusted = Files.writeString(folder.resolve("ca.pem"), authority.pem());
      String door = "::127.0.0.1:" + (url.startsWith("https") ? at.https() : at.http());
      Stream<String> usual =
          Stream.of(
              "curl",
              "-sgN",
              "--noproxy",
              "*",
              "--path-as-is",
              "-m",
              "20",
              "-w",
              "%{http_code}",
              "--cacert",
              trusted.toString(),
              "--connect-to",
              door,
              url);
      return Program.of(Stream.concat(usual, Stream.of(options)).toList())
          .withInput(input)
          .run()
          .output();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    haproxy.end();
    vertx.close().await();
    timers.close();
  }
}
