package kemudi.node.agent;

import java.io.IOException;
import java.util.function.Consumer;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.join.Greeting;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Subject;

/// Hears a server say where it is now, and passes every other request on.
public final class ServerCalls implements HttpListener.Handler {
  private final Consumer<IpAddress> listener;
  private final HttpListener.Handler others;

  public ServerCalls(Consumer<IpAddress> listener, HttpListener.Handler others) {
    this.listener = listener;
    this.others = others;
  }

  @Override
  public void handle(Exchange exchange) throws IOException, InterruptedException {
    if (!exchange.path().equals(Greeting.CALL_PATH)) {
      others.handle(exchange);
    } else if (exchange
        .clientCertificate()
        .filter(shown -> Subject.of(shown).groups().contains("system:masters"))
        .isPresent()) {
      listener.accept(exchange.remoteAddress());
      exchange.send(204);
    } else {
      exchange.send(403);
    }
  }
}
