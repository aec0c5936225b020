package kemudi.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// A program that [StreamsTest] runs on a host. It prints what the stock Java client gets from pod
/// `p` in the namespace that it is given.
final class Fabric8Sessions {
  private Fabric8Sessions() {}

  public static void main(String[] arguments) throws Exception {
    try (KubernetesClient client = new KubernetesClientBuilder().build()) {
      PodResource pod = client.pods().inNamespace(arguments[0]).withName("p");
      System.out.println("exec: " + exec(pod));
      System.out.println("download: " + text(pod.file("/tmp/small").read()));
      try (var forward = pod.portForward(8080, InetAddress.getLoopbackAddress(), 0)) {
        URI small = URI.create("http://127.0.0.1:" + forward.getLocalPort() + "/small");
        System.out.println("port-forward: " + text(small.toURL().openStream()));
      }
      String url = client.getMasterUrl() + "api/v1/namespaces/" + arguments[0] + "/pods/p/";
      System.out.println(
          "base64 exec: "
              + read(
                  client,
                  url + "exec?stdout=true&command=echo&command=hi",
                  "v4.base64.channel.k8s.io",
                  "1"));
      System.out.println("binary log: " + read(client, url + "log", "binary.k8s.io", ""));
      System.out.println("base64 log: " + read(client, url + "log", "base64.binary.k8s.io", ""));
    }
  }

  private static String exec(PodResource pod) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (var exec =
        pod.redirectingInput().writingOutput(out).exec("sh", "-c", "read w; echo got $w; exit 5")) {
      exec.getInput().write("word\n".getBytes(UTF_8));
      exec.getInput().flush();
      int code = exec.exitCode().get(60, TimeUnit.SECONDS);
      return out.toString(UTF_8).strip() + ", exit " + code;
    }
  }

  /// All that a WebSocket sends: its binary messages, and the base64 ones that start with
  /// `channel`.
  private static String read(KubernetesClient client, String url, String protocol, String channel)
      throws Exception {
    StringBuilder got = new StringBuilder();
    CompletableFuture<String> whole = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public void onMessage(WebSocket socket, String text) {
            if (text.startsWith(channel)) {
              got.append(
                  new String(Base64.getDecoder().decode(text.substring(channel.length())), UTF_8));
            }
            socket.request();
          }

          @Override
          public void onMessage(WebSocket socket, ByteBuffer bytes) {
            got.append(UTF_8.decode(bytes));
            socket.request();
          }

          @Override
          public void onClose(WebSocket socket, int code, String reason) {
            whole.complete(got.toString().strip());
          }

          @Override
          public void onError(WebSocket socket, Throwable error) {
            whole.completeExceptionally(error);
          }
        };
    return client
        .getHttpClient()
        .newWebSocketBuilder()
        .uri(URI.create(url))
        .subprotocol(protocol)
        .buildAsync(listener)
        .thenCompose(_ -> whole)
        .get(60, TimeUnit.SECONDS);
  }

  private static String text(InputStream in) throws IOException {
    try (in) {
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }
}
