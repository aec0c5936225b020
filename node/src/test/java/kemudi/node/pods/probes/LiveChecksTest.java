package kemudi.node.pods.probes;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.InstantSource;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.Probe;
import kemudi.model.http.EventLoops;
import kemudi.model.http.Futures;
import kemudi.node.pods.Manifests;
import kemudi.node.runtime.FakeRuntime;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveChecksTest {
  @AutoClose private final EventLoops loops = new EventLoops();
  private final LiveChecks checks =
      new LiveChecks(new FakeRuntime(InstantSource.system()), loops.vertx());

  private static void answer(HttpServerRequest request) {
    var response = request.response();
    switch (request.path()) {
      case "/ok" -> response.end("fine");
      case "/moved" -> response.setStatusCode(302).putHeader("Location", "/missing").end();
      case "/elsewhere" ->
          response.setStatusCode(302).putHeader("Location", "http://other.invalid/").end();
      case "/host" ->
          response.setStatusCode(request.authority().host().equals("shop.test") ? 200 : 400).end();
      case "/grpc.health.v1.Health/Check" ->
          request
              .body()
              .onSuccess(
                  body ->
                      response
                          .putHeader("content-type", "application/grpc")
                          .putTrailer("grpc-status", "0")
                          .end(
                              Buffer.buffer(
                                  new byte[] {
                                    0, 0, 0, 0, 2, 8, (byte) (body.length() == 5 ? 1 : 2)
                                  })));
      default -> response.setStatusCode(404).end();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      httpGet: {port: web, path: ok}             | PASSED  | ''
      httpGet: {port: PORT, path: /moved}        | FAILED  | HTTP probe failed with statuscode: 404
      httpGet: {port: PORT, path: /elsewhere}    | PASSED  | ''
      httpGet: {port: PORT, path: /host, httpHeaders: [{name: Host, value: shop.test}]} | PASSED | ''
      httpGet: {port: other}                     | UNKNOWN | no port named "other"
      tcpSocket: {port: web}                     | PASSED  | ''
      grpc: {port: PORT}                         | PASSED  | ''
      grpc: {port: PORT, service: sick}          | FAILED  | NOT_SERVING
      exec: {command: ["true"]}                  | PASSED  | ''
      exec: {command: ["$(YES)"]}                | PASSED  | ''
      exec: {command: ["false"]}                 | FAILED  | exited with 1
      exec: {command: [hang]}                    | FAILED  | command timed out
      """)
  void asks(String probe, Finding.Kind kind, String detail) throws IOException {
    HttpServer server = listen();
    Finding finding = run(probe, server.actualPort());
    assertThat(finding.kind()).as(finding.detail()).isEqualTo(kind);
    assertThat(finding.detail()).contains(detail);
  }

  @ParameterizedTest
  @ValueSource(strings = {"httpGet", "tcpSocket", "grpc"})
  void aClosedPortFails(String kind) throws IOException {
    // Bound but never listening: a server that was just closed may still accept for a moment.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Finding finding = run(kind + ": {port: PORT}", closed.getLocalPort());
      assertThat(finding.kind()).isEqualTo(Finding.Kind.FAILED);
      assertThat(finding.detail()).contains("refused");
    }
  }

  private HttpServer listen() throws IOException {
    return Futures.await(
        loops
            .vertx()
            .createHttpServer()
            .requestHandler(LiveChecksTest::answer)
            .listen(0, "127.0.0.1"),
        Duration.ofSeconds(30));
  }

  private Finding run(String probe, int port) {
    Target target =
        new Target(
            "id",
            Container.EMPTY
                .addToEnv(EnvVar.EMPTY.withName("YES").withValue("true"))
                .addToPorts(ContainerPort.EMPTY.withName("web").withContainerPort(port)),
            "127.0.0.1");
    return checks.run(
        new Probe(Manifests.yaml(probe.replace("PORT", "" + port))),
        target,
        Duration.ofSeconds(30));
  }
}
