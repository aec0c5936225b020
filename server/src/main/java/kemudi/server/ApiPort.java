package kemudi.server;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.perimeter.Perimeter;
import kemudi.model.pki.Identity;
import kemudi.model.settings.Exposure;
import kemudi.server.context.ServerConfig;
import kemudi.server.context.ServerContext;

/// The API's listener, whose certificate follows the machine's names and addresses.
final class ApiPort implements Component {
  private final ServerContext context;
  private volatile PortCertificate shown;
  private final HttpListener listener;

  /// The handler is made from a way to learn the names that the certificate has at any time.
  ApiPort(ServerContext context, Function<Supplier<List<String>>, HttpListener.Handler> handler) {
    ServerConfig config = context.config();
    this.context = context;
    this.shown = PortCertificate.keptOrNew(context, names(config.address(), config.otherNames()));
    this.listener =
        new HttpListener(
                "the API",
                context.vertx(),
                HttpListener.secure(config.bindAddress(), config.port(), shown.identity()),
                handler.apply(() -> shown.names()))
            .onlyFor(new Perimeter(Exposure::ofApi, context.informers(), config.network().pods()));
  }

  @Override
  public void start() {
    context.informers().awaitSynced(); // or the perimeter would be open for a moment
    listener.start();
  }

  Identity identity() {
    return shown.identity();
  }

  int port() {
    return listener.port();
  }

  /// Gives new connections a new certificate, if the names have changed or the old one is due.
  synchronized void serveAs(IpAddress address, List<String> otherNames) {
    List<String> wanted = names(address, otherNames);
    if (!shown.suits(wanted, context.authority())) {
      PortCertificate fresh = PortCertificate.issue(context, wanted);
      listener.show(fresh.identity());
      shown = fresh;
    }
  }

  private List<String> names(IpAddress address, List<String> otherNames) {
    ClusterNetwork network = context.config().network();
    return Stream.of(
            Stream.of(
                "kubernetes",
                "kubernetes.default",
                "kubernetes.default.svc",
                "kubernetes.default.svc." + network.domain(),
                "localhost"),
            Stream.of(address, network.apiAddress(), IpAddress.LOOPBACK).map(IpAddress::toString),
            otherNames.stream())
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  @Override
  public void close() {
    listener.close();
  }
}
