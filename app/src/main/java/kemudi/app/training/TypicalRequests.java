package kemudi.app.training;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import kemudi.app.daemon.Awaiting;
import kemudi.app.demo.Demo;
import kemudi.app.login.Kubeconfig;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// What a node and kubectl ask of a new cluster, over real TLS.
final class TypicalRequests {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io";
  private static final String DISCOVERY =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

  private TypicalRequests() {}

  static void read(Kubeconfig admin) throws IOException {
    try (EventLoops loops = new EventLoops();
        HttpCaller http = HttpCaller.secure(loops.vertx(), admin.identity())) {
      Map<String, String> reads =
          Map.of(
              "/version",
              "application/json",
              "/apis",
              DISCOVERY,
              "/openapi/v3",
              "application/json",
              "/openapi/v3/apis/apps/v1",
              "application/json",
              "/api/v1/pods",
              TABLE,
              "/api/v1/nodes",
              TABLE,
              "/api/v1/services",
              TABLE,
              "/apis/apps/v1/deployments",
              TABLE);
      for (Map.Entry<String, String> read : reads.entrySet()) {
        try (InputStream body =
            http.call(
                    HttpMethod.GET,
                    URI.create(admin.server() + read.getKey()),
                    Map.of("Accept", read.getValue()),
                    null,
                    PATIENCE)
                .body()) {
          body.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
  }

  /// Plays a node, so that the demo's pods are scheduled, turn ready and become endpoints.
  static void runApp(Client client) throws IOException {
    client.create(
        Node.TYPE.view(
            YamlReader.readObject(
                """
        apiVersion: v1
        kind: Node
        metadata: {name: training}
        status:
          capacity: {cpu: "1", memory: 1Gi, pods: "10"}
          conditions: [{type: Ready, status: "True"}]
        """)));
    ObjectKey app = Demo.apply(client).key();
    await(client, Deployment.TYPE, app, deployment -> deployment.status().replicas() > 0);
    ObjectKey pod = client.list(Pod.TYPE, Query.ALL).items().getFirst().key();
    await(client, Pod.TYPE, pod, scheduled -> !scheduled.spec().nodeName().isEmpty());
    client.patch(
        Pod.TYPE,
        pod,
        "status",
        PatchType.STRATEGIC,
        YamlReader.readObject(
            """
        status: {phase: Running, podIP: 10.244.0.2, conditions: [{type: Ready, status: "True"}]}
        """));
    await(client, Deployment.TYPE, app, deployment -> deployment.status().readyReplicas() > 0);
    client.delete(Deployment.TYPE, app, DeleteOptions.EMPTY);
  }

  private static <T extends Resource<T>> void await(
      Client client, ResourceType<T> type, ObjectKey key, Predicate<T> done) {
    if (Awaiting.until(
            client,
            type,
            key,
            object -> done.test(object) ? Optional.empty() : Optional.of("not yet"),
            _ -> {},
            PATIENCE)
        .isPresent()) {
      throw new IllegalStateException(
          "the controllers left " + type.kind() + " " + key + " unfinished");
    }
  }
}
