package kemudi.node.streams;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.client.ApiException;
import kemudi.model.http.Duplex;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.http.WebSocket;
import kemudi.model.object.ObjectKey;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Report;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.RuntimeFailure;
import kemudi.node.runtime.Sandbox;
import kemudi.node.runtime.StreamingRuntime;

/// Answers `/exec`, `/attach` and `/portForward`, with the kubelet's paths and parameters.
public final class PodStreams implements AutoCloseable {
  private static final String FORWARD_PROTOCOL = "portforward.k8s.io";
  private static final String TUNNEL_PROTOCOL = "SPDY/3.1+" + FORWARD_PROTOCOL;

  private final Function<ObjectKey, Optional<Report>> reports;
  private final StreamingRuntime runtime;
  private final StreamingServer server;

  public PodStreams(
      Function<ObjectKey, Optional<Report>> reports, StreamingRuntime runtime, Vertx vertx) {
    this.reports = reports;
    this.runtime = runtime;
    this.server = new StreamingServer(vertx);
  }

  public void exec(Exchange exchange, ObjectKey pod, String container)
      throws IOException, InterruptedException {
    Wanted wanted = Wanted.of(exchange.parameters());
    List<String> command = exchange.parameters().getOrDefault("command", List.of());
    if (command.isEmpty()) {
      throw ApiException.badRequest("you must specify at least one command for the container");
    }
    var request =
        Cri.ExecRequest.newBuilder()
            .setId(running(find(pod), container).id())
            .addAllCommand(command)
            .setStdin(wanted.stdin())
            .setStdout(wanted.stdout())
            .setStderr(wanted.stderr())
            .setTty(wanted.tty());
    command(exchange, prepare(exchange, () -> runtime.exec(request.build())), wanted);
  }

  public void attach(Exchange exchange, ObjectKey pod, String container)
      throws IOException, InterruptedException {
    Report report = find(pod);
    String id = running(report, container).id();
    // The container has a terminal or lacks one, whatever the caller asks for.
    boolean tty =
        Member.named(report.situation().pod(), container)
            .filter(member -> member.spec().tty())
            .isPresent();
    Wanted wanted = Wanted.of(exchange.parameters()).withTty(tty);
    var request =
        Cri.AttachRequest.newBuilder()
            .setId(id)
            .setStdin(wanted.stdin())
            .setStdout(wanted.stdout())
            .setStderr(wanted.stderr())
            .setTty(wanted.tty());
    command(exchange, prepare(exchange, () -> runtime.attach(request.build())), wanted);
  }

  private void command(Exchange exchange, URI url, Wanted wanted)
      throws IOException, InterruptedException {
    Optional<String> protocol =
        CommandTranslator.CLIENT_PROTOCOLS.stream()
            .filter(each -> offers(exchange, each))
            .findFirst();
    if (protocol.isEmpty()) {
      server.join(url, exchange);
      return;
    }
    try (SpdyClient far = new SpdyClient(server.openSpdy(url, CommandTranslator.RUNTIME_PROTOCOL));
        WebSocket near = WebSocket.accept(exchange, protocol.get())) {
      new CommandTranslator(near, far, wanted).run();
    }
  }

  public void portForward(Exchange exchange, ObjectKey pod)
      throws IOException, InterruptedException {
    Sandbox sandbox =
        find(pod)
            .situation()
            .observed()
            .readySandbox()
            .orElseThrow(
                () -> ApiException.badRequest("pod \"%s\" is not running".formatted(pod.name())));
    var request = Cri.PortForwardRequest.newBuilder().setSandboxId(sandbox.id());
    exchange.parameters().getOrDefault("port", List.of()).stream()
        .flatMap(ports -> Stream.of(ports.split(",", -1)))
        .forEach(port -> request.addPorts(port(port)));
    boolean tunnel = offers(exchange, TUNNEL_PROTOCOL);
    if (!tunnel && WebSocket.isAskedFor(exchange) && request.getPortsCount() == 0) {
      throw ApiException.badRequest("query parameter \"port\" is required");
    }
    URI url = prepare(exchange, () -> runtime.portForward(request.build()));
    if (tunnel) {
      tunnel(exchange, url);
    } else {
      server.join(url, exchange);
    }
  }

  /// The client speaks SPDY itself, in messages whose bounds mean nothing.
  private void tunnel(Exchange exchange, URI url) throws IOException, InterruptedException {
    try (Duplex far = server.openSpdy(url, FORWARD_PROTOCOL);
        WebSocket near = WebSocket.accept(exchange, TUNNEL_PROTOCOL)) {
      near.listen(
          message -> {
            far.out().write(message);
            far.out().flush();
          },
          far::close);
      byte[] piece = new byte[64 << 10];
      for (int length = far.in().read(piece); length >= 0; length = far.in().read(piece)) {
        near.send(Arrays.copyOf(piece, length));
      }
      near.finish();
    }
  }

  private static boolean offers(Exchange exchange, String protocol) {
    return WebSocket.isAskedFor(exchange) && WebSocket.offers(exchange).contains(protocol);
  }

  private static int port(String text) {
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > 65535) {
      throw ApiException.badRequest("port \"%s\" must be from 1 to 65535".formatted(text));
    }
    return port;
  }

  /// A runtime keeps a prepared stream for a while and has room for few, so none is made in vain.
  private static URI prepare(Exchange exchange, Supplier<URI> call) {
    if (!Upgrades.isAskedFor(exchange)) {
      throw ApiException.badRequest("Upgrade request required");
    }
    try {
      return call.get();
    } catch (RuntimeFailure e) {
      throw ApiException.unavailable(e.getMessage(), e);
    }
  }

  private Report find(ObjectKey pod) {
    return reports
        .apply(pod)
        .orElseThrow(() -> ApiException.of(404, "NotFound", "pod does not exist"));
  }

  private static Instance running(Report report, String container) {
    return report
        .situation()
        .observed()
        .latest(container)
        .filter(Instance::mayBeRunning)
        .orElseThrow(
            () -> ApiException.of(500, "", "container not found (\"%s\")".formatted(container)));
  }

  @Override
  public void close() {
    server.close();
  }
}
