package kemudi.server.streams;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.http.Duplex;
import kemudi.model.http.Exchange;
import kemudi.model.http.WebSocket;
import kemudi.server.rules.Subresource;

/// A pod's `log` subresource, as a plain reply or over a WebSocket.
record PodLogs(NodeAgents agents) implements Subresource.Connector<Pod> {
  private static final String BINARY = "binary.k8s.io";
  private static final String BASE64 = "base64.binary.k8s.io";

  @Override
  public void connect(Pod pod, Exchange exchange) throws IOException, InterruptedException {
    Query asked = new Query(exchange.parameters());
    Query query = LogOptions.check(pod.name(), asked);
    String container = PodContainers.choose(pod, asked.text("container"));
    if (pod.spec().nodeName().isEmpty()) {
      exchange.send(204); // not scheduled, so nothing has been logged
      return;
    }
    exchange.onDisconnect(Thread.currentThread()::interrupt);
    String target = "/containerLogs/" + pod.key() + "/" + container + "?" + query.encoded();
    try (InputStream log = agents.open(pod.spec().nodeName(), target)) {
      if (WebSocket.isAskedFor(exchange)) {
        sendMessages(log, exchange);
      } else {
        Duplex.copy(log, exchange.stream(200, "text/plain"));
      }
    }
  }

  private static void sendMessages(InputStream log, Exchange exchange)
      throws IOException, InterruptedException {
    String protocol = protocol(WebSocket.offers(exchange));
    try (WebSocket client = WebSocket.accept(exchange, protocol)) {
      client.listen(_ -> {}, Thread.currentThread()::interrupt);
      byte[] piece = new byte[32 << 10];
      // The first message is empty, as upstream's is.
      for (int length = 0; length >= 0; length = log.read(piece)) {
        byte[] message = Arrays.copyOf(piece, length);
        if (protocol.equals(BASE64)) {
          client.sendText(Base64.getEncoder().encodeToString(message));
        } else {
          client.send(message);
        }
      }
      client.finish();
    }
  }

  private static String protocol(List<String> offers) {
    return offers.isEmpty()
        ? ""
        : offers.stream()
            .filter(List.of(BINARY, BASE64)::contains)
            .findFirst()
            .orElseThrow(
                () ->
                    ApiException.badRequest(
                        "a log is sent as %s or %s, not as any of %s"
                            .formatted(BINARY, BASE64, offers)));
  }
}
