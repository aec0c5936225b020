package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Trio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// The settings that close ports to the outside, as a machine outside the cluster finds them.
@ExtendWith(Clusters.class)
class ExposureTest {
  private static final List<String> PORTS = List.of("api", "registry", "node-port");

  @Test
  void theOutsideIsKeptOutAndTheClusterIsNot(Trio trio) {
    Shop shop = Shop.in(trio.cluster());
    Host server = trio.server();
    Host worker = trio.workers().getFirst();
    Host outside = trio.outside();
    Place pod = shop.pod(worker, "web", "web");
    shop.service("web", "type: NodePort, ports: [{port: 80, targetPort: http}]");
    String nodePort = shop.nodePort("web");
    List<String> urls =
        List.of(
            "https://" + server.address() + ":6443/version",
            "https://" + worker.address() + ":10250/healthz",
            "https://" + server.address() + ":5000/v2/",
            "https://" + worker.address() + ":5000/v2/",
            "http://" + server.address() + ":" + nodePort,
            "http://" + worker.address() + ":" + nodePort);
    eventually(() -> assertThat(answering(outside, urls)).isEqualTo(urls));
    assertThat(server.kemudi("config", "set", "api-sources", "10.0.0.0/33").error())
        .contains("is not an address or a range");
    try {
      PORTS.forEach(port -> shop.set(port + "-sources", "none"));
      eventually(() -> assertThat(answering(outside, urls)).isEmpty());
      trio.nodes().forEach(node -> assertThat(answering(node, urls)).isEqualTo(urls));
      assertThat(server.fetch("localhost:" + nodePort)).isEqualTo("web");
      assertThat(pod.get(server.address() + ":" + nodePort)).isEqualTo("web");
      assertThat(shop.kubectl().exec("web", "wget", "-O-", server.address() + ":5000/v2/").err())
          .contains("HTTP/1.1 4");
      assertThat(worker.kemudi("status").output())
          .containsPattern(nodePort + "/TCP .* node port of Service \\S+/web +the cluster")
          .containsPattern("10250/TCP .* the cluster");

      PORTS.forEach(port -> shop.set(port + "-sources", "198.51.100.0/24," + outside.address()));
      eventually(() -> assertThat(answering(outside, urls)).isEqualTo(urls));

      PORTS.forEach(port -> shop.set(port + "-addresses", worker.address()));
      List<String> atWorker = urls.stream().filter(url -> url.contains(worker.address())).toList();
      eventually(() -> assertThat(answering(outside, urls)).isEqualTo(atWorker));
    } finally {
      for (String port : PORTS) {
        shop.set(port + "-sources", "any");
        shop.set(port + "-addresses", "any");
      }
    }
    eventually(() -> assertThat(answering(outside, urls)).isEqualTo(urls));
    shop.kubectl().run("delete", "namespace", shop.kubectl().namespace(), "--wait=false");
  }

  /// Those that give any HTTP reply.
  private static List<String> answering(Host from, List<String> urls) {
    return urls.stream()
        .filter(
            url ->
                from.run("curl", "-sk", "--noproxy", "*", "--connect-timeout", "2", "-m", "20", url)
                    .succeeded())
        .toList();
  }
}
