package kemudi.app.training;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.stream.Stream;
import kemudi.app.join.Joining;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.NodeChoices;
import kemudi.app.machine.Role;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.client.Client;
import kemudi.model.client.RemoteClient;
import kemudi.model.control.Informers;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.join.JoinToken;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.node.runtime.CriRuntime;
import kemudi.node.runtime.RuntimeFailure;

/// What a worker does that changes nothing on its machine.
final class TypicalWorker {
  private TypicalWorker() {}

  static void run(Layout layout, JoinToken token) throws IOException {
    Kubeconfig admin = Kubeconfig.read(Kubeconfig.adminFile(layout));
    try (Lifecycle parts = new Lifecycle()) {
      Vertx vertx = parts.own(new EventLoops()).vertx();
      Client client =
          parts.own(
              new RemoteClient(vertx, URI.create(admin.server()), admin.identity(), "training"));
      Informers informers = parts.start(new Informers(client));
      informers.of(Node.TYPE).onChange(_ -> {});
      informers.of(Pod.TYPE).onChange(_ -> {});
      informers.of(Service.TYPE).onChange(_ -> {});
      informers.of(EndpointSlice.TYPE).onChange(_ -> {});
      informers.awaitSynced();
      TypicalRequests.runApp(client);
      // Not first, as a cold TLS handshake on a slow machine may outlast a join's patience.
      // And only the trial, so that the server gets no worker to call on.
      parts.own(new Joining(vertx, token, InstantSource.system())).trial(worker(layout));
      callRuntime(parts.own(new CriRuntime(vertx, layout.run().resolve("nobody.sock"))));
    }
  }

  private static Machine worker(Layout layout) {
    return new Machine(
        Role.WORKER,
        "worker",
        layout,
        ClusterNetwork.DEFAULT,
        Stream.iterate(IpAddress.parse("198.51.100.1"), each -> each.plus(1))
            .filter(each -> !HostNetwork.addresses().contains(each))
            .findFirst(),
        NodeChoices.NONE);
  }

  private static void callRuntime(CriRuntime absent) {
    try {
      var _ = absent.observe("nobody");
    } catch (RuntimeFailure _) {
      // The way there is what counts.
    }
  }
}
