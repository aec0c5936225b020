package kemudi.app.training;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import kemudi.app.login.Kubeconfig;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;

/// What kubectl asks of a new cluster, over real TLS.
final class TypicalRequests {
  private TypicalRequests() {}

  static void send(Kubeconfig admin) throws IOException {
    try (EventLoops loops = new EventLoops();
        RemoteClient client =
            new RemoteClient(
                loops.vertx(), URI.create(admin.server()), admin.identity(), "training")) {
      for (String path : List.of("/version", "/api", "/apis")) {
        try (InputStream reply = client.open(path)) {
          reply.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
  }
}
